import random

from alphabet_grid import PUZZLE, ROWS, WORDS, speller
from helpers import Scripted

from totlab.experiment import attempt
from totlab.tasks import crosswords


def test_bad_guesses_are_counted_and_the_search_goes_on():
    trial = attempt(crosswords.tot, speller(h1="TOOLONG", v1="no idea at all", h3="ZLMNO"), crosswords.start(PUZZLE))
    assert trial.root.exchanges[0].unreadable == 8 and trial.root.unreadable > 16 and trial.answer.count("_") == 1
    placed = crosswords.start(PUZZLE).grow("h1. ABCDE")
    assert len(crosswords.fill(speller(v1="ZFKPU"), [placed])) == 3
    [clash] = [child for child in placed.children if child.dropped == "clash"]
    assert crosswords.fault(clash) == "it clashes with A____"


def test_a_ragged_grid_keeps_its_good_rows():
    trial = attempt(crosswords.io, speller(h2="FGH", h4="PQRSTU"), crosswords.start(PUZZLE))
    assert (trial.answer, trial.root.unreadable) == ("ABCDE/_____/KLMNO/_____/UVWXY", 2)


def test_no_method_reads_the_answer_key(model):
    puzzle = crosswords.tuning_puzzles()[0]
    for method in (crosswords.io, crosswords.cot, crosswords.tot, crosswords.breadth_one, crosswords.overwrite):
        ends = [method(model, crosswords.start(p)) for p in (puzzle, crosswords.Puzzle(puzzle.clues, ROWS))]
        assert ends[0].state.letters == ends[1].state.letters


def test_overwriting_corrects_a_word_that_no_backtracking_must_keep():
    def reply(prompt, _):  # h1 is wrong until a crossing word has changed it
        slot, pattern = prompt.rpartition("Clue: ")[2][:2], prompt[-15:-6:2]
        return "ZBCDE" if (slot, pattern) == ("h1", "_____") else WORDS[slot]

    end = crosswords.overwrite(Scripted(reply), crosswords.start(PUZZLE))
    assert crosswords.solved(end) and end.path[1].thought == "h1. ZBCDE" and crosswords.fault(end)
    assert not crosswords.solved(crosswords.tot(Scripted(reply), crosswords.start(PUZZLE), threshold=0, most=1))


def test_overwriting_repeats_no_board_and_stops_after_twenty_steps():
    end = crosswords.overwrite(speller(h1="ZBCDE"), crosswords.start(PUZZLE))
    assert len({node.state for node in end.path}) == len(end.path) < 20
    restless = Scripted(lambda prompt, _: "".join(random.Random(prompt).choices("ABCDEFGH", k=5)))
    assert crosswords.overwrite(restless, crosswords.start(PUZZLE)).depth == 20
    assert crosswords.overwrite(restless, crosswords.start(PUZZLE), steps=3).depth == 3


def test_breadth_one_avoids_a_doubted_word_without_going_back():
    root = crosswords.start(PUZZLE)
    end = crosswords.breadth_one(speller(h1="ZZCDE"), root)
    assert crosswords.solved(end) and (root.children[0].thought, root.children[0].value) == ("h1. ZZCDE", 0.8)
    assert [node for node in root.walk() if node.children] == end.path[:-1]
