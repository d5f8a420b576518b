from totlab.parsing import lines


def test_lines():
    assert lines("<think>a\n</think> b \r\n\n c") == ["b", "c"]
    assert lines(" \n") == [""]
