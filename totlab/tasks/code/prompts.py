"""Asking for a program or a repair, and finding the program in the reply."""

import re

from ...models import begun
from ...thinking import visible
from .problems import Problem
from .testing import failures

FENCE = "```python\n"
BRIEF = "Reply with the code only, with no docstring or comments."
# What may follow a program, and is not worth its tokens. None of these comes before one, as a fence alone may.
STOPS = ["\n```\n\n", "\nprint(", "\nassert ", "\n# Example", "\n# Test", "\nif __name__"]


def request(problem: Problem) -> str:
    call, expected = problem.tests[0]
    return f"{problem.prompt} For example, {call} should return {expected}."


def io_prompt(problem: Problem) -> str:
    return begun(f"{request(problem)}\n{BRIEF}", FENCE)


def step_prompt(problem: Problem) -> str:
    """A prompt for a repair, which shows the first visible test that fails. If there is none, one for a new program."""
    failed = failures(problem.source, problem.tests) if problem.source else []
    if not failed:
        return io_prompt(problem)
    parts = [
        request(problem),
        "Here is a wrong solution. Do not copy it.",
        f"{FENCE}{problem.source}\n```",
        f"It is wrong because {failed[0]}.\nWrite a different function that is right. {BRIEF}",
    ]
    return begun("\n\n".join(parts), FENCE)


def program_in(reply: str) -> str:
    """The first part of a reply that defines something. The opening fence may be in the prompt, or in the reply."""
    parts = re.split(r"(?m)^[ \t]{0,3}```.*$", visible(reply))
    definitions = [part for part in parts if re.search(r"(?m)^(?:def \w+ ?\(|class \w+[(:]|\w+ = lambda\b)", part)]
    programs = definitions or [part for part in parts if part.strip()] or [""]
    return programs[0].rstrip().lstrip("\r\n")
