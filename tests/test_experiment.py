from helpers import Scripted

from totlab import compare
from totlab.methods import io


def test_methods_are_charged_for_cached_tokens_too():
    model = Scripted(lambda *_: "1 * 2 * 3 * 4")
    results = compare({"<a>": io, "again": io}, model, ["1 2 3 4", "4 5 6 10"])
    assert [(r.accuracy, r.n, r.tokens) for r in results.values()] == [(0.5, 2, 11)] * 2
    assert model.usage.fresh_tokens == 2
    assert "&lt;a&gt;" in results._repr_html_() and "50%" in repr(results)


def test_trials_that_take_turns_end_in_bunches_so_no_time_to_go_is_shown(capsys):
    for at_once, is_shown in [(1, True), (1000, False)]:
        compare({"io": io}, Scripted(lambda *_: ""), ["1 2 3 4", "4 5 6 10"], at_once=at_once)
        bar = capsys.readouterr().err
        assert "0 of 2" in bar and ("to go" in bar) == is_shown
