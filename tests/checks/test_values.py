"""A result is judged by what it holds, and never by its own `==`."""

import pytest
import sheets


@pytest.mark.parametrize("kind", [object, list, tuple, dict, str, float])
def test_a_result_that_equals_anything_never_passes(kind):
    class Agreeable(kind):
        def __eq__(self, other):
            return True

        def __ne__(self, other):
            return False

    for name in sheets.NAMES:
        for result in (Agreeable(), [Agreeable()], (Agreeable(), Agreeable()), lambda *_, **__: Agreeable()):
            assert sheets.report(name, lambda *_, result=result: result).startswith("Given:")


def test_items_that_equal_anything_do_not_pass_either():
    class Anything:
        def __eq__(self, other):
            return True

    assert sheets.report("separate_costs", lambda totals: [Anything() for _ in totals]).startswith("Given:")
