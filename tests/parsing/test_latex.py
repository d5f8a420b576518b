import pytest

from totlab.parsing import parse_score, parse_verdict, parse_vote
from totlab.parsing.latex import without_latex


@pytest.mark.parametrize(
    "text, typed",
    [
        (r"\[ \boxed{\text{4} \times 6} \]", "4 × 6"),
        (r"\frac{8}{3 - \tfrac83}", "((8)/(3 - ((8)/(3))))"),
        (r"\$70,\!000 or 70{,}000", "$70,000 or 70,000"),
        (r"2\,1/2\%", "2 1/2%"),
        ("{no LaTeX} & so on", "{no LaTeX} & so on"),
    ],
)
def test_latex_becomes_what_one_would_type(text, typed):
    assert without_latex(text).split() == typed.split()


def test_every_reader_sees_through_it():
    assert parse_verdict(r"\textbf{Verdict}: \boxed{\text{sure}}, though a sum is impossible") == "sure"
    assert parse_vote(r"The \textbf{best choice} is \(\boxed{2}\)", 3) == 1
    assert [parse_score(rf"Score: \frac{{4}}{{{top}}}") for top in (10, 5)] == [4, None]
