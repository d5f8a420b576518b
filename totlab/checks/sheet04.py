"""Checks for sheet 04, thoughts."""

from random import Random

from ..parsing import parse_verdict
from ..tasks import game24
from ..tree import Node
from .scripts import VALUES, ScriptedModel, some_flags, some_size, some_values
from .trials import Case, Function, Inputs, Trial, examine, like


def check_precision_recall(precision_recall: Function) -> None:
    def reference(values: list[float], alive: list[bool], threshold: float) -> tuple[float, float]:
        kept = [truth for value, truth in zip(values, alive) if value >= threshold]
        precision = sum(kept) / len(kept) if kept else 1
        recall = sum(kept) / sum(alive) if any(alive) else 1
        return precision, recall

    def draw(rng: Random) -> Inputs:
        size = some_size(rng)
        return some_values(rng, size), some_flags(rng, size), rng.choice(VALUES)

    chosen = [
        Case(([0.9], [True], 0.5), "Return a pair of shares, from 0 to 1."),
        Case(
            ([0.9, 0.8], [True, False], 0.5),
            "Precision comes first, and then recall. Both count the kept, alive states.",
        ),
        Case(([0.9, 0.1], [True, True], 0.5), "Precision is a share of the kept states, and recall of the alive ones."),
        Case(
            ([0.9, 0.1], [True, False], 0.5),
            "Recall is the share of the alive states that are kept, and not the share of all the states.",
        ),
        Case(([0.5], [True], 0.5), "A value equal to the threshold is kept.", edge=True),
        Case(
            ([0.6], [True], 0.7),
            "Nothing reaches this threshold. With nothing kept, the precision is 1.",
            edge=True,
            signs=[((1, 1), "A state is alive and was not kept, so the recall is 0. Treat the two shares separately.")],
        ),
        Case(
            ([0.9], [False], 0.5),
            "With nothing alive, the recall is 1.",
            edge=True,
            signs=[((1, 1), "A dead state was kept, so the precision is 0. Treat the two shares separately.")],
        ),
        Case(([0.9, 0.1], [False, True], 0.5), "With no state both kept and alive, both shares are 0.", edge=True),
        Case(([0.9, 0.9], [True, False], 0.5), "Two states with the same value are still two states."),
        Case(([], [], 0.5), "With no states, both are shares of nothing, which count as 1.", edge=True),
    ]
    examine(precision_recall, like(reference), chosen, draw)


def check_pair_accuracy(pair_accuracy: Function) -> None:
    def reference(values: list[float], alive: list[bool]) -> float:
        live = [value for value, truth in zip(values, alive) if truth]
        dead = [value for value, truth in zip(values, alive) if not truth]
        wins = sum(a > b for a in live for b in dead)
        ties = sum(a == b for a in live for b in dead)
        return (wins + ties / 2) / (len(live) * len(dead))

    def draw(rng: Random) -> Inputs:
        alive = [True, False, *some_flags(rng, some_size(rng, 0))]
        rng.shuffle(alive)
        return some_values(rng, len(alive)), alive

    chosen = [
        Case(([0.9, 0.1], [True, False]), "A pair is in the right order when the alive state has the higher value."),
        Case(([0.2, 0.1], [True, False]), "Only the order counts. There is no threshold."),
        Case(([0.1, 0.9], [True, False]), "A pair in the wrong order earns 0, so the result can be below 0.5."),
        Case(([0.1, 0.9], [False, True]), "The alive state may come before the dead one in the list, or after it."),
        Case(([0.5, 0.5], [True, False]), "A tie is as good as the toss of a coin, and earns a half."),
        Case(
            ([1.0, 0.4, 0.5], [True, True, False]), "Compare every alive state with every dead one, and not two means."
        ),
        Case(([0.9, 0.8, 0.1, 0.2, 0.3], [True, True, False, False, False]), "Divide by the number of such pairs."),
        Case(([0.9, 0.9, 0.1, 0.5], [True, True, True, False]), "Two states with the same value are still two states."),
    ]
    examine(pair_accuracy, like(reference), chosen, draw)


def check_second_opinion(second_opinion: Function) -> None:
    """A script has a letter for each of a node's two replies, and then its five. Equal scripts share a state."""
    words = {
        "s": "Sure.",
        "i": "impossible",
        "l": "likely",
        "?": "Hmm.",
        "S": "Not impossible. Verdict: sure",
        "I": "I was not sure. Verdict: impossible",
        "L": "Maybe",
        "!": "I am not sure.",
        "-": "",
    }

    def test(trial: Trial, scripts: list[str]) -> None:
        nodes = [Node((scripts.index(script) + 1, 13), game24) for script in scripts]
        prompts = [game24.value_prompt(node.state) for node in nodes]
        replies = {}
        for prompt, script in zip(prompts, scripts):
            replies[prompt] = [[words[letter] for letter in part] for part in script.split()]
        trial.given = f"{len(nodes)} nodes, whose 2 and 5 replies would be {[replies[prompt] for prompt in prompts]}"

        def reply(prompt: str, sample: int) -> str:
            trial.require(prompt in replies, "a value prompt", prompt, "Send `game24.value_prompt(node.state)`.")
            trial.require(sample < 5, "at most 5 samples", sample + 1, "Ask for 2 verdicts, and then for 5.")
            first, second = replies[prompt]
            return first[sample] if model.calls[-1].n <= 2 else second[sample]

        values = []
        disputed = []
        for prompt in prompts:
            first, second = replies[prompt]
            verdicts = [parse_verdict(text) for text in first]
            if verdicts[0] is None or verdicts[0] != verdicts[1]:
                verdicts = [verdict for verdict in map(parse_verdict, second) if verdict]
                disputed.append(prompt)
            values.append(verdicts.count("sure") / len(verdicts) if verdicts else 0.5)

        model = ScriptedModel(reply)
        trial.expect(values, trial.call(model, nodes))
        wanted = [(set(asked), n) for asked, n in [(prompts, 2), (disputed, 5)] if asked]
        trial.expect(
            [n for _, n in wanted],
            [call.n for call in model.calls],
            "Make one call with n=2 for all the nodes, and one with n=5 for the disputed, not one for each node.",
            what="n in each call",
        )
        sizes = [len(call.prompts) for call in model.calls]
        right = wanted == [(set(call.prompts), call.n) for call in model.calls]
        trial.require(right, f"a second call of {len(disputed)} prompts", sizes, "Ask again about the disputed only.")

    def draw(rng: Random) -> Inputs:
        rows = ["".join(rng.choices("sSsSiIiIlL?!-", k=7)) for _ in range(6)]
        return ([f"{row[:2]} {row[2:]}" for row in rng.choices(rows, k=rng.randint(1, 8))],)

    chosen = [
        Case((["ss ssiii"],), "Read each reply with `parse_verdict`. Two verdicts that agree are final."),
        Case((["ii iisss"],), "Two verdicts that agree are final, and the value is the share that are sure."),
        Case((["si sisss"],), "Where they differ, ask for five, and take the share of those five alone that are sure."),
        Case(
            (["ss sssss", "is isiii", "ii iiiii", "si sisis"],),
            "Give each value to its own node, in the order of the nodes.",
        ),
        Case((["sl slsli"],), 'Unlike `value`, count only "sure": a "likely" is readable, and earns nothing.'),
        Case((["ll llsss"],), 'Two replies of "likely" agree, so the node is not disputed.'),
        Case((["il ilsss"],), '"Likely" and "impossible" are different verdicts, so the node is disputed.'),
        Case((["s? s?ssi"],), "An unreadable reply is a reason to ask again, and is left out of the share.", edge=True),
        Case((["?? ??iii"],), "Two unreadable replies do not agree: the node is disputed.", edge=True),
        Case((["?? ?????"],), "With no verdict at all, the value is 0.5.", edge=True),
        Case((["S! SSIII"],), "Read each reply with `parse_verdict`. A reply can mention a word and mean another."),
        Case((["sS iiiii"],), "Compare the verdicts, and not the replies. One verdict has many wordings."),
        Case((["si lllll"],), "The five new verdicts replace the first two. Use all five, and only those."),
        Case((["s? ?????"],), "The five replace the first two even if none can be read.", edge=True),
        Case((["si sisss", "si sisss"],), "Two nodes may have the same state. Each needs its value."),
        Case(([],), "A search can pass an empty level. Then there are no values.", edge=True),
    ]
    examine(second_opinion, test, chosen, draw, count=150)
