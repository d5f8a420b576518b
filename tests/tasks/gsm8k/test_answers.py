"""The reader gives the right number or none, and never a part of one."""

import json
import os
import random

import pytest

from totlab.experiment import attempt
from totlab.methods import cot, cot_sc
from totlab.tasks import gsm8k
from totlab.thinking import said

RUN_ON = "\n\nProblem: Ana has 9 figs, and eats 2. How many are left?\nSolution:\n9 - 2 = 7\nThe answer is 7."

WORDINGS = [
    ("The answer is $1,200.00.", "1200"),
    ("$1,200.00", "1200"),
    ("So we get \\[ \\boxed{18} \\]\nThat took 3 steps.", "18"),
    ("\\boxed{\\$1{,}200}", "1200"),
    ("18 eggs", "18"),
    ("The answer is 18 eggs in 2 days.", "18"),
    ("**Final answer:**\n\n**18**", "18"),
    ("The answer is 9 * 2 = 18 eggs. That is 3 more.", "18"),
    ("The answer is 5. No, wait. The answer is 6.", "6"),
    ("In 3 days she sells 6 * 3 = 18 eggs to 2 shops.", "18"),
    ("6 * 3 = 18.\nAfter 3 days she has 18 eggs.", "18"),
    ("80 km/h * 2 hours = 160 km.\n\nThe train goes 160 km in 2 hours.", "160"),
    ("32 + 14 = 46 cards.\nThe chance is 32 / 46 * 100% ≈ 69.57%.", "69.57"),
    ("6 * 3 = $18.00\n**Answer:** After 3 days she has $18.", "18"),
    ("First, 2 + 2 = 4.\nAfter 3 days she has 18 eggs.", ""),
    ("#### 1. Add\n2 + 2 = 4", "4"),
    ("She has 3 - 13 = <<3-13=-10>>-10\n#### -10", "-10"),
    ("The answer is −$2.50", "-2.5"),
    ("The answer is .5", "0.5"),
    ("The answer is 100%.", "100"),
    ("정답은 18개입니다.", "18"),
    ("<think>The answer is 5.</think>7", "7"),
    ("2 + 2 = 4\nThe answer is N.", ""),
    ("2 + 2 = 4\nI cannot go on.", ""),
    ("The answer is 3/4.", "0.75"),
    ("\\boxed{\\frac{36}{2}}", "18"),
    ("The answer is 1/0.", ""),
    (said("The answer is 1", cut_off=True), ""),
    ("", ""),
    ("The answer is 12 coins, because 4 * 3 = 12 and 9 - 5 = 4.", "12"),
    ("She keeps 12 coins, since 4 * 3 = 12 and 9 - 5 = 4.", "12"),
    ("Since 9 - 5 = 4, she keeps 4 * 3 = 12.", "12"),
    ("She pays 5 because it is late, so 5 + 7 = 12 in all.", "12"),
    ("Answer: She keeps 12 (as 9 - 5 = 4).", "12"),
    ("The answer is 12: first 9 - 5 = 4, then three times that.", "12"),
    ("The answer is 12 — recall that 9 - 5 = 4.", "12"),
    ("The answer is 12, as 9 - 5 = 4.", "12"),
    ("The answer is (9 - 5) * 3 = 12, since 14 - 5 = 9.", "12"),
    ("The answer is 3 * (9 - 5) = 12.", "12"),
    ("The answer is 3 boxes of 4 = 12.", "12"),
    ("The answer is 12, not 14.", "12"),
    ("The answer is 12. This answer is correct.", "12"),
    ("Answer:\nFirst, 9 - 5 = 4.\nThen 4 * 3 = 12.", "12"),
    ("Answer: 12\nWe have 4 * 3 = 12, where 9 - 5 = 4.", "12"),
    ("So the answer is 4 boxes.\n4 * 3 = 12\nA: 12", "12"),
    ("4 * 3 = 12.\nCheck: 12 / 3 = 4.", "12"),
    ("It takes 12 lbs. of flour.", "12"),
    ("Answer: Dr. J. Park pays approx. 12 dollars.", "12"),
    ("She pays Rs. 12 to Prof. Ito.", "12"),
    ("She has 12. I hope that helps! Would you like 2 more examples?", "12"),
    ("The answer is 12, hope this helps!", "12"),
    ("She has 12.\nLet me know if the answer is unclear.", "12"),
    ("4 * 3 = 12.\nNext, take away those that she sold.", ""),
    ("Sure!\n**Problem:** What is 4 times 3?\n**Solution:** 4 * 3 = 12", "12"),
    ("The answer is twelve." + RUN_ON, ""),
    ("She has 12 figs.\n\n### Question 2\nWhat is 9 - 2?\nThe answer is 7.", "12"),
    ("The answer is 12 m^2.", "12"),
    ("Its area is \\(12\\,\\text{m}^{2}\\).", "12"),
    ("She has 20 boxes, and since each holds 6, she has 20 * 6 = 120.", "120"),
    ("She must start at 5 - 3 = 2:00 pm.", "2"),
    ("The answer is 12 200-gram bags.", ""),
    ("The answer is 12. Problem 2. Ana has 3 figs. The answer is 3.", "12"),
    ("The answer is 12.\n\nAna has 3 figs. How many?\nSolution:\nThe answer is 3.", "12"),
    ("She has 12.\nUser: And with 2 more?\nAssistant: 14", "12"),
    ("There are 4 boxes of 3.\nSolution:\n4 * 3 = 12", "12"),
    ("The answer is two and 3/4.", ""),
    ("The answer is 3 million, 200 thousand.", ""),
    ("The answer is not 12.", ""),
    ("The answer is 9 eggs * $2.", ""),
    ("The answer is 20% of 60.", ""),
    ("The answer is 5 or 6.", ""),
    ("The answer is 5, 6 and 7.", ""),
    ("The answer is 5, or 6 with the tip.", ""),
    ("It takes 2 hours and 30 minutes.", ""),
]


@pytest.mark.parametrize("reply, answer", WORDINGS)
def test_answers_are_read(reply, answer):
    assert gsm8k.read_answer(reply) == answer


def test_no_spelling_wording_or_ending_changes_an_answer():
    rng = random.Random(0)
    spellings = ["{}", "{:,}", "${:,.2f}", "**{}**", "\\boxed{{{}}}", "{:,} eggs", "{}%", "\\(\\text{{{:,}}}\\)"]
    wordings = ["{}", "The answer is {}.", "3 + 4 = 7\nAnswer: {}", "So 3 * 4 = {}.", "Mrs. Ito has {}."]
    wordings += ["3 * 4 = {0}.\nAll 3 boxes hold {0} after 2 days.", "The answer is {}, since 9 - 5 = 4."]
    endings = ["", RUN_ON, "\nFeel free to ask for 1 more!", "\n\nIf you have any questions, just ask." + RUN_ON]
    for _ in range(1000):
        number = rng.randint(-5, 10 ** rng.randint(1, 9))
        reply = rng.choice(wordings).format(rng.choice(spellings).format(number)) + rng.choice(endings)
        assert gsm8k.read_answer(reply) == str(number), reply


def test_no_part_of_an_amount_is_an_answer():
    rng = random.Random(1)
    amounts = ["{}-{}", "{} to {}", "${} – ${}", "{}% to {}%", "between {} and {}", "{}:{}", "{},{}", "{} + {}"]
    amounts += ["{} hours {} minutes", "{}^{{{}}}", "{} \\times 10^{}", "{}e{}", "{}\\sqrt{{{}}}", "{}만 {}천 원"]
    for _ in range(500):
        amount = rng.choice(amounts).format(rng.randint(1, 99), rng.randint(1, 99))
        reply = rng.choice(["{}", "The answer is {}.", "\\boxed{{{}}}", "So x = {}.", "It is {}."]).format(amount)
        assert gsm8k.read_answer(reply) == "", reply


def test_a_scale_that_the_question_asks_for_is_a_unit():
    for question, answer in [("How many dozens are left?", "7"), ("How many of the 9 dozen eggs are left?", "")]:
        assert gsm8k.answer(gsm8k.start(question).grow("The answer is 7 dozen.")) == answer
    assert gsm8k.read_answer("$4 million", "What is left, in millions of dollars?") == "4"


def test_no_text_crashes_the_reader():
    rng = random.Random(2)
    for _ in range(2000):
        noise = "".join(rng.choices(["answer is", "\\boxed{", "\\frac", " million", *"0129 .,-=/$#\n٣e½²{}"], k=12))
        float(gsm8k.read_answer(noise) or 0)
    assert gsm8k.read_answer("9" * 50_000) == ""


def test_replies_that_were_cut_off_have_no_vote():
    replies = [said("2 * 9 = 18\nThe answer is 1", cut_off=True)] * 2 + ["The answer is 18."]
    trial = attempt(cot_sc, lambda prompts, **_: [replies], gsm8k.start(gsm8k.Problem("Eggs?", "18")))
    assert trial.solved


def test_an_answer_counts_if_only_the_invented_problem_was_cut_off():
    reply = said("The answer is 18." + RUN_ON[:30], cut_off=True)
    assert attempt(cot, lambda prompts, **_: [[reply]], gsm8k.start(gsm8k.Problem("Eggs?", "18"))).solved


@pytest.mark.skipif(not os.environ.get("TOTLAB_GSM8K_DIR"), reason="needs GSM8K: set TOTLAB_GSM8K_DIR")
def test_every_published_solution_gives_its_key():
    for line in gsm8k.FILES.locate("grade_school_math/data/test.jsonl").read_text().splitlines():
        steps, key = json.loads(line)["answer"].split("#### ")
        for label in ("####", "A:"):
            assert gsm8k.read_answer(f"{steps}{label} {key}") == key.replace(",", "")
