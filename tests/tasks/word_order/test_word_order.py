"""Word order: its rules, its files, its methods on scripted models, and its command on the recording."""

import json
import pickle
import random
import re
from collections import Counter
from itertools import pairwise, permutations

import pytest

from totlab import InputError, attempt, compare, load_model
from totlab.cli import main
from totlab.models.scores import Score, ScoringModel
from totlab.tasks import word_order
from totlab.tasks.word_order import rivals

SENTENCE = "the cat sat on the mat"
SEARCHES = ["greedy", "restarts", "best_of_k", "pairs", "swaps", "tot"]


class Reader(ScoringModel):
    """Likes the neighbours of one sentence. A token is up to four letters, and every reply is the same."""

    def __init__(self, sentence, *replies):
        super().__init__()
        self.liked = set(pairwise(["sentence", *word_order.words_of(sentence)]))
        self.replies = replies or [sentence]

    def _score(self, texts):
        for text in texts:
            neighbours = pairwise(word_order.words_of(text))
            total = sum(-1.0 if pair in self.liked else -9.0 for pair in neighbours)
            yield text, Score(total, tuple(re.findall(r" ?[^ ]{1,4}", text)[:-1]))

    def write(self, prompts, seeds, temperature, max_tokens):
        return [self.replies[place % len(self.replies)] for place in range(len(prompts))]


@pytest.mark.parametrize(
    "text, words",
    [
        ("  The cat,\tthe  DOG.\n", "The cat the DOG"),
        ("“Don’t go,” she said — twice…", "Don’t go she said twice"),
        ("a well-known (old) price: $3.50!", "a well-known old price $3.50"),
        ("¿Dónde esta\u0301 el baño?", "Dónde está el baño"),
        ("나는 오늘\u00a0학교에 간다.", "나는 오늘 학교에 간다"),
        ("यह किताब मेरी है।", "यह किताब मेरी है"),
    ],
)
def test_punctuation_is_dropped_at_the_ends_of_a_word_and_capitals_stay(text, words):
    assert word_order.words_of(text) == words.split()


@pytest.mark.parametrize("sentence", ["", "hello", "hello !", "我喜欢猫。", "a " * 21, f"a {'b' * 41}", 7, None])
def test_a_bad_sentence_gets_one_line(sentence):
    with pytest.raises(InputError, match="^A (sentence|word) [^\n]{20,120}$"):
        word_order.start(sentence)


def test_any_text_is_refused_or_can_be_solved():
    rng = random.Random(0)
    solved = 0
    for _ in range(300):
        text = "".join(rng.choices("aAbßİ한  \n.,'-“<$\\\u0301\ud800", k=rng.randint(0, 30)))
        words = word_order.words_of(text)
        if len(words) < 2:
            continue
        root = word_order.start(text)
        assert Counter(root.state.left) == Counter(words)
        assert word_order.solved(word_order.follow(root, words))
        solved += 1
    assert solved > 100


def test_a_root_gives_no_clue_to_the_order():
    roots = [word_order.start(" ".join(order)) for order in permutations(["we", "saw", "two", "owls"])]
    assert len({root.state.left for root in roots}) == 1
    assert b"cat sat" not in pickle.dumps(word_order.start(SENTENCE))


@pytest.mark.parametrize("name", word_order.METHODS)
def test_no_method_depends_on_the_key(name):
    keys = [SENTENCE, "on the mat the cat sat", "mat the on sat cat the"]
    [result] = compare({name: word_order.METHODS[name]}, Reader(SENTENCE), keys, word_order).values()
    assert len({trial.answer for trial in result.trials}) == 1


def test_any_whole_order_passes_and_only_the_original_is_solved():
    root = word_order.start("The cat saw the dog.")
    orders = ["The cat saw the dog", "the cat saw The dog", "The dog saw the cat", "The cat saw the"]
    ends = [word_order.follow(root, order.split()) for order in orders]
    assert [word_order.passes(end) for end in ends] == [True, True, True, False]
    assert [bool(word_order.solved(end)) for end in ends] == [True, True, False, False]


def test_a_repeated_word_is_one_move_and_is_used_as_often_as_it_is_there():
    root = word_order.start("the end the")
    assert sorted(word_order.moves(root.state)) == ["end", "the"]
    twice = word_order.follow(root, ["the", "the"])
    assert twice.state.left == ("end",) and not twice.grow("the").is_step


def test_the_values_are_of_the_words_alone():
    model = Reader(SENTENCE)
    nodes = [word_order.follow(word_order.start(SENTENCE), order.split()) for order in ("the cat", "the on")]
    assert word_order.likelihood(model, nodes) == [-2, -10]
    assert word_order.look_ahead(model, nodes) == [-2 - 4 * 9, -10 - 4 * 9]


@pytest.mark.parametrize("name", [*SEARCHES, "ask"])
@pytest.mark.parametrize("sentence", ["Go home!", "Granddaughters adore <b>Rome</b>, mostly.", "나는 학교에 간다"])
def test_each_method_finds_what_the_model_likes(name, sentence):
    assert attempt(word_order.METHODS[name], Reader(sentence), word_order.start(sentence)).solved


def test_ask_votes_among_the_replies_that_use_the_right_words(monkeypatch):
    wrong_words = "The cat sat on a mat."
    replies = [wrong_words] * 3 + ["on the mat the cat sat", "Sure:\nThe CAT sat on the mat.", f"Sentence: {SENTENCE}"]
    monkeypatch.setattr(rivals, "budget", lambda model, root: rivals.REQUEST_TOKENS + 6 + 6 * 8)  # six replies
    trial = attempt(word_order.ask, Reader(SENTENCE, *replies), word_order.start(SENTENCE))
    assert trial.solved and trial.root.unreadable == 3
    assert attempt(word_order.ask, Reader(SENTENCE, "cat"), word_order.start(SENTENCE)).best is None


@pytest.mark.parametrize(
    "sentence", ["we saw two owls in a tall old tree", "we saw two hummingbirds in a tall old sycamore"]
)
def test_the_budget_follows_what_the_tree_spends(sentence):
    tree = attempt(word_order.tot, Reader(sentence), word_order.start(sentence))
    assert 0.7 < word_order.budget(Reader(sentence), word_order.start(sentence)) / tree.tokens < 1.4


def test_the_pairs_are_searched_best_first():
    gains = dict.fromkeys(permutations(["", "a", "b", "c"], 2), 0.0) | {("", "b"): 1, ("b", "a"): 2, ("a", ""): 0.5}
    chains = rivals.best_chains(("a", "b", "c"), gains)
    assert [("".join(chain.placed), chain.gain) for chain in chains[:3]] == [("bac", 3), ("cba", 2.5), ("bca", 1.5)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_has_a_sentence_on_each_line(tmp_path, encoding):
    sentences = ["Well, I never did.", '"Stop," she said; we stopped.', "나는 학교에 간다"]
    path = tmp_path / "mine.txt"
    path.write_bytes("\r\n".join([*sentences, ""]).encode(encoding))
    assert word_order.read_puzzles(path) == sentences
    path.write_text("two words\n\nalone\n")
    with pytest.raises(InputError, match="line 3: A sentence needs 2 to 20 words"):
        word_order.read_puzzles(path)


def test_the_sentences_are_held_out():
    groups = word_order.puzzles_by_length()
    assert {length: len(set(group)) for length, group in groups.items()} == {5: 20, 14: 20} | dict.fromkeys(
        range(7, 12), 12
    )
    assert not set(word_order.tuning_puzzles()) & {sentence for group in groups.values() for sentence in group}


def test_bench_compares_the_methods_at_one_cost(capsys):
    main(["bench", "word_order", "--model", "granite-words", "--rows", "25-48", "--json"])
    results = json.loads(capsys.readouterr().out)
    assert list(results) == ["ask", "greedy", "best_of_k", "tot"]
    for name in ("ask", "best_of_k"):
        assert 0.9 < results[name]["tokens"] / results["tot"]["tokens"] < 1.2
        assert results[name]["accuracy"] < results["tot"]["accuracy"]
    for row, sentence in zip(results["tot"]["puzzles"], word_order.held_out_puzzles()[24:48], strict=True):
        assert row["solved"] == (row["answer"] == sentence)


def test_a_model_that_cannot_score_is_told_so():
    with pytest.raises(InputError, match="has no log_probability"):
        word_order.tot(load_model("pocket"), word_order.start(SENTENCE))
