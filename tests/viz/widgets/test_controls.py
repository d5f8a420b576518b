from functools import partial

from totlab.methods import bfs, dfs
from totlab.viz import explore


def test_the_explorer_offers_both_searches_each_with_its_own_sliders(pocket):
    explorer = explore([bfs, dfs], pocket)
    assert [name for name, control in explorer.controls.items() if control.disabled] == ["threshold", "budget"]
    explorer.controls["search"].value = "dfs"
    explorer.controls["budget"].value = 2
    assert [name for name, control in explorer.controls.items() if control.disabled] == ["breadth"]
    assert not explorer.error and sum(node.value is not None for node in explorer.scene.root.walk()) == 2


def test_each_slider_starts_at_the_searchs_own_default(pocket):
    assert explore(partial(bfs, breadth=2), pocket).settings["breadth"] == 2
    settings = explore(partial(dfs, threshold=0, budget=150), pocket).settings
    assert (settings["threshold"], settings["budget"]) == (0, 150)
