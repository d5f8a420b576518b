from functools import partial

import pytest
from helpers import Scripted, texts
from toys import TASK, stepping

from totlab import InputError, compare, sweep
from totlab.methods import best_of_k, cot, io, no_model, rollout
from totlab.viz import bars, plot_results, plot_tokens


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("character", ["x", "한", "\U000e0fff"], ids=["latin", "korean", "in no font"])
def test_a_long_name_leaves_room_for_the_chart(character):
    name = character * 200
    results = compare({name: io}, Scripted(lambda *_: ""), ["1 2 3 4"])
    for figure in (bars({name: 1}, "title", "x", "y"), plot_results(results)):
        assert figure._repr_png_() and figure.axes[0].get_position().width > 0.1
    assert figure.axes[0].get_yticklabels()[0].get_text().endswith(" (11)")


def test_a_bill_is_shown_in_dollars():
    figure = bars({"a": 11144.5, "b": 0.0031}, "title", "x", "y", dollars=True)
    assert texts(figure) == ["$11,144.50", "$0.0031"] and figure._repr_png_()
    assert r"\$10,000" in [label.get_text() for label in figure.axes[0].get_xticklabels()]


def test_the_chart_of_a_sweep_sets_checked_methods_apart():
    families = {"$\\x$": [stepping("1"), stepping("2")], "rollouts": [rollout], "control": [no_model]}
    curves = sweep(families, Scripted(lambda *_: "1"), [4, 4, 3, 0], TASK)
    assert [(run.tokens, run.accuracy) for run in curves["$\\x$"]] == [(11, 0.5), (11, 0.25)]
    figure = plot_tokens(curves, checked=["rollouts"])
    assert figure._repr_png_()
    assert {text.get_text() for text in figure.legends[0].texts} >= {"rollouts (exact checker)", "control: no tokens"}
    plain, helped = (container.lines[0] for container in figure.axes[0].containers)
    assert (plain.get_linestyle(), helped.get_linestyle(), list(helped.get_xdata())) == ("-", "--", [66])
    assert plot_tokens({"control": curves["control"]})._repr_png_()
    with pytest.raises(InputError, match="checked takes"):
        plot_tokens(curves, checked="rollouts")


def test_the_chart_of_results_sets_checked_methods_apart():
    results = compare({"cot": cot, "best": partial(best_of_k, k=2)}, Scripted(lambda *_: ""), ["1 2 3 4"])
    legend = plot_results(results, checked=["best"]).legends[0]
    assert [text.get_text() for text in legend.texts] == ["this run, 95% interval", "with an exact checker"]
