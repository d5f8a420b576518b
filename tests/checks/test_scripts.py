"""A scripted tree keeps the history that the library's generators do, so the picture of a failed case is true."""

from totlab.checks.scripts import ScriptedTree, name_in_tree

VALUES = {"ra": 0.9, "rb": 0.1, "raa": 0.5}


def expanded(tree):
    return [name_in_tree(node) for event, node in tree.root.history if event == "expand"]


def test_a_node_that_gives_no_children_is_on_record_as_expanded():
    tree = ScriptedTree(VALUES)
    _, childless = tree.generate([tree.root])
    assert tree.generate([childless]) == []
    assert expanded(tree) == ["r", "rb"]


def test_the_leaves_of_a_finished_tree_were_never_expanded():
    tree = ScriptedTree(VALUES)
    assert list(tree.grow_all()) == ["r", "ra", "rb", "raa"]
    assert expanded(tree) == ["r", "ra"]
