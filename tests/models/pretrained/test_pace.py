import random

from totlab.models.pretrained.pace import Step, shares_done, with_progress


def steps_of(batches):
    for lengths in batches:
        for length in range(1, max(lengths) + 1):
            ended = dict.fromkeys(range(lengths.count(length)))
            yield Step(ended, sum(other > length for other in lengths), length)


def test_after_one_batch_the_share_shown_is_near_the_share_of_tokens_written():
    rng = random.Random(0)
    batches = [[rng.randint(40, 200) for _ in range(30)] for _ in range(5)]
    total = sum(map(sum, batches))
    written = 0
    for step, share in shares_done(steps_of(batches), replies=150, most=512):
        written += len(step.ended) + step.going_on
        if written >= sum(batches[0]):
            assert abs(share - written / total) < 0.15
    assert share == 1


def test_the_bar_passes_every_step_on():
    batches = [[1, 5, 9], [2, 2]]
    assert list(with_progress(steps_of(batches), replies=5, most=9)) == list(steps_of(batches))
