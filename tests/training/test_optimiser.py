import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")
from totlab.training.optimiser import orthogonalize  # noqa: E402


@pytest.mark.parametrize("shape", [(3, 5), (5, 3)])
def test_a_faint_direction_is_stretched_about_as_much_as_a_strong_one(shape):
    matrix = torch.zeros(shape)
    matrix[:3, :3] = torch.diag(torch.tensor([50.0, 5.0, -1.0]))
    result = orthogonalize(matrix)
    assert torch.equal(result.sign(), matrix.sign())
    assert all(0.6 < stretch < 1.3 for stretch in torch.linalg.svdvals(result))
