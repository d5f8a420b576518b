from totlab.tasks import code


def test_a_failure_says_what_happened():
    problem = code.problem("p", "f(1) == 0.3\nf(2) == 1\nf(0) == 0")
    source = "def f(x):\n    return 0.1 + 0.2 / x"
    wrong, crashed = map(str, code.failures(source, problem.tests))
    assert wrong == "f(2) returns 0.2, but should return 1" and crashed.startswith("f(0) raises ZeroDivisionError")
    assert round(code.share_passed(problem._replace(source=source)), 2) == 0.33


def test_probes_are_new_inputs_on_which_a_right_program_runs():
    ran = []
    for problem, solution in code.reference_solutions().items():
        calls = code.probes(problem)
        assert len(calls) >= 4 and not set(calls) & {call for call, _ in problem.tests + problem.hidden}
        ran += [not code.run(solution, call).error for call in calls]
    assert sum(ran) > 0.95 * len(ran)
