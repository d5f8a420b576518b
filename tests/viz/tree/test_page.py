import json

import pytest

from totlab import InputError, Node
from totlab.viz import draw, live, replay, save_page
from totlab.viz.tree.page import page_of_output


def test_a_saved_output_holds_its_tree_but_not_the_script(lost):
    for _, metadata in (draw(*lost)._repr_mimebundle_(), replay(*lost)._repr_mimebundle_()):
        assert len(json.dumps(metadata)) < 3000
        assert "10 - 10 = 0 (left: 0 24)" in page_of_output({"metadata": metadata})
    assert page_of_output({"metadata": live(str, object="no tree")._repr_mimebundle_()[1]}) is None


@pytest.mark.parametrize("name, cause", [("tree.png", "ends in .html"), ("no/tree.html", "Cannot write")])
def test_a_page_that_cannot_be_written_says_why(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        save_page(tmp_path / name, Node("r"))
    assert not list(tmp_path.iterdir())
