after('counts = saved["game24"]')
assert right == {"IO": counts["io_right"], "CoT": counts["cot_right"]}, "the counts that we computed from them"

after("solved = {")
assert beams == counts["beam_right"] and list(solved.values()) == [74, 69, 62], "74, 69 or 62"

after("needed = ")
gap = difference(top_answers, any_chain)
assert round(gap.mean, 2) == 0.13 and 0.1 < gap.margin < gap.mean, "gains 13 points, with a margin nearly as large"
assert round(early, 2) == 0.30 and round(counts["dollars"]["tot"] / early, 1) == 2.5, "two and a half times the price"

after('steps = saved["crosswords"]["steps"]')
assert steps == saved["crosswords"]["steps"], "it should visit the same boards in the same order"
assert sum(max(game, key=lambda step: step[0])[1] == 10 for game in steps) == 4, "solves 4 games of 20"
assert sum(any(right == 10 for _, right in game) for game in steps) == 7, "which the answer key picks, solves 7"

after('pocket = saved["pocket"]')
assert pocket == saved["pocket"], "With the logs, this cell runs it on them."
