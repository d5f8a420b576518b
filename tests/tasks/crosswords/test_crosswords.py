import random

import pytest
from alphabet_grid import PUZZLE, speller
from helpers import Scripted, label_boxes, move_to_both_ends, overlapping

from totlab.tasks import crosswords
from totlab.viz import draw, draw_crossword, explore_crosswords
from totlab.viz.tree.scene import scene_of


def test_a_wrong_word_goes_in_fails_a_crossing_and_comes_out():
    root = crosswords.start(PUZZLE)
    assert crosswords.solved(crosswords.tot(speller(h1="ZZCDE"), root))
    assert [frame.title for frame in scene_of(root).frames()[1:3]] == [
        "Step 1: try h1. ZZCDE",
        "Step 2: try h2. FGHIJ in place of h1. ZZCDE",
    ]
    shown = [text.get_text() for text in draw_crossword(root, step=1).axes[0].texts]
    assert root.children[0].value == 0.8 and "?v1 Z____ v1 (AFKPU)" in shown
    assert not crosswords.solved(crosswords.tot(speller(h1="ZZCDE"), crosswords.start(PUZZLE), threshold=0, most=1))


@pytest.mark.parametrize("picture", [draw, draw_crossword])
def test_a_long_search_stays_legible(picture):
    root, rng = crosswords.start(PUZZLE), random.Random(0)
    guesser = Scripted(lambda prompt, _: "".join(c if c != "_" else rng.choice("AB") for c in prompt[-15:-6:2]))
    best = crosswords.tot(guesser, root, threshold=0)
    figure = picture(root, best, overlay=True)
    assert not overlapping(label_boxes(figure))
    assert figure.bbox.width < 1100


def test_the_widget_works_at_both_ends_and_explains_a_broken_search(model):
    changed, _ = move_to_both_ends(explore_crosswords(crosswords.tot, model, crosswords.tuning_puzzles()[:2]))
    assert changed >= {"grid", "budget", "overlay"}
    assert "threshold" in explore_crosswords(crosswords.io, model).error
