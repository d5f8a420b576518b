import pytest

from totlab import load_model


@pytest.fixture(scope="module")
def model():
    return load_model("pocket-crosswords")
