"""The authors' logs as trees. Most of these need the paper's data."""

from statistics import mean

import nbformat
import pytest
from helpers import ROOT

from totlab import InputError
from totlab import paper as evidence
from totlab.methods import dfs
from totlab.tasks import crosswords, game24
from totlab.viz import draw


def test_logged_searches_are_trees_like_ours(paper):
    trees = evidence.game24_trees()
    assert mean(bool(game24.solved(beam[0])) for _, beam in trees) == 0.62
    assert draw(trees[0][0], trees[0][1][0], overlay=True).get_label().startswith("4 5 6 10: solved")
    assert {(len(root.children), best.depth) for root, best in evidence.writing_trees()} == {(5, 2)}


def test_our_dfs_retraces_the_papers_in_all_20_games(paper):
    generate, evaluate = evidence.crossword_thoughts()
    for puzzle, (_, logged) in zip(evidence.crossword_puzzles(), evidence.crossword_trees(), strict=True):
        end = dfs(crosswords.start(puzzle), generate, evaluate, 10, threshold=1)
        assert [node.thought for event, node in end.history if event == "score"] == [node.thought for node in logged]
    with pytest.raises(InputError, match="never judged"):
        evaluate([crosswords.start(evidence.crossword_puzzles()[0]).grow("h1. ZZZZZ")])


def test_lesson_09_is_saved_without_the_logs():
    cells = nbformat.read(ROOT / "notebooks/09_reading_the_paper.ipynb", as_version=4).cells
    assert any(output.get("text", "").startswith("No logs") for cell in cells for output in cell.get("outputs", []))
