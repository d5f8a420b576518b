"""LaTeX, turned into what one would type without it."""

import re

COMMANDS = [
    (r"\\\\", " ; "),  # the end of a row
    (r"\\[][()]|\\q?quad\b|\\(?:begin|end)\{[a-z*]+\}|&", " "),
    (r"(?<=\d)\\[,;: ](?=\d)", " "),  # a space between digits still parts them
    (r"\{(,)\}|\\([$%])", r"\1\2"),
    (r"\\[,;:! ]|\\(?:left|right|[bB]igg?[lr]?|displaystyle|[lc]?dots)(?![a-z])|\\color\{\w+\}", ""),
    (r"\\(?:times|cdot|ast|\*)", "\u00d7"),
    (r"\\div", "/"),
    (r"\\approx", "="),
    (r"\\(?:to|[rR]ightarrow|implies)\b", "\u2192"),
    (r"\\\{", "("),
    (r"\\\}", ")"),
    (r"(?<=[\d.])\\(?:overline|bar|dot)\{(\d+)\}", r"\1\1\1"),  # digits that repeat
    (r"\\[cdt]?frac ?(\d) ?(\d)", r"\\frac{\1}{\2}"),
    (r"\{([^{}]{1,60})\\over\b([^{}]{1,60})\}", r"\\frac{\1}{\2}"),
    (r"\\textcolor\{\w+\}", r"\\text"),
]
FRACTION = r"\\[cdt]?frac ?\{"
WRAPPER = r"\\(?:boxed|[fm]box|framebox|text[a-z]{0,6}|math[a-z]{2,3}|bm|boldsymbol|underline) ?\{"  # looks only
BRACE = re.compile(rf"(?P<fraction>{FRACTION})|(?P<wrapper>{WRAPPER})|(?P<group>\{{)|(?P<bar>\}} ?\{{)|\}}")
BRACKETS = {"fraction": ("((", "))"), "wrapper": (" ", " "), "group": ("(", ")")}
SIMPLE_FRACTION = (r"(-?)\(\((-?\d+)\)/\((\d+)\)\)", r" \1\2/\3")  # a rule: what \frac{8}{3} became, as 8/3


def without_latex(text: str) -> str:
    return without_braces(rewrite(text, COMMANDS)) if "\\" in text or "{," in text else text


def rewrite(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def without_braces(text: str) -> str:
    r"""Turn \frac{a}{b} into ((a)/(b)) and \boxed{a} into a, however they are nested."""
    closers: list[str] = []  # what each open brace will be closed with

    def replace(brace: re.Match[str]) -> str:
        if brace.lastgroup in BRACKETS:
            opener, closer = BRACKETS[brace.lastgroup]
            closers.append(closer)
            return opener
        if brace.lastgroup == "bar" and closers[-1:] == ["))"]:
            return ")/("
        closer = closers.pop() if closers else " "  # it was opened on an earlier line
        if brace.lastgroup == "bar":
            closers.append(")")
            return closer + "("
        return closer

    return BRACE.sub(replace, text)
