"""Checks for sheet 07, creative writing."""

from itertools import permutations
from random import Random

from ..tasks import writing
from .scripts import ScriptedModel, some_size
from .trials import Case, Function, Inputs, Trial, examine, like
from .values import as_builtin, is_row


def check_mend(mend: Function) -> None:
    def reference(paragraphs: list[str], endings: list[str]) -> list[str]:
        mended = []
        for paragraph, ending in zip(paragraphs, endings):
            mended.append(paragraph if writing.endings_kept([ending], paragraph) else f"{paragraph} {ending}")
        return mended + endings[len(paragraphs) :]

    def draw(rng: Random) -> Inputs:
        sentences = rng.sample(["It rained.", "Go home!", "Who knew?", "We ran.", "Bye.", "The end."], 3)
        spellings = [
            *sentences,
            *sentences,
            sentences[0].upper(),
            f'"{sentences[1]}"',
            sentences[2][:-1],
            "So,  well...",
        ]
        paragraphs = [" ".join(rng.choices(spellings, k=rng.randint(1, 3))) for _ in range(rng.randint(0, 7))]
        return paragraphs, rng.choices(sentences, k=rng.randint(0, 6))

    chosen = [
        Case((["Hi."], ["Bye."]), "Add the ending to the paragraph, after one space."),
        Case((["Hi. Bye."], ["Bye."]), "Leave a paragraph alone if it ends as it should."),
        Case((["Hi. “BYE!”"], ["Bye."]), "Case and punctuation do not matter: use `writing.endings_kept`."),
        Case((["Bye. Hi."], ["Bye."]), "The sentence must be at the end, not just somewhere."),
        Case((["Goodbye."], ["Bye."]), "The end of a word is not a sentence: use `writing.endings_kept`."),
        Case((["Two.", "One."], ["One.", "Two."]), "Each paragraph must end with its own sentence, not with any."),
        Case(
            (["Hi."], ["One.", "Two."]), "An ending with no paragraph becomes one by itself, with no space.", edge=True
        ),
        Case(([], ["One.", "Two."]), "With no paragraphs, every ending is one by itself.", edge=True),
        Case((["One.", "Extra."], ["One."]), "Paragraphs beyond the last ending are dropped.", edge=True),
        Case((["Hi.", "Hi.", "Oh."], ["One.", "Two.", "Two."]), "Texts may repeat. Pair them by their places."),
    ]
    examine(mend, like(reference), chosen, draw)


def check_rules_first(rules_first: Function) -> None:
    def test(trial: Trial, kept: list[int], votes: list[float]) -> None:
        got = trial.call(kept, votes)
        values = as_builtin(got)
        trial.require(
            is_row(values, float, len(kept)),
            f"{len(kept)} numbers",
            got,
            "Return a list with one value for each passage.",
        )
        for i, j in permutations(range(len(kept)), 2):
            if (kept[i], votes[i]) > (kept[j], votes[j]):
                trial.require(values[i] > values[j], f"a higher value at index {i} than at index {j}", got)
        trial.require(all(0 <= round(x, 9) <= 1 for x in values), "values from 0 to 1", got, "Scale them to fit.")

    def draw(rng: Random) -> Inputs:
        size = some_size(rng)
        shares = [0.0, 0.001, 0.2, 0.201, 0.5, 0.500001, 0.999, 1.0, round(rng.random(), 2)]
        return rng.choices(range(5), k=size), rng.choices(shares, k=size)

    by_values = "Compute each value from that passage's own endings and votes. Its place in the list means nothing."
    chosen = [
        Case(([0, 1], [0.0, 0.0]), "More endings are better, even with no votes at all.", edge=True),
        Case(([1, 0], [0.0, 0.0]), by_values),
        Case(([2, 2], [0.2, 0.4]), "Between equal numbers of endings, the votes decide.", edge=True),
        Case(([2, 2], [0.4, 0.2]), by_values),
        Case(([3, 4], [1.0, 0.0]), "One more ending must beat any vote, even a unanimous one. A tie is not enough."),
        Case(([0, 0], [0.0, 1.0]), "Votes still count when no ending is kept.", edge=True),
        Case(([0, 4, 4], [0.0, 0.9, 1.0]), "Votes still count when all four endings are kept."),
        Case(([2, 2], [0.5, 0.501]), "Even a small difference in the votes counts. Do not round."),
        Case(([0, 0], [0.0, 0.0]), "All the passages may have nothing. Do not divide by the best score.", edge=True),
        Case(([2], [0.5]), "There may be only one passage, which is both the best and the worst.", edge=True),
    ]
    examine(rules_first, test, chosen, draw)


def check_fair_vote(fair_vote: Function) -> None:
    """`choices[k]` lists the choices named on the ballot that starts at node k. There is no choice 0."""

    def test(trial: Trial, plans: str, choices: list[list[int]]) -> None:
        root = writing.start("A. B. C. D.")
        m = len(plans)
        n = len(choices[0]) if choices else 1
        nodes = [root.grow(f"Plan {plan}") for plan in plans]
        ballots = [nodes[k:] + nodes[:k] for k in range(m)]
        prompts = [writing.vote_prompt([node.state for node in ballot]) for ballot in ballots]
        named = dict(zip(prompts, choices))
        trial.given = (
            f"{nodes=}, {n=}. On each ballot the model names these choices (0 is no choice): "
            f"{[named[prompt] for prompt in prompts]}"
        )

        def reply(prompt: str, sample: int) -> str:
            trial.require(
                prompt in named,
                "one of the ballots",
                prompt,
                "A ballot is `writing.vote_prompt` of all the states, starting from one node and wrapping round.",
            )
            choice = named[prompt][sample % n]
            wording = "The best choice is {}" if sample < 2 else "Choice 1 has 2 faults. I vote for {}, by 9 points."
            return wording.format(choice) if choice else "I cannot say."

        model = ScriptedModel(reply)
        got = trial.call(model, nodes, n)
        sizes = [(len(call.prompts), call.n) for call in model.calls]
        trial.expect(
            [(m, n)] if m else [],
            sizes,
            "Send one ballot for each node, all in one call, with the n given.",
            what="(prompts, n) in each call",
        )
        sent = [prompt for call in model.calls for prompt in call.prompts]
        trial.require(
            sorted(sent) == sorted(prompts), "each ballot once", sent, "Each ballot starts from a different node."
        )
        votes = []
        for ballot, prompt in zip(ballots, prompts):
            votes += [ballot[choice - 1] for choice in named[prompt] if 0 < choice <= m]
        trial.expect([votes.count(node) / len(votes) if votes else 0 for node in nodes], got)

    def draw(rng: Random) -> Inputs:
        m = rng.choice([1, 2, 3, 3, 4, 5, 6, 11])
        n = rng.randint(1, 6)
        return "".join(rng.sample("ABCDEFGHIJK", m)), [rng.choices(range(m + 2), k=n) for _ in range(m)]

    by_place = "A vote names a place. Turn it back into the node that stood there on that ballot."
    chosen = [
        Case(
            ("AB", [[2], [2]]),
            "Each ballot gives one vote here. Return each node's share of all the votes.",
            signs=[([0, 1], by_place)],
        ),
        Case(
            ("AB", [[1, 1], [1, 1]]),
            "Count every reply. A vote for the first place is 0, which is not None.",
            edge=True,
        ),
        Case(("AB", [[2], [1]]), by_place),
        Case(("ABC", [[2], [1], [3]]), "On the ballot that starts at node k, place i holds node k + i."),
        Case(("AB", [[2, 0], [1, 0]]), "Leave out the unreadable votes, and divide by the number of readable ones."),
        Case(("AB", [[1, 1], [1, 0]]), "Add up the votes of all the ballots first, and divide once, at the end."),
        Case(("AB", [[0], [0]]), "If no vote is readable, every share is 0. Do not divide by zero.", edge=True),
        Case(("AAB", [[1], [3], [2]]), "Two nodes may hold the same plan. Count votes by node, not by state or text."),
        Case(("AB", [[1, 1, 2], [1, 2, 1]]), "Votes come in many wordings. Read each with `parse_vote`."),
        Case(
            ("AB", [[3], [1]]),
            "A choice that is not on the ballot is unreadable. Tell `parse_vote` how many nodes there are.",
            edge=True,
        ),
        Case(("", []), "A search can pass an empty level. Then there are no shares.", edge=True),
    ]
    examine(fair_vote, test, chosen, draw, count=100)
