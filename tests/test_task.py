from functools import partial
from types import SimpleNamespace

import pytest
from helpers import Scripted, move_to_both_ends
from toys import Climb, Count, height, steps

from totlab import InputError, Node, Task, compare, methods
from totlab.methods import best_of_k, bfs, no_model, rollout
from totlab.tasks import game24
from totlab.viz import explore


@pytest.mark.parametrize(
    "method, name",
    [
        (best_of_k, "cot_prompt"),
        (partial(best_of_k, method=rollout), "solved"),
        (rollout, "DEPTH"),
        (rollout, "step_prompt"),
        (no_model, "moves"),
        (no_model, "nearness"),
        (lambda model, root: methods.probability(model, [root]), "value_prompt"),
    ],
)
def test_a_name_that_the_task_lacks_is_named(method, name):
    lacking = type("Lacking", (), {key: part for key, part in vars(Count).items() if key != name and key[0] != "_"})
    model = Scripted(lambda *_: "1")
    model.probability = lambda prompts, word: [0.5] * len(prompts)
    with pytest.raises(InputError, match=f"The task Lacking has no {name}, which"):
        method(model, lacking().start(0))


def test_the_smallest_task_needs_no_prompts(pocket):
    results = compare({"bfs": lambda _, root: bfs(root, steps, height, 3)}, pocket, ["a", "ab"], Climb())
    assert [str(trial) for trial in results["bfs"].trials] == ["solved: 7", "not solved: 8 (wrong)"]
    explorer = explore(bfs, pocket, "a", task=Climb(), generate=steps, evaluate=height)
    assert explorer.controls["evaluator"].options == ("your own", "random")
    assert explorer.overlay.layout.display == "none"
    assert move_to_both_ends(explorer)[0] >= {"puzzle", "evaluator", "breadth"}
    with pytest.raises(InputError, match="generate="):
        explore(bfs, pocket, "a", task=Climb())


@pytest.mark.parametrize(
    "method, name, who",
    [
        (methods.io, "io_prompt", "io"),
        (methods.cot, "cot_prompt", "cot"),
        (methods.cot_sc, "cot_prompt", "cot_sc"),
        (methods.stream, "stream_prompt", "stream"),
        (methods.tot, "DEPTH", "tot"),
        (methods.tot, "propose_prompt", "propose"),
        (methods.tot, "value_prompt", "value"),
        (methods.tot, "advance", "node.grow"),
        (partial(methods.tot, generator="sample"), "step_prompt", "sample"),
        (partial(methods.tot, evaluator="vote"), "vote_prompt", "vote"),
        (partial(methods.tot, evaluator="vote"), "MAX_CHOICES", "vote"),
        (partial(methods.tot, evaluator="oracle"), "alive", "oracle"),
        (methods.io, "start", "an experiment"),
        (methods.io, "solved", "checking a result"),
        (methods.io, "answer", "checking a result"),
        (lambda model, root: root.task.show(root.state), "show", "<lambda>"),
    ],
)
def test_what_a_task_lacks_is_named_with_who_needs_it(pocket, method, name, who):
    assert name in {*vars(Task), *Task.__annotations__}
    task = SimpleNamespace(**vars(game24) | {"start": lambda puzzle: Node(puzzle, task)})
    delattr(task, name)
    with pytest.raises(InputError, match=f"The task totlab.tasks.game24 has no {name}.*, which {who} needs"):
        compare({"method": method}, pocket, [(4, 5, 6, 10)], task)


def test_other_mistakes_in_a_task_are_not_disguised(pocket):
    with pytest.raises(InputError, match="io needs a task with io_prompt"):
        methods.io(pocket, Node(1))
    with pytest.raises(InputError, match="start of the task .* returned 1. It should return a root"):
        compare({"io": methods.io}, pocket, ["a"], SimpleNamespace(start=len))
    with pytest.raises(AttributeError, match="'int' object has no attribute 'upper'"):
        methods.io(pocket, Node(1, SimpleNamespace(io_prompt=lambda state: state.upper())))
