"""Checks for the exercises. Each takes the learner's function, and passes it or raises with what is wrong.

They run on small scripted inputs and need no model. `trials.py` says how.
"""

from .feedback import CheckFailed, be_gentle
from .sheet01 import check_mismatch, check_reheat, check_sign_test
from .sheet02 import check_luck, check_spell, check_survival
from .sheet03 import check_chance_of_hit, check_early_vote, check_normal_form
from .sheet04 import check_pair_accuracy, check_precision_recall, check_second_opinion
from .sheet05 import check_bfs_on_budget, check_legal_only, check_promising
from .sheet06 import check_best_child_first, check_broken_by, check_fullest
from .sheet07 import check_fair_vote, check_mend, check_rules_first
from .sheet08 import check_bill, check_capped, check_cascade
from .sheet09 import check_gap_interval, check_separate_costs, check_three_scores
from .sheet10 import check_balanced, check_hindsight, check_leakage
from .sheet11 import check_pour, check_widening, check_worth_using
from .sheet12 import check_calibration, check_weakest_link, check_win_rates
from .sheet13 import check_retries, check_surviving, check_trim
from .sheet14 import check_brief_reward, check_clipped_gain, check_mixed_share
from .sheet15 import check_fresh_first, check_keeps_scheme, check_recombined, check_restart_cost
from .sheet16 import check_answer_or_pass, check_first_sure, check_folds_of
from .sheet17 import check_best_question, check_choose_tests, check_price_of_pass

__all__ = [
    "CheckFailed", "be_gentle",
    "check_mismatch", "check_reheat", "check_sign_test",
    "check_survival", "check_luck", "check_spell",
    "check_chance_of_hit", "check_early_vote", "check_normal_form",
    "check_precision_recall", "check_pair_accuracy", "check_second_opinion",
    "check_promising", "check_legal_only", "check_bfs_on_budget",
    "check_fullest", "check_broken_by", "check_best_child_first",
    "check_mend", "check_rules_first", "check_fair_vote",
    "check_bill", "check_capped", "check_cascade",
    "check_three_scores", "check_separate_costs", "check_gap_interval",
    "check_leakage", "check_balanced", "check_hindsight",
    "check_worth_using", "check_widening", "check_pour",
    "check_win_rates", "check_calibration", "check_weakest_link",
    "check_surviving", "check_retries", "check_trim",
    "check_mixed_share", "check_brief_reward", "check_clipped_gain",
    "check_recombined", "check_keeps_scheme", "check_restart_cost", "check_fresh_first",
    "check_first_sure", "check_answer_or_pass", "check_folds_of",
    "check_price_of_pass", "check_best_question", "check_choose_tests",
]  # fmt: skip
