import random

import pytest

from totlab.parsing import parse_score, parse_verdict, parse_vote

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


@pytest.mark.parametrize("reply, choices, index", VOTES)
def test_votes(reply, choices, index):
    assert parse_vote(reply, choices) == index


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


def test_a_calculation_is_no_score_and_hides_none():
    rng = random.Random(3)
    forms = ["{a}/10 {op} {b} = 2", "{b} {op} {a}/10", "({a} / 10) {op} {b}", "{b} {op} ({a}/10)", "{a}/10 = 0.{a}"]
    for _ in range(300):
        a, b, score = rng.choices(range(1, 10), k=3)
        working = rng.choice(forms).format(a=a, b=b, op=rng.choice("+-*×÷/"))
        assert parse_score(working) is None, working
        assert parse_score(f"A fair {score}/10.\n{working}") == score, working
