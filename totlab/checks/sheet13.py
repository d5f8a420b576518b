"""Checks for sheet 13, search in one reply. In the cases, a letter is a step and < is "back"."""

from random import Random

from .scripts import some_size
from .trials import Case, Function, Inputs, examine, like


def written(letters: str) -> list[str]:
    return ["back" if letter == "<" else letter for letter in letters]


def some_search(rng: Random, past_the_root: bool = True) -> list[str]:
    steps = rng.choice(
        [["a", "b"], ["a", "b", "c"], ["1", "2", "12"], ["4*6", "4 * 6", "backtrack", "Answer: back to 4 * 6"]]
    )
    search: list[str] = []
    share = rng.choice([0.25, 0.45, 0.45, 0.6])
    for _ in range(2 * some_size(rng) - rng.randint(0, 1)):
        back = rng.random() < share and (past_the_root or standing(search))
        search.append("back" if back else rng.choice(steps))
    return search


def standing(search: list[str]) -> list[str]:
    path: list[str] = []
    for line in search:
        path = path[:-1] if line == "back" else [*path, line]
    return path


def check_surviving(surviving: Function) -> None:
    chosen = [
        Case((written("ab"),), "With no back, every step survives, in its order."),
        Case((written("ab<"),), "A back takes the last step with it, and is no step itself."),
        Case((written("abc<<d"),), "Two backs in a row take back two steps."),
        Case((written("aba<"),), "Take back the last step, not the first that looks like it."),
        Case((written("aa"),), "The same line can stand twice."),
        Case((written("<a"),), "A back with nothing to take back does nothing.", edge=True),
        Case((["a", "Answer: back to 4 * 6"],), 'Only a line that equals "back" goes back. An answer is a step.'),
        Case(([],), "An empty search leaves nothing.", edge=True),
    ]
    examine(surviving, like(standing), chosen, lambda rng: (some_search(rng),))


def check_retries(retries: Function) -> None:
    def reference(search: list[str]) -> int:
        tried = [tuple(standing(search[: i + 1])) for i, line in enumerate(search) if line != "back"]
        return len(tried) - len(set(tried))

    chosen = [
        Case((written("a"),), "The first try of a step is no retry."),
        Case((written("a<a"),), "The second try of a step from the same place is one retry."),
        Case((written("a<b<c"),), "A back is no step, so it is never a retry. Nor is a new step from an old place."),
        Case((written("aa"),), "The same line in another place is no retry."),
        Case((written("ac<<bc"),), "A place is all the steps that stand above, and not only how many there are."),
        Case((written("acd<<<bcd"),), "A place is all the steps that stand above, and not only the last of them."),
        Case((written("ab<<ba"),), "The order of the steps above is part of a place."),
        Case((written("abc<<<bac"),), "The order of the steps above is part of a place."),
        Case((written("a<b<a<a"),), "Count every try after the first, however long ago that was."),
        Case((written("ab<<ab"),), "A retry stands like any step. Remember what was tried below it the first time."),
        Case((written("<a<<a"),), "A back with nothing to take back does nothing.", edge=True),
        Case((["1", "2", "back", "back", "12"],), "Keep the steps of a place apart, in a tuple, not joined as text."),
        Case(([],), "An empty search has no retries.", edge=True),
    ]
    examine(retries, like(reference), chosen, lambda rng: (some_search(rng),))


def check_trim(trim: Function) -> None:
    def reference(search: list[str], most: int) -> list[str]:
        starts: list[int] = []
        left_out: set[int] = set()
        for place, line in enumerate(search):
            if line != "back":
                starts.append(place)
            else:
                detour = range(starts.pop(), place + 1)
                if len(detour) > most:
                    left_out.update(detour)
        return [line for place, line in enumerate(search) if place not in left_out]

    def draw(rng: Random) -> Inputs:
        return some_search(rng, past_the_root=False), some_size(rng, 0)

    chosen = [
        Case((written("ab"), 0), "A step that is never taken back is no detour."),
        Case((written("a<b"), 1), "A detour includes its step and its back, so the shortest has two lines."),
        Case((written("a<b"), 2), "A detour of exactly `most` lines stays, with its back."),
        Case((written("ab<<c"), 2), "A long detour goes whole, with the short ones inside it."),
        Case((written("a<bc<<d"), 2), "Judge each detour on its own."),
        Case((written("abc<<d"), 2), "A detour can begin below a step that stands."),
        Case((written("abc<<<d"), 3), "Measure a detour as it was written, before anything inside it is left out."),
        Case((written("ab<c<<d"), 4), "A detour's length is all its lines, and not how deep it goes."),
        Case((written("ab<<ab"), 2), "Leave lines out by their place: the same line may come again."),
        Case((written("a<ab<<"), 2), "Note where each step stands as you go. `index` finds only the first like it."),
        Case((written("a<b<"), 0), "There may be several long detours, and the search may end with one.", edge=True),
        Case(([], 2), "An empty search stays empty.", edge=True),
    ]
    examine(trim, like(reference), chosen, draw)
