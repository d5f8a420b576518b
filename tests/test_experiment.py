from helpers import Scripted

from totlab import compare
from totlab.methods import io


def test_methods_are_charged_for_cached_tokens_too():
    model = Scripted(lambda *_: "1 * 2 * 3 * 4")
    results = compare({"<a>": io, "again": io}, model, ["1 2 3 4", "4 5 6 10"])
    assert [(r.accuracy, r.n, r.tokens) for r in results.values()] == [(0.5, 2, 11)] * 2
    assert model.usage.fresh_tokens == 2
    assert "&lt;a&gt;" in results._repr_html_() and "50%" in repr(results)
