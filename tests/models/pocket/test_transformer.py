"""The plain transformer. test_sampler.py holds the tuned loop to it."""

import numpy as np
import pytest

from totlab.models.pocket.transformer import rotate, softmax


def test_a_token_cannot_see_those_after_it(pocket):
    one = pocket.network.logits([1, 2, 3, 4])
    other = pocket.network.logits([1, 2, 5, 4])
    np.testing.assert_allclose(one[:2], other[:2])
    assert not np.allclose(one[3], other[3])


def test_after_rotation_a_dot_product_depends_only_on_distance():
    turned = rotate(np.ones((6, 8)))
    assert turned[0] @ turned[2] == pytest.approx(turned[3] @ turned[5])
    assert turned[0] @ turned[2] != pytest.approx(turned[0] @ turned[3])


def test_at_temperature_0_the_highest_score_gets_everything():
    assert softmax(np.array([1.0, 3.0, 2.0]), temperature=0).tolist() == [0, 1, 0]
