"""Text to tokens and back."""

import random
from itertools import chain

import pytest
from game24_corpus import VOCABULARY, Game24Corpus

from totlab import InputError
from totlab.models.pocket.tokenizer import Tokenizer
from totlab.models.prompts import query_of
from totlab.parsing import parse_vote
from totlab.tasks import game24

PUZZLE = (4, 5, 6, 10)


def test_training_text_survives_the_tokenizer_and_leaks_nothing():
    tokenizer = Tokenizer(VOCABULARY)
    corpus = Game24Corpus(game24.training_puzzles(), seed=0)
    allowed = set(game24.training_puzzles())
    groups = [examples for _ in range(30) for examples, _ in corpus.batch()]
    for prompt, reply, _ in chain.from_iterable(groups):
        query = query_of(prompt)
        assert [tokenizer.decode(tokenizer.encode(text)) for text in (query, reply)] == [query, reply]
        states = [tuple(map(int, line.partition(":")[2].split())) for line in query.splitlines()[:-1]]
        assert all(state in allowed for state in states if len(state) == 4)
        if query.endswith("?"):
            assert not any(map(game24.held_out_state, states))
            assert game24.solvable(states[parse_vote(reply, 8) or 0]) == (reply != "impossible")
        elif reply.endswith("= 24"):
            assert game24.check(states[0], reply)
        else:
            assert all(game24.check_step(states[0], line) for line in reply.splitlines())


def test_whatever_a_model_can_write_can_be_put_back_to_it(pocket):
    rng = random.Random(0)
    tokenizer = Tokenizer(VOCABULARY)
    steps = 0
    for _ in range(500):
        tokens = tokenizer.encode("10 - 4 = 6 (left: 5 6 6)")
        tokens.insert(rng.randrange(10), rng.randrange(190, len(VOCABULARY)))
        state = game24.advance(PUZZLE, tokenizer.decode(tokens).splitlines()[0])
        if state:
            steps += 1
            assert pocket([game24.value_prompt(state)], max_tokens=1)
    assert steps > 20


@pytest.mark.parametrize("vocabulary", [VOCABULARY[:3] + VOCABULARY[200:], ["<end>", "5", "-", "##12", "##-", "\n"]])
def test_whatever_a_model_can_write_has_tokens_that_write_it(vocabulary):
    rng = random.Random(0)
    tokenizer = Tokenizer(vocabulary)
    for _ in range(2000):
        reply = tokenizer.decode(rng.choices(range(1, len(vocabulary)), k=rng.randrange(12)))
        assert tokenizer.decode(tokenizer.encode_reply(reply)) == reply


def test_a_reply_whose_tokens_run_together_is_counted(pocket):
    assert pocket.count_tokens("(1)\nChoice 2: 4") == 5  # ")\n" is a token too, and "Choice" alone is not
    with pytest.raises(InputError, match="no token for 'Choice'"):
        pocket.count_tokens("(1)\nChoice 9: 4")


def test_decoding_gives_back_any_text_that_was_learned(pocket):
    rng = random.Random(0)
    parts = [*"Q:  a,\n\t().#_말é\r", "  ", "12", "##", "<end>"]
    parts += ["(left:", "\nSteps:", "Answer:", "🌳"]
    for vocabulary in (["<end>"], pocket.tokenizer.vocabulary):
        tokenizer = Tokenizer(vocabulary)
        texts = ["".join(rng.choices(parts, k=rng.randrange(9))) for _ in range(2000)]
        for text in ["Q: a, b", *texts]:
            tokenizer.learn(text)
        reloaded = Tokenizer(tokenizer.vocabulary)
        for text in ["Q: a, b", *texts]:
            assert reloaded.encode(text) == tokenizer.encode(text) and reloaded.decode(reloaded.encode(text)) == text
    assert tokenizer.split("Q: a, b") == ["Q", "##:", "a", "##,", "b"]


def test_one_number_above_ten_makes_every_number_readable():
    learner = Tokenizer(["<end>"])
    learner.learn("x 10 (-)")
    assert learner.split("10 259") == ["10", "259"]
    learner.learn("11")
    tokenizer, rng = Tokenizer(learner.vocabulary), random.Random(0)
    assert tokenizer.split("10 259 -12") == ["10", "2", "##5", "##9", "-", "##1", "##2"]
    for _ in range(300):
        first, second = (rng.randrange(10 ** rng.randint(1, 30)) for _ in range(2))
        text = f"x {first} (-{second}) 0{first}"
        assert tokenizer.decode(tokenizer.encode(text)) == text


def test_a_vocabulary_without_the_digits_refuses_a_number_and_does_not_misread_it():
    with pytest.raises(InputError, match="no token for '259'. Its numbers go from 0 to 200"):
        Tokenizer(VOCABULARY).encode("259")
    with pytest.raises(InputError, match="no token for '259'. It reads only 3 of the numbers from 2 to 944"):
        Tokenizer(["<end>", "2", "5", "944"]).encode("259")
