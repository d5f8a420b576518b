"""The random cases of a check: which are drawn, and which one a learner is shown."""

import pytest
import sheets

from totlab import checks


@pytest.mark.parametrize("name", ["reheat", "pour", "rules_first", "gap_interval", "brief_reward", "normal_form"])
def test_a_table_of_the_usual_inputs_fails_under_another_seed(name, monkeypatch):
    solution = sheets.solution(name)
    table = {}

    def note_down(*inputs):
        return table.setdefault(repr(inputs), solution(*inputs))

    def look_up(*inputs):
        return table[repr(inputs)]

    monkeypatch.delenv("TOTLAB_CHECK_SEED", raising=False)
    assert sheets.report(name, note_down) == sheets.PASSED
    assert sheets.report(name, look_up) == sheets.PASSED
    monkeypatch.setenv("TOTLAB_CHECK_SEED", "unseen")
    assert "KeyError" in sheets.report(name, look_up)


def test_the_smallest_random_case_that_fails_is_shown_and_the_others_print_nothing(capsys):
    surviving = sheets.solution("surviving")
    with_12 = []

    def noisy(search):
        print(search)
        if "12" in search:
            with_12.append(repr(search))
        return surviving(search)

    def wrong_with_12(search):
        return ["?"] if "12" in search else surviving(search)

    checks.check_surviving(noisy)
    assert len(with_12) > 20
    assert "12" not in capsys.readouterr().out
    given = sheets.report("surviving", wrong_with_12).splitlines()[0]
    assert given == f"Given:    search={min(with_12, key=len)}"


def test_the_inputs_of_a_failed_case_are_shown_by_name():
    report = sheets.report("pour", lambda state, thought: state)
    assert report.startswith("Given:    state=(0, 0), thought='fill 3'\n")
