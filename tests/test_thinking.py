"""Thinking is set in the way that a server takes, counted apart, kept, and never read as the reply."""

import json
import pickle

import pytest
from chat_server import completion

from totlab.cli import main
from totlab.experiment import attempt, compare
from totlab.methods import cot, io, value
from totlab.models import ChatModel, Model
from totlab.models.usage import spending
from totlab.tasks import game24
from totlab.thinking import LONGEST_REPLY, split_thinking, thinking_of, visible
from totlab.viz import replay

FORMS = [  # how thinking opens, and how it closes
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("[THINK]", "[/THINK]"),
    ("<seed:think>", "</seed:think>"),
    ("◁think▷", "◁/think▷"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|start|>assistant<|channel|>analysis<|message|>", "<|end|><|channel|>final <|constrain|>text<|message|>"),
    ("analysis", "assistantfinal"),
]


@pytest.mark.parametrize("opening, closing", FORMS)
def test_each_form_whole_unopened_and_unclosed(opening, closing):
    assert split_thinking(f"{opening}We are\nsure{closing}no<|return|>") == ("We are\nsure", "no")
    assert split_thinking(f"We are sure{closing}no") == ("We are sure", "no")
    assert split_thinking(f"{opening}We are sure") == ("We are sure", "")


@pytest.mark.parametrize("text", ["analysis: sure", "Analysis\nsure", "analysis shows 4 < 5", "I think [so]", " a \n"])
def test_plain_text_is_left_alone(text):
    assert split_thinking(text) == ("", text)


def test_long_thinking_does_not_cost_a_short_reply():
    assert visible(f"<think>{'x' * LONGEST_REPLY}</think>sure") == "sure" and visible("x" * (LONGEST_REPLY + 1)) == ""


THOUGHT, ANSWER = "Try <b>4 + 5</b>.\nimpossible", "(10 - 4) * 5 - 6\nsure"
INLINE = f"[THINK]{THOUGHT}[/THINK]\n{ANSWER}"
PARTS = [{"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]}, {"type": "text", "text": ANSWER}]
RESPONSES = {
    "inline": completion(INLINE),
    "reasoning_content": completion(ANSWER, reasoning_content=THOUGHT),
    "reasoning": completion(ANSWER, reasoning=THOUGHT),
    "parts": completion(PARTS),
}


class Own(Model):
    def write(self, prompts, *_):
        return [INLINE] * len(prompts)


@pytest.mark.parametrize("source", [*RESPONSES, "cache", "subclass", "function", "function around a model"])
def test_thinking_is_kept_counted_and_shown_with_the_prompt(serve, source):
    server = serve(lambda _: RESPONSES.get(source, RESPONSES["reasoning"]))
    chat = ChatModel("m", server.url)
    model = {
        "subclass": Own(),
        "function": lambda prompts, **_: [[INLINE] for _ in prompts],
        "function around a model": lambda prompts, **settings: chat(prompts, **settings),
    }.get(source, chat)

    def method(model, root):
        end = cot(model, root)
        assert value(model, [root], n=1) == [1]
        assert model(["p"], stop="\n") == [["(10 - 4) * 5 - 6"]]
        return end

    if source == "cache":
        method(ChatModel("m", server.url), game24.start("4 5 6 10"))
        chat.cap_tokens = 0
    trial = attempt(method, model, game24.start("4 5 6 10"))
    assert [node.thought for node in trial.best.path[1:]] == ANSWER.splitlines()
    assert 0 < trial.usage.thinking_tokens < trial.usage.completion_tokens and not trial.usage.flaws
    for node in pickle.loads(pickle.dumps(trial.root)).walk():
        assert thinking_of(node.exchanges[0].replies[0]) == THOUGHT
    shown = json.loads(replay(trial.root).tree.data)["exchanges"]
    assert {text for exchange in shown for text in exchange["thinking"]} == {THOUGHT}


@pytest.mark.parametrize(
    "counts",
    [
        {"completion_tokens": 502, "total_tokens": 512, "completion_tokens_details": {"reasoning_tokens": 500}},
        {"completion_tokens": 2, "completion_tokens_details": {"reasoning_tokens": 500}},
        {"completion_tokens": 2, "total_tokens": 512},
    ],
)
def test_hidden_thinking_is_counted_apart(serve, monkeypatch, capsys, counts):
    url = serve(lambda _: (200, completion("24")[1] | {"usage": {"prompt_tokens": 10, **counts}})).url
    model = ChatModel("m", url)
    results = compare({"io": io}, model, ["1 2 3 4"])
    assert (results["io"].tokens, results["io"].thinking_tokens, model.bill.tokens) == (512, 500, 512)
    assert "of them thinking" in repr(results) and "500 of them thinking" in spending(model.usage, model)
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    main(["solve", "1 2 3 4", "--method", "io", "--model", "openai:m", "--json"])
    assert json.loads(capsys.readouterr().out)["thinking_tokens"] == 500
