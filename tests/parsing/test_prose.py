import pytest

from totlab.parsing import parse_score, parse_verdict, parse_vote

READERS = {"verdict": parse_verdict, "score": parse_score, "vote": lambda reply: parse_vote(reply, 3)}


@pytest.mark.parametrize(
    "kind, reply, wanted",
    [
        ("verdict", "결론: impossible입니다.", "impossible"),
        ("verdict", "4 × 6 = 24，所以答案是sure。", "sure"),
        ("verdict", "虽然看起来 likely，但结论是impossible", "impossible"),
        ("verdict", "Verdict：likely\n别的路是impossible的", "likely"),
        ("verdict", "这不是impossible", None),
        ("verdict", "impossible은 아닙니다.", None),
        ("verdict", "sure하지 않습니다.", None),
        ("vote", "The best choice is：2", 1),
        ("vote", "제 생각에 The best choice is 3입니다.", 2),
        ("vote", "2번은 나쁩니다", None),
        ("score", "Score：8", 8),
        ("score", "점수: 7/10점", 7),
        ("score", "我给7／10分。", 7),
        ("score", "주인공이 문제의 4/10 정도만 풀고 글이 끝납니다.\n\n점수: 2", 2),
        ("score", "他只完成了4/10的任务。", None),
    ],
)
def test_english_words_and_numbers_among_korean_and_chinese(kind, reply, wanted):
    assert READERS[kind](reply) == wanted
