"""The poems task: its checker, its searches on scripted models, its recording, its command and its explorer."""

import json
from functools import cache, partial
from math import inf

import pytest

from totlab import InputError, load_model
from totlab.cli import main
from totlab.experiment import attempt
from totlab.models import Model, pretrained
from totlab.models.replies import Reply
from totlab.tasks import poems
from totlab.thinking import said
from totlab.viz import explore_poems
from totlab.viz.tree.scene import scene_of

NIGHT, LIGHT = "The lamp is burning through the night,", "And every window shows a light."
SEA, FREE = "The boats are rocking on the sea,", "The gulls are flying wild and free."
DEAD_END = "The boats are rocking in the harbor,"
TOT = partial(poems.search, rank=poems.look_ahead)


class Poet(Model):
    """Writes each of the lines that may follow the last one, in turn."""

    NEXT = {"": [DEAD_END, NIGHT], DEAD_END: [SEA], NIGHT: [SEA, LIGHT], LIGHT: [SEA], SEA: [FREE]}

    def write(self, prompts, seeds, temperature, max_tokens):
        options = [self.NEXT.get(prompt.splitlines()[-1], self.NEXT[""]) for prompt in prompts]
        return [lines[i % len(lines)] + "\nand more" for i, lines in enumerate(options)]


@cache
def recording():
    return load_model("granite-poems")


@pytest.mark.parametrize(
    "lines, reason",
    [
        ([NIGHT, LIGHT, SEA, FREE], ""),
        ([NIGHT, "“I’ll fly,” it said, “my sky-blue KITE!”"], ""),
        (["The lamp is burning bright"], "line 1 needs 7 to 9 syllables, and has 6"),
        (["The lamp is burning so bright"], ""),
        ([DEAD_END], ""),
        (["The boats are rocking in the old harbor"], "line 1 needs 7 to 9 syllables, and has 10"),
        (["..."], "line 1 needs 7 to 9 syllables, and has 0"),
        ([NIGHT, SEA], "line 2 does not rhyme: night, sea"),
        (["The sailor had a nasty cough", "He kept on sailing even though"], "line 2 does not rhyme: cough, though"),
        (
            ["The children thought that it was funny", "To see the monkey up a tree"],
            "line 2 does not rhyme: funny, tree",
        ),
        (["We have so little time to live", "And so much more that we could give"], ""),
        (["We watched the band that played it live", "And stayed until the clock struck five"], ""),
        (
            ["We have so little time to live", "And so much more that we could love"],
            "line 2 does not rhyme: live, love",
        ),
        (["The winter has been lying here", "But now the days of spring are near"], ""),
        (["The spider’s web is wet with dew"], ""),
        (["The breeze's hand is cold now"], ""),
        (["The glorpet's web is wet with dew"], "line 1 has a word that is not in the dictionary: glorpet's"),
        ([NIGHT, LIGHT, SEA, NIGHT], "line 4 repeats an end word: night"),
        ([NIGHT, "And every 창문 shows a light"], "line 2 has a word that is not in the dictionary: 창문"),
        (["The lamp is burning until 12", LIGHT], "line 1 has a word that is not in the dictionary: 12"),
    ],
)
def test_the_checker_names_the_first_flaw(lines, reason):
    assert poems.flaw(lines) == reason


def test_titles_remarks_and_cut_off_lines_are_not_verses():
    assert poems.verses(f"Here is a poem:\r\n\r\n**Night**\n# Night\n {NIGHT}  \n---\n{LIGHT}") == [NIGHT, LIGHT]
    assert poems.verses(said(f"{NIGHT}\n{LIGHT}", "", True)) == [NIGHT]


@pytest.mark.parametrize("word, sounds", [("spider's", "D ER0 Z"), ("breeze's", "Z IH0 Z"), ("teapot's", "AA2 T S")])
def test_a_possessive_sounds_as_its_stem_requires(word, sounds):
    assert word not in poems.dictionary()
    assert " ".join(poems.pronunciations(word)[0]).endswith(sounds)


@pytest.mark.parametrize("name", ["best_of_k", "pooled", "dfs", "tot"])
@pytest.mark.parametrize(
    "title",
    ["**Boats**\n\n", "# Boats\n", "Boats at Night\n\n", "Title: The Boats of the Night\n\n", "A poem:\n\n*Boats*\n\n"],
)
def test_a_title_does_not_end_a_poem(name, title):
    poem = [NIGHT, LIGHT, SEA, FREE]

    def titler(prompts, n, **_):
        rest = [line for line in poem if line not in prompts[0]]
        return [[title + "\n".join(rest)] * n]

    assert attempt(poems.METHODS[name], titler, poems.start("boats")).answer == "\n".join(poem)


@pytest.mark.parametrize("name", poems.METHODS)
def test_a_refused_topic_is_asked_once(name):
    class Filtered(Model):
        calls = 0

        def _generate(self, requests, settings):
            self.calls += 1
            return ((request, Reply("", 0, 0, "refused")) for request in requests)

    model = Filtered()
    trial = attempt(poems.METHODS[name], model, poems.start("a war"))
    assert model.calls == 1 and "the model refused" in trial.reason


def test_pooling_pairs_lines_of_different_poems():
    def model(prompts, n, **_):
        return [[f"{NIGHT}\n{SEA}\nToo short a sight", f"{DEAD_END}\n{FREE}\n{LIGHT}"] * (n // 2)]

    assert attempt(poems.pooled, model, poems.start("boats")).answer == "\n".join([NIGHT, LIGHT, SEA, FREE])
    longer = attempt(poems.pooled, model, poems.start(poems.Poem("boats", 6)))
    assert longer.reason == "it has 4 of 6 lines" and longer.tokens >= poems.BUDGET


def test_only_going_back_or_looking_ahead_escapes_a_dead_end():
    stuck = attempt(partial(poems.search, patience=inf), Poet(), poems.start("boats"))
    assert (stuck.answer, stuck.reason) == (DEAD_END, "it has 1 of 4 lines")
    back, ahead = (
        attempt(method, Poet(), poems.start("boats")) for method in (poems.search, partial(TOT, patience=inf))
    )
    assert back.solved and back.answer == ahead.answer == "\n".join([NIGHT, LIGHT, SEA, FREE])
    assert ahead.tokens < back.tokens < poems.BUDGET <= stuck.tokens < poems.BUDGET + 400


def test_whole_poems_stop_at_the_first_that_passes_or_at_the_budget():
    def trial(*replies):
        model = lambda prompts, n, **_: [[replies[i % len(replies)] for i in range(n)]]  # noqa: E731
        return attempt(poems.whole_poems, model, poems.start("boats"))

    good = "\n".join([NIGHT, LIGHT, SEA, FREE])
    first = trial(f"{NIGHT}\n{LIGHT}", f"**Boats**\n{good}\n{DEAD_END}")
    assert first.solved and first.answer == good and len(first.root.children) == 2
    assert not (failed := trial("")).solved and failed.tokens >= poems.BUDGET


@pytest.mark.parametrize("method", [poems.search, poems.whole_poems])
def test_a_budget_holds_for_a_plain_function_outside_any_experiment(method):
    calls = []

    def function(prompts, n=1, **_):
        calls.append(prompts)
        assert len(calls) < 50, "the budget does not hold"
        return [[DEAD_END] * n for _ in prompts]

    assert not poems.solved(method(function, poems.start("boats"), budget=500))
    assert len(calls) > 1


def test_promise_leaves_out_the_words_that_are_used():
    assert poems.promise([DEAD_END]) == 0 and poems.promise([NIGHT, LIGHT]) == 1
    assert poems.promise([NIGHT]) > poems.promise([NIGHT, LIGHT, "The moon is shining clear and bright"]) > 0.02


@pytest.mark.parametrize("puzzle", ["", " \n", 7, "x" * 201, poems.Poem("the sea", 3), poems.Poem("the sea", 0)])
def test_a_bad_topic_or_length_is_refused(puzzle):
    with pytest.raises(InputError, match="A topic is|2, 4, 6"):
        poems.start(puzzle)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_topics_in_any_script_stay_text(tmp_path, encoding):
    topics = ["바다", "<b>{x}</b> costs $5, or $6", "tea"]
    (path := tmp_path / "topics.txt").write_bytes("\r\n ".join(["# mine", *topics, ""]).encode(encoding))
    assert poems.read_puzzles(path) == topics
    assert all(topic in poems.prompt_for(poems.start(topic)) for topic in topics)
    path.write_text("\n# none\n")
    with pytest.raises(InputError, match="has no puzzles.*topic"):
        poems.read_puzzles(path)


def test_the_test_topics_are_held_out():
    assert len(set(poems.held_out_puzzles()) - set(poems.tuning_puzzles())) == 30


def test_bench_gives_each_topic_its_poem(capsys):
    main(
        [
            "bench",
            "poems",
            "--model",
            "granite-poems",
            "--rows",
            "1-3",
            "--methods",
            "best_of_k,forward,dfs,tot",
            "--json",
        ]
    )
    results = json.loads(capsys.readouterr().out)
    assert list(results) == ["best_of_k", "forward", "dfs", "tot"] and results["tot"]["accuracy"] > 0
    assert results["tot"]["dollars"] == 0
    for result in results.values():
        assert [row["puzzle"] for row in result["puzzles"]] == poems.held_out_puzzles()[:3]
        for row in result["puzzles"]:
            lines = row["answer"].splitlines()
            assert row["solved"] == (len(lines) == 4 and not poems.flaw(lines))


def grown_in_sight(model, topic):
    """Type a topic, and return the explorer and how many trees it showed."""
    viewer, shown = explore_poems({"tot": TOT}, recording(), model, "a lighthouse"), []
    assert not viewer.error and "recorded" in viewer.message.value
    viewer.tree.observe(shown.append, "data")
    viewer.controls["topic"].value = topic
    return viewer, len(shown)


def test_the_explorer_shows_a_new_topics_tree_as_it_grows():
    viewer, trees = grown_in_sight(Poet(), "<i>배</i>")
    assert trees == 5 and FREE in viewer.message.value and "on Poet" in viewer.message.value
    assert viewer.message.value.count(" / ") == 3
    viewer, _ = grown_in_sight(recording(), "boats")
    assert "needs the live model" in viewer.error and "a lighthouse" in viewer.error


def test_the_recording_serves_its_topics_in_any_case_but_only_at_seed_0():
    viewer, _ = grown_in_sight(Poet(), "An  Umbrella")
    assert "recorded" in viewer.message.value
    viewer.controls["seed"].value = 1
    assert "on Poet" in viewer.message.value


def test_a_replay_shows_each_line_that_was_tried_in_turn():
    poems.search(recording(), root := poems.start("an umbrella"))
    tried = [frame.node.parent for frame in scene_of(root).frames() if frame.node.depth == 2]
    assert tried == [line for line in root.children if line.children] and len(tried) == 7


@pytest.mark.slow
@pytest.mark.skipif(not pretrained.installed(), reason="needs the pretrained extra")
def test_the_explorer_on_the_real_model():
    viewer, trees = grown_in_sight(load_model(f"hf:{pretrained.GRANITE}"), "a candle at night")
    assert not viewer.error and trees >= 5 and f"tokens on hf:{pretrained.GRANITE}" in viewer.message.value
    assert viewer.scene.best.depth >= 2 and not poems.fault(viewer.scene.best)
