import os
import subprocess
import sys

import pytest

from totlab import InputError, load_model
from totlab.parsing import parse_verdict, parse_vote
from totlab.tasks import game24

PUZZLE = (4, 5, 6, 10)
COT = game24.cot_prompt(PUZZLE)


def test_each_format_gets_its_kind_of_reply(pocket):
    prompts = [ask(PUZZLE) for ask in (game24.io_prompt, game24.cot_prompt, game24.step_prompt, game24.propose_prompt)]
    prompts += [game24.value_prompt((4, 6)), game24.value_prompt((1, 2)), game24.vote_prompt([(1, 2), (4, 6), (5, 5)])]
    [answer], [chain], [step], [steps], [yes], [no], [ballot] = pocket(prompts, temperature=0)
    assert answer.endswith(" = 24") and "\n" not in answer
    assert chain.splitlines()[3].startswith("Answer: ")
    assert game24.check_step(PUZZLE, step)
    assert sum(bool(game24.check_step(PUZZLE, line)) for line in set(steps.splitlines())) >= 4
    assert (parse_verdict(yes), parse_verdict(no), parse_vote(ballot, 3)) == ("sure", "impossible", 1)


def test_batching_changes_nothing():
    prompts = [COT, game24.value_prompt((5, 6, 6)), game24.cot_prompt((1, 2, 3, 4)), game24.propose_prompt(PUZZLE), COT]
    together = load_model()(prompts, n=9)
    assert [replies[:3] for replies in together] == [load_model()([prompt], n=3)[0] for prompt in prompts]
    assert len(set(together[0])) > 1
    assert load_model()([COT], n=9, seed=1) != together[:1]
    assert load_model()([]) == []
    assert [replies[:9] for replies in load_model()(prompts, n=90)] == together  # enough to use two threads


def test_samples_follow_the_odds(pocket):
    [firsts] = pocket([COT], n=2000, max_tokens=1, temperature=1.3)
    odds = pocket.odds(COT, temperature=1.3)
    assert sum(odds.values()) == pytest.approx(1)
    assert all(firsts.count(token) / 2000 == pytest.approx(chance, abs=0.035) for token, chance in odds.items())


def test_a_reply_can_be_continued_from_any_line(pocket):
    [[reply]] = pocket([COT], temperature=0)
    first, rest = reply.split("\n", 1)
    assert pocket([f"{COT}\n{first}\n"], temperature=0) == [[rest]]


def test_only_the_query_is_read(pocket):
    assert pocket([COT], n=3) == pocket(["안녕\r\n \r\nNumbers: 4 5 6 10 \r\nSteps:\n\n"], n=3)


def test_stop_limit_and_usage():
    model = load_model()
    [[whole]] = model([COT])
    used = model.usage.completion_tokens
    assert model.usage.prompt_tokens == 6 and model.usage.fresh_tokens == used
    model([COT])
    assert (model.usage.completion_tokens, model.usage.fresh_tokens) == (2 * used, used)
    assert model([COT], stop=["Answer", "\n"]) == [[whole.splitlines()[0]]]
    assert model.usage.fresh_tokens == used + 10
    assert not model.usage.flaws
    assert model([COT], max_tokens=3) == [[" ".join(whole.split()[:3])]] and model.usage.flaws == {"cut off": 1}


@pytest.mark.parametrize(
    "prompts, settings, cause",
    [
        (["Write a poem."], {}, "not trained for"),
        ([""], {}, "not trained for"),
        (["Numbers: 4 5 6\nAnswer:"], {}, "not trained for"),
        ([game24.vote_prompt([(1, 2)] * 9)], {}, "not trained for"),
        (["x" * 1_000_000], {}, "not trained for"),
        ([game24.io_prompt((4, 5, 6, 201))], {}, "no token for '201'"),
        (["Numbers: 1.5 16\nCan they make 24?"], {}, "no token for '1.5'"),
        ([game24.value_prompt((1,) * 200)], {}, "at most 128"),
        (COT, {}, "list of strings"),
        ([COT], {"n": 0}, "samples"),
        ([COT], {"temperature": -1}, "temperature"),
        ([COT], {"temperature": float("nan")}, "temperature"),
        ([COT], {"max_tokens": 0}, "max_tokens"),
    ],
    ids=range(13),
)
def test_bad_calls_name_the_cause_briefly(pocket, prompts, settings, cause):
    with pytest.raises(InputError, match=cause) as caught:
        pocket(prompts, **settings)
    [shown] = caught.value._render_traceback_()
    assert len(shown) < 300


def test_choosing_a_model(monkeypatch, pocket):
    monkeypatch.setenv("TOTLAB_MODEL", "pocket-early")
    assert load_model().name == "pocket-early"
    assert load_model()([COT], n=5) != pocket([COT], n=5)
    with pytest.raises(InputError, match="Unknown model 'gpt'"):
        load_model("gpt")


def python(code, **environment):
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment, text=True)


def test_importing_is_light():
    heavy = {"torch", "openai", "matplotlib", "sqlite3"}
    assert python(f"import sys, totlab.cli, totlab.training; print({heavy} & set(sys.modules))") == "set()\n"


def test_samples_do_not_depend_on_threads_kernel_or_hash_seed(pocket):
    code = f"import totlab; print(totlab.load_model()([{COT!r}], n=200, temperature=1.5))"
    other = python(code, OPENBLAS_CORETYPE="Nehalem", OPENBLAS_NUM_THREADS="3", PYTHONHASHSEED="7")
    assert other.strip() == str(pocket([COT], n=200, temperature=1.5))


def test_probability_is_that_of_the_plain_network_and_is_counted():
    model = load_model("pocket")
    prompts = [game24.value_prompt(state) for state in [(4, 6), (1, 5, 7), (9, 9)]]
    assert model.probability(prompts, "sure") == pytest.approx([model.odds(prompt)["sure"] for prompt in prompts])
    assert (model.usage.prompt_tokens, model.usage.completion_tokens) == (13, 3)
    with pytest.raises(InputError, match="no single token 'yes'"):
        model.probability(prompts, "yes")
