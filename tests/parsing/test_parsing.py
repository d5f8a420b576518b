import random

import pytest

from totlab.parsing import lines, parse_score, parse_verdict, parse_vote
from totlab.thinking import said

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
VOTES = [
    ("The best choice is 2, ahead of 3.", 5, 1),
    ("The best choice is 12", 15, 11),
    ("Choice 1 is dull.\nThe best choice is **Choice 4**.", 5, 3),
    ("The best choice is 7", 5, None),
    ("I like both.", 2, None),
    ("The best choice is 1. No: the best choice is 3.", 3, 2),
    ("Choice 2 is the best.", 3, 1),
    ("Best choice: #3", 3, 2),
    ("2.", 3, 1),
    ("The best choice is 0", 3, None),
    ("The best choice is -1", 3, None),
    ("The best choice is 1.5", 3, None),
    ("The best choice is 2.\nThe second best choice is 3, and the next-best option is 1.", 3, 1),
    ("The best choice is 2 - 12 / 2 = 6, and 4 * 6 = 24.", 3, 1),
    ("The best choice is 2 (2 4 12)\n12 / 2 = 6", 3, 1),
    ("The best choice is $\\boxed{\\text{Choice 2}}$", 3, 1),
    ("**The best choice is:**\n\n**3**", 3, 2),
    ("I'd pick option 3.", 3, 2),
    ("The best choice is 1. I don't think that the best choice is 3.", 3, 0),
    ("I do not think choice 2 is the best.", 3, None),
    ("The best choice is 2 or 3.", 3, None),
    ("Answer: 3 * 8 = 24", 3, None),
    ("Answer: (2 + 1) * 8 = 24", 3, None),
    ("Answer: (3 - 1) * 12 = 24", 3, None),
    pytest.param("The best choice is " + "1" * 9000, 3, None, id="digits"),
    pytest.param("x" * 1_000_000 + " The best choice is 1", 3, None, id="megabyte"),
]
SCORES = [
    ("Halve it: (4/10) gives 0.4, so that route fails. I cannot rate this yet", None),
    ("4/10 = 0.4", None),
    ("Then 6 + 4/10 is too small.", None),
    ("Try 5 * (4 / 10)", None),
    ("Try 5 - 4/10.", None),
    ("Divide to get 4/10, then add 2.", None),
    ("4/10 is 0.4", None),
    ("Written on 3/10/2024.", None),
    ("Only 3 out of 10 sentences connect.", None),
    ("About 3/10 of it makes sense.", None),
    ("The score is 3 + 4", None),
    ("The score is 7 or 8.", None),
    ("The score is 7–8.", None),
    ("I would not give it a 9.", None),
    ("I wouldn't rate it 9/10.", None),
    ("Score: 6. A score of 9 would need a plot.", 6),
    ("The coherence score is 6. With a plot, the score would be 9.", 6),
    ("I give it a 5; I cannot give it a 9.", 5),
    ("Grammar score: 9\nOverall, I give it a score of 7.", 7),
    ("It earns a score of 7.", 7),
    ("The score is 7 - it flows well.", 7),
    ("**Coherence score (1-10):** 7", 7),
    ("Score: $\\boxed{7}$", 7),
    ('{"score": 7}', 7),
    ("Coherence: 7/10", 7),
    ("Coherence - 7/10", 7),
    ("A fair effort (7/10).", 7),
    ("7/10 - it flows well", 7),
    ("8/10 because 3 out of 10 sentences drift.", 8),
    ("A solid 8 out of 10 points.", 8),
    ("8/10 seems fair.", 8),
]


@pytest.mark.parametrize("reply, score", SCORES)
def test_scores(reply, score):
    assert parse_score(reply) == score


@pytest.mark.parametrize("reply, verdict", VERDICTS)
def test_verdicts(reply, verdict):
    assert parse_verdict(reply) == verdict


@pytest.mark.parametrize("reply, choices, index", VOTES)
def test_votes(reply, choices, index):
    assert parse_vote(reply, choices) == index


def test_lines():
    assert lines("<think>a\n</think> b \r\n\n c") == ["b", "c"]
    assert lines(" \n") == [""]


def test_the_last_word_wins_over_any_chatter():
    rng = random.Random(0)
    words = ["sure", "impossible", "not", "The best choice is 3", "Choice 9", "4 * 6 = 24", "\n", "**", "확실", "("]
    for _ in range(1000):
        chatter = " ".join(rng.choices(words, k=rng.randrange(12)))
        dress = rng.choice(["{}", "**{}**", "`{}`.", '"{}"\n\n'])
        verdict, choice = rng.choice(["sure", "likely", "impossible"]), rng.randint(1, 20)
        assert parse_verdict(f"{chatter}\nVerdict: {dress.format(verdict.title())}") == verdict
        assert parse_vote(f"{chatter}\nThe best choice is {dress.format(choice)}", 20) == choice - 1
        assert parse_vote(chatter, 2) is None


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


def test_a_calculation_is_no_score_and_hides_none():
    rng = random.Random(3)
    forms = ["{a}/10 {op} {b} = 2", "{b} {op} {a}/10", "({a} / 10) {op} {b}", "{b} {op} ({a}/10)", "{a}/10 = 0.{a}"]
    for _ in range(300):
        a, b, score = rng.choices(range(1, 10), k=3)
        working = rng.choice(forms).format(a=a, b=b, op=rng.choice("+-*×÷/"))
        assert parse_score(working) is None, working
        assert parse_score(f"A fair {score}/10.\n{working}") == score, working


READERS = {"verdict": parse_verdict, "score": parse_score, "vote": lambda reply: parse_vote(reply, 3)}


@pytest.mark.parametrize(
    "kind, reply, wanted",
    [
        ("verdict", "결론: impossible입니다.", "impossible"),
        ("verdict", "4 × 6 = 24，所以答案是sure。", "sure"),
        ("verdict", "虽然看起来 likely，但结论是impossible", "impossible"),
        ("verdict", "Verdict：likely\n别的路是impossible的", "likely"),
        ("verdict", "这不是impossible", None),
        ("verdict", "impossible은 아닙니다.", None),
        ("verdict", "sure하지 않습니다.", None),
        ("vote", "The best choice is：2", 1),
        ("vote", "제 생각에 The best choice is 3입니다.", 2),
        ("vote", "2번은 나쁩니다", None),
        ("score", "Score：8", 8),
        ("score", "점수: 7/10점", 7),
        ("score", "我给7／10分。", 7),
        ("score", "주인공이 문제의 4/10 정도만 풀고 글이 끝납니다.\n\n점수: 2", 2),
        ("score", "他只完成了4/10的任务。", None),
    ],
)
def test_english_words_and_numbers_among_korean_and_chinese(kind, reply, wanted):
    assert READERS[kind](reply) == wanted


@pytest.mark.parametrize(
    "kind, reply, wanted",
    [
        ("verdict", "4 + 5 = 9 looks likely, but then 9 + 6", None),
        ("verdict", "4 + 5 = 9. So it is impossible. Wait, let me try", None),
        ("verdict", "Try 4 * 6.\nLikely", None),
        ("verdict", "Try 4 * 6.\nVerdict: sure\nbecause 4 *", "sure"),
        ("verdict", "Try 4 * 6.\n**sure**\n\nA sum would be impossible, as", "sure"),
        ("verdict", "Impossible. The most likely try", "impossible"),
        ("verdict", "sure", "sure"),
        ("vote", "Choice 1 looks most promising, so I would pick 1, but", None),
        ("vote", "The best choice is 2, since", 1),
        ("score", "The start is 4/10, which would be a score of 4, and", None),
        ("score", "Score: 1", None),
        ("score", "Score: 8\nThe second paragraph", 8),
    ],
)
def test_a_reply_that_was_cut_off_gives_only_what_it_had_declared(kind, reply, wanted):
    assert READERS[kind](said(reply, cut_off=True)) == wanted
    assert READERS[kind](reply) is not None
