"""The shipped figures; and, given the paper's data, the recount."""

from pytest import approx

from totlab import paper as evidence


def test_the_shipped_figures_are_those_of_the_paper_and_its_logs():
    figures = evidence.figures()
    counts, writing = figures["game24"], figures["writing"]
    assert [sum(counts[f"{method}_right"]) for method in ("io", "cot", "cot_sc")] == [734, 402, 9]
    assert [sum(map(bool, counts[f"{method}_right"])) for method in ("io", "cot")] == [33, 49]
    assert (sum(map(any, counts["beam_right"])), sum(beam[0] for beam in counts["beam_right"])) == (69, 62)
    assert counts["cot_dead_after_step_1"] == approx(0.630, abs=5e-4)
    assert counts["dollars"] == approx({"io": 0.138, "cot": 0.4705, "tot": 0.745}, abs=5e-4)
    assert counts["tot_tokens"] == approx({"prompt": 13879, "completion": 5479}, abs=0.5)
    assert (counts["sure_precision"], counts["sure_recall"]) == approx((0.97, 0.51), abs=0.01)
    assert writing["coherence"] == approx({"io": 6.193, "cot": 6.927}, abs=5e-4)
    assert writing["all_endings_kept"] == approx({"io": 0.73, "cot": 0.58, "tot": 0.56}, abs=0.01)
    votes = {name: [round(100 * share) for share in shares] for name, shares in writing["votes_by_position"].items()}
    assert votes == {"plans": [9, 21, 17, 21, 31], "passages": [15, 39, 21, 13, 11]}
    assert {name: [round(100 * x, 2) for x in m.values()] for name, m in figures["crosswords"]["marks"].items()} == {
        "io": [38.72, 14, 0],
        "cot": [40.9, 15.85, 1],
        "tot": [78, 60, 20],
        "best_state": [82.4, 67.5, 35],
        "last_state": [69, 44, 0],
        "no_prune": [65.4, 41.5, 5],
    }
    assert figures["crosswords"]["right_boards_pruned"] == approx(0.295, abs=5e-4)


def test_the_shipped_beams_say_where_each_search_was_lost():
    counts = evidence.figures()["game24"]
    searches = [[*alive, right] for alive, right in zip(counts["beam_alive"], counts["beam_right"], strict=True)]
    assert {tuple(map(len, beams)) for beams in searches} == {(5, 5, 5, 5)}
    assert [sum(any(beams[step]) for beams in searches) for step in range(4)] == [84, 76, 74, 69]
    not_on_top = [number for number, beams in enumerate(searches, 1) if any(beams[-1]) and not beams[-1][0]]
    assert not_on_top == [12, 27, 38, 55, 59, 71, 74]


def test_the_logs_give_the_shipped_figures(paper):
    assert evidence.fetch() == paper.resolve()
    assert evidence.recount() == {part: figures for part, figures in evidence.figures().items() if part != "pocket"}
