"""Checks for sheet 08, models and cost."""

from random import Random
from typing import Any

from ..errors import InputError
from ..models import Price
from .scripts import Call, ScriptedModel, ScriptedTree, siblings, some_size, some_values
from .trials import AGAIN, ALIKE, TIED, Case, Function, Inputs, Trial, examine, like
from .values import ranking


def check_bill(bill: Function) -> None:
    def reference(prompt_tokens: int, reply_tokens: int, n: int, price: Price, honours_n: bool) -> float:
        return price.of(prompt_tokens if honours_n else n * prompt_tokens, n * reply_tokens)

    def draw(rng: Random) -> Inputs:
        price = Price(*rng.choices([0, 0.075, 0.15, 1, 2.5, 60], k=2))
        return rng.randint(0, 2000), rng.randint(0, 500), rng.choice([1, 2, 3, 5, 20, 100]), price, rng.random() < 0.5

    price = Price(2, 10)
    chosen = [
        Case((1_000_000, 0, 1, price, True), "Tokens that the model reads cost `price.prompt` for 1,000,000."),
        Case((0, 1_000_000, 1, price, True), "Tokens that the model writes cost `price.completion` for a million."),
        Case((0, 1_000_000, 3, price, True), "Every sample's reply is paid for, once."),
        Case((1_000_000, 0, 3, price, True), "A server that supports n reads the prompt once."),
        Case((1_000_000, 0, 3, price, False), "A server that ignores n reads the prompt again for each sample."),
        Case((0, 1_000_000, 3, price, False), "The replies cost the same on both kinds of server."),
        Case((7, 3, 1, price, True), "Add the cost of reading to the cost of writing, and do not round."),
    ]
    examine(bill, like(reference), chosen, draw)


def words_in(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def samples_of(prompt: str) -> list[str]:
    return ["x y z", "x", "x", "x  y"] if len(prompt) <= 3 else ["y", "y z", "x y z", ""]


def short_reply(prompt: str, sample: int) -> str:
    return samples_of(prompt)[sample % 4]


def real_cost(prompts: list[str], settings: dict[str, Any]) -> int:
    return sum(words_in([prompt, *samples_of(prompt)[: settings.get("n", 1)]]) for prompt in prompts)


def worst_case(prompts: list[str], settings: dict[str, Any]) -> int:
    return words_in(prompts) + len(prompts) * settings.get("n", 1) * settings.get("max_tokens", 60)


def check_capped(capped: Function) -> None:
    def test(trial: Trial, cap: int, calls: list[tuple[list[str], dict[str, Any]]]) -> None:
        samples = {prompt: samples_of(prompt) for prompts, _ in calls for prompt in prompts}
        trial.given = f"{cap=}, and the calls {calls}. The model's first four samples would be {samples}"
        model = ScriptedModel(short_reply)
        spent = 0
        trial.unwrap(model, cap)
        for number, (prompts, settings) in enumerate(calls, 1):
            model.calls.clear()
            try:
                got = trial.call(prompts, 2) if trial.case is by_place else trial.call(prompts, **settings)
            except InputError:
                got = None
            fits = spent + worst_case(prompts, settings) <= cap
            trial.expect("sent" if fits else "refused", "refused" if got is None else "sent", what=f"call {number}")
            if not fits:
                trial.expect([], model.calls, "Refuse before the model is called, not after.", what="calls sent")
                continue
            others = {"max_tokens": 60} | settings
            wanted = Call(prompts, others.pop("n", 1), others)
            trial.expect(
                [wanted] if prompts else [],
                model.calls,
                "Call the model once, and pass n, max_tokens and all other settings on. Their defaults are 1 and 60.",
                what="calls sent",
            )
            rows = [samples[prompt][: wanted.n] for prompt in prompts]
            trial.expect(rows, got, "Return the model's replies as they are.")
            spent += real_cost(prompts, settings)
            if trial.case is apart:
                capped(ScriptedModel(short_reply), 99)(["another model"], max_tokens=10)

    def draw(rng: Random) -> Inputs:
        calls: list[tuple[list[str], dict[str, Any]]] = []
        for _ in range(rng.randint(2, 5)):
            prompts = rng.choices(["", "a", "a b", "a\nb  c", "one two three four"], k=rng.choice([0, 1, 1, 2, 2, 4]))
            sizes = [("n", rng.randint(1, 4)), ("max_tokens", rng.choice([3, 4, 5, 100]))]
            others = rng.sample([("temperature", 0), ("seed", 0), ("stop", "\n")], rng.randint(0, 2))
            calls.append((prompts, dict([size for size in sizes if rng.random() < 0.85] + others)))
        *earlier, tight, _ = calls
        spent = sum(real_cost(prompts, settings) for prompts, settings in earlier)
        return max(0, spent + worst_case(*tight) - rng.randint(0, 1)), calls  # it only just fits, or only just fails

    three = {"max_tokens": 3}
    ten = {"max_tokens": 10}
    by_place = Case((200, [(["a"], {"n": 2})]), "Here n was given by position, as in f(prompts, 2).")
    defaults = "When they are not given, n is 1 and max_tokens is 60."
    apart = Case(
        (17, [(["a b"], ten), (["a b"], ten), (["a"], {"max_tokens": 7})]),
        "Another capped model was used between these calls. Each needs its own total: use `nonlocal`, not `global`.",
    )
    chosen = [
        Case((99, [(["a b"], ten | {"seed": 7})]), "A call that is far below the cap may go."),
        Case((12, [(["a b"], ten)]), "Count a token for each word. A call that could just reach the cap may go."),
        Case((11, [(["a b"], ten)]), "The worst case is the prompt's words and a reply of the full max_tokens."),
        Case((22, [(["a b"], ten | {"n": 2})]), "A prompt is counted once, however many samples it has."),
        Case((21, [(["a b"], ten | {"n": 2})]), "Each of the n samples may be max_tokens long."),
        Case((21, [(["a", "b"], ten)]), "Every prompt in the list counts, and has replies of its own."),
        Case((62, [(["a b"], {})]), defaults),
        Case((61, [(["a b"], {})]), defaults),
        Case((16, [(["a b"], ten)] * 2), "Remember what earlier calls spent, on prompts and on replies."),
        Case((17, [(["a b"], ten)] * 2), "After a call, charge for the words that it really used, not its worst case."),
        Case((15, [(["a"], three | {"n": 2}), (["a"], ten)]), "Charge for every reply, not only the first."),
        Case(
            (16, [(["a"], three | {"n": 2}), (["a"], ten)]),
            "Charge for a prompt once, and for each reply's own length.",
        ),
        Case((18, [(["a", "b"], three), (["a"], ten)]), "Charge for the replies to every prompt, not only the first."),
        Case((12, [(["a b c"], ten), (["a"], ten)]), "A call that is refused costs nothing, and later calls may go."),
        Case((18, [(["a"], three)] * 2 + [(["a"], ten)]), "Add up what all the earlier calls spent."),
        Case((0, [(["a"], ten)]), "A cap of 0 is a cap too."),
        Case((12, [(["a\nb  c"], ten)]), "Count words with `split()`, which splits at any white space."),
        Case((13, [(["a  b "], {"max_tokens": 11})]), "Count words with `split()`, which gives no empty ones."),
        Case((21, [(["a", "a"], ten)]), "A prompt that is in the list twice is sent twice, and counts twice."),
        by_place,
        apart,
    ]
    examine(capped, test, chosen, draw)


def check_cascade(cascade: Function) -> None:
    def test(trial: Trial, rough: list[float], fine: list[float], keep: int, alike: bool = False) -> None:
        trial.given = f"nodes to which `cheap` gives {rough} and `dear` gives {fine}, {keep=}"
        cheap = ScriptedTree(siblings(rough), alike=alike)
        dear = ScriptedTree(siblings(fine))
        trial.unwrap(cheap.evaluate, dear.evaluate, keep)
        for hint in ("", AGAIN):
            dear.judged.clear()
            got = trial.call(cheap.generate([cheap.root]))
            asked = [name for call in dear.judged for name in call]
            short_list = ranking(cheap.values, asked)[:keep]
            trial.expect([dear.values[name] if name in short_list else 0 for name in dear.values], got, hint)
            trial.expect(
                [sorted(short_list)] if rough else [],
                [sorted(call) for call in dear.judged],
                "Ask the expensive evaluator once, and about the short list only.",
                what="calls to `dear`",
            )
            trial.given += "; then a call with one node, and one in which `cheap` gives those values in reverse"
            trial.call(cheap.generate([cheap.root])[:1])
            cheap.values = siblings(rough[::-1])

    def draw(rng: Random) -> Inputs:
        size = some_size(rng)
        return some_values(rng, size), some_values(rng, size), some_size(rng)

    chosen = [
        Case(([0.3], [0.7], 1), "A node on the short list gets the expensive evaluator's value."),
        Case(([0.9, 0.1], [0.7, 0.8], 1), "The short list has the highest cheap values. Any other node gets 0."),
        Case(([0.1, 0.9], [0.7, 0.8], 1), "Return the values in the order of the nodes, not of the ranking."),
        Case(([0.5, 0.1, 0.9], [0.7, 0.8, 0.6], 2), "Keep track of which node each expensive value belongs to."),
        Case(([0.2, 0.1], [0.7, 0.8], 5), "With fewer nodes than `keep`, they are all on the short list.", edge=True),
        Case(([0.5, 0.5], [0.7, 0.8], 2), TIED),
        Case(([0.5, 0.5], [0.7, 0.8], 1), "The short list has only `keep` nodes, even when more of them tie."),
        Case(([0.0], [0.7], 1), "A node can be on the short list with a cheap value of 0."),
        Case(([0.9], [0.0], 1), "An expensive value of 0 is a value. It replaces the cheap one."),
        Case(([0.1, 0.9], [0.7, 0.8], 1, True), ALIKE),
        Case(([], [], 2), "A search can pass an empty level. Then there are no values.", edge=True),
    ]
    examine(cascade, test, chosen, draw)
