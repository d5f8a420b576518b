import random

import pytest

from totlab.parsing import parse_verdict

VERDICTS = [
    ("10 + 14 = 24\nSure", "sure"),
    ("**sure**.\n\n", "sure"),
    ("maybe", "likely"),
    ("I am not sure yet.\n1 * 3 * 3 = 9\nVerdict: impossible", "impossible"),
    ("<think>sure? no</think>\nimpossible", "impossible"),
    ("Let me measure that first", None),
    ("I am not sure.", None),
    ("It isn’t impossible", None),
    ("That is unlikely", None),
    ("That is not possible.", "impossible"),
    ("Sure! Let me try some sums.", None),
    ("likely, but make sure", "likely"),
    ("<think>sure", None),
    # A verdict, and then its explanation
    ("Verdict: impossible\nThe numbers are small, so any result is likely to stay under 20.", "impossible"),
    ("**Impossible**\n\nThe largest result is 6, so I am sure.", "impossible"),
    ("Impossible. I am sure, because 1 * 2 * 3 is only 6.", "impossible"),
    ("Impossible — every product is likely to overshoot.", "impossible"),
    ("Impossible, since the most likely route gives 25.", "impossible"),
    ("Impossible (I am sure of it)", "impossible"),
    ("sure\n\nAdding alone makes it impossible, but 4 * 6 = 24.", "sure"),
    ("Sure. 4 * 6 = 24, although a sum would be impossible.", "sure"),
    ("### Verdict\n\n**Likely**\n\n- adding: impossible\n- multiplying: close", "likely"),
    ("**Final answer:** likely\n\nA proof may be impossible without a full search.", "likely"),
    ("The answer is sure, as nothing here is impossible.", "sure"),
    ('{"verdict": "impossible", "reason": "the most likely try gives 25"}', "impossible"),
    ("<answer>likely</answer> Nothing makes it impossible.", "likely"),
    ("$\\boxed{\\text{impossible}}$\nThe most likely try gives 25.", "impossible"),
    ("It is impossible to make 24. The most likely try gives 25.", "impossible"),
    ("Result: impossible\nAny try is likely to stay under 20.", "impossible"),
    ("Impossible to reach 24 with these numbers; the best is likely 20.", "impossible"),
    ("It's impossible, I'm sure.", "impossible"),
    ("Impossible\nIt is not at all likely.", "impossible"),
    ("✅ Sure\nOnly a sum is impossible here.", "sure"),
    # A change of mind, and words that only look like a verdict
    ("Verdict: likely\nWait. Actually, it is impossible.", "impossible"),
    ("sure\nWait, that gives 25, which makes it impossible.", "impossible"),
    ("Likely.\nAfter trying every pair, these numbers are impossible.", "impossible"),
    ("Likely.\n4 * 6 = 24\nsure", "sure"),
    ("Sure! 1 + 1 + 1 = 3, which makes this impossible", "impossible"),
    ("Sure. With 1 1 1 the target is impossible.", "impossible"),
    ("Sure.\n1 + 1 + 1 = 3\nSo making 24 is **impossible**.", "impossible"),
    ("At first it seems likely, but every pairing misses: impossible", "impossible"),
    ("It is most likely impossible.", "impossible"),
    ("It is likely not possible.", "impossible"),
    ("I must reply sure, likely or impossible.", None),
    ("likely\n\n(Options: sure/likely/impossible)", "likely"),
    ("It is impossible to say.", None),
    ("Impossible? Let me see.", None),
    # Negations
    ("It is not at all likely.", None),
    ("I don't think that it is very likely.", None),
    ("I can't be sure.", None),
    ("I cannot say for sure.", None),
    ("That is by no means impossible.", None),
    ("It is far from sure.", None),
    ("No combination is likely to work.", None),
    ("None of these is likely.", None),
    ("Hardly likely.", None),
    ("It is neither sure nor impossible.", None),
    ("Likely not.", None),
    ("They likely won't make 24.", None),
    ("It is likely to fail.", None),
    ("They are likely too small.", None),
    ("I am sure that they cannot make 24.", None),
    ("I'm sure there is no way.", None),
    ("Verdict: unlikely\nA product is likely to overshoot.", None),
    ("sure\nActually, I am not sure.", None),
    ("It isn't possible.", "impossible"),
    ("Not sure, but likely.", "likely"),
    ("I have not found it but it is likely", "likely"),
    ("They cannot make 24 so impossible", "impossible"),
    ("25 is not 24\nimpossible", "impossible"),
    ("No, impossible.", "impossible"),
    ("", None),
    pytest.param("x" * 1_000_000 + " sure", None, id="megabyte"),
]


@pytest.mark.parametrize("reply, verdict", VERDICTS)
def test_verdicts(reply, verdict):
    assert parse_verdict(reply) == verdict


def test_no_explanation_overturns_a_declared_verdict():
    rng = random.Random(1)
    forms = ["Verdict: {}", "**Answer:** {}.", "{}", "**{}**", "## Conclusion\n{}", "So it is {}."]
    remarks = [
        "The most likely route gives 25.",
        "A sum alone is impossible here.",
        "I am not sure that division helps.",
        "Maybe a product comes closer.",
        "4 * 6 = 24",
        "We can be quite sure of this.",
    ]
    for _ in range(500):
        verdict = rng.choice(["sure", "likely", "impossible"])
        before, after = rng.sample(remarks, rng.randrange(3)), rng.sample(remarks, rng.randint(1, 3))
        reply = "\n".join([*before, rng.choice(forms).format(verdict), *after])
        assert parse_verdict(reply) == verdict, reply


def test_a_denied_verdict_is_no_verdict():
    rng = random.Random(2)
    denials = ["It is not", "It isn’t", "I would never call it", "It is far from", "I do not think that it is"]
    for _ in range(300):
        adverbs = rng.choice(["", "at all ", "very ", "really all that "])
        verdict = rng.choice(["{}", "**{}**", '"{}"']).format(rng.choice(["sure", "likely", "impossible"]))
        assert parse_verdict(reply := f"{rng.choice(denials)} {adverbs}{verdict}.") is None, reply
