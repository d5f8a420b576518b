"""Markdown, LaTeX and typographic signs, turned into plain arithmetic."""

from ...parsing.latex import rewrite, without_latex
from ...parsing.numbers import with_long_fractions

SIGNS = str.maketrans(
    "\u2212\u2013\u2014\u00d7\u2715\u2716\u00b7\u22c5\u2217\u00f7\u2215\u2044\u2248[]{}\uff08\uff09\uff1d\uff0b\uff0d\uff1a",
    "---******///=()()()=+-:",
    "$`~\u200b\ufe0f",
)
REWRITES = [
    (r"\s+", " "),
    (r"(?<=[\d)])(?:\*\*| \*\* )(?=[\d(])", " ^ "),  # a power; any other ** is markdown
    (r"\*\*|__", ""),
    (r"(?<![\w)*])(?<![\d)] )\*([\d(].{0,200}?[\d)])\*(?! ?[\d(])", r"\1"),  # italics
    (r"(?<=[\d)]) ?[xX] ?(?=[\d(])", " * "),
    (r"(?<=[\d)]) ?- ?(?=[A-Za-z]{2,20}[ ,.!])", "; "),  # a dash before a remark
    (r"(?i)^ ?(?:[-*\u2022] |step \d+[:.)] ?|\d+[.)] )", ""),  # a bullet or a number in a list
]


def as_arithmetic(line: str) -> str:
    """A line as it would be typed with digits, + - * / and round brackets."""
    line = with_long_fractions(without_latex(line))
    return rewrite(line.translate(SIGNS), REWRITES).strip()
