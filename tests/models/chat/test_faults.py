"""A fault is named for what it is, and stops no more than it must."""

import time
import traceback
from email.utils import formatdate

import pytest
from chat_server import echo, error, prompt_of

from totlab import InputError
from totlab.models import ChatModel
from totlab.models.chat.faults import wait_in

NOT_ABOUT_N = [
    (error(400, "Could not finish the message because max_tokens or model output limit was reached."), "cut off"),
    (error(400, "The response was filtered", code="content_filter", param="prompt"), "refused"),
    (error(400, "Invalid prompt: your prompt was flagged as potentially violating our usage policy"), "refused"),
    (error(403, "This model requires moderation. Your input was flagged for violence"), "refused"),
    ((200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}] * 3}), "refused"),
]


@pytest.mark.parametrize("response, flaw", NOT_ABOUT_N, ids=range(len(NOT_ABOUT_N)))
def test_one_prompts_fault_is_its_flaw_and_the_batch_goes_on(serve, response, flaw):
    server = serve(lambda body: response if prompt_of(body) == "bad" else echo(body))
    model = ChatModel("m", server.url, concurrency=1)
    bad, good = model(["bad", "good"], n=3)
    assert bad == [""] * 3 and len(set(good)) == 3 and model.usage.flaws == {flaw: 3}
    assert [body["n"] for body in server.requests] == [3, 3]
    [notice] = model.notices
    assert ("TOTLAB_THINKING=off" if flaw == "cut off" else "was refused") in notice


@pytest.mark.parametrize(
    "body, wait",
    [
        ('{"message": "Please retry in 36.4s.", "retryDelay": "36s"}', 36.4),
        ('{"retryDelay": "7s"}', 7),
        ("Please try again in 1m2.5s.", 62.5),
        ("Please try again in 20ms.", 0.02),
        ("Please retry after 6 seconds.", 6),
        ("Try again in a moment. Limit: 20 requests", None),
    ],
)
def test_a_wait_in_the_body(body, wait):
    assert wait_in("", body) == pytest.approx(wait)


def test_retry_after_comes_first_in_either_form():
    assert wait_in("2", "Try again in 9s") == 2 and wait_in("soon", "") is None
    assert wait_in(formatdate(time.time() + 1000, usegmt=True), "") == pytest.approx(1000, abs=100)


KEY = "hunter2-0123456789abcdef"

FATAL = [
    (error(401, f"Incorrect API key provided: {KEY}, or sk-ab***cd", code="invalid_api_key"), "key was refused"),
    ((400, [{"error": {"message": "API key not valid."}}]), "key was refused"),
    (error(404, "The model `m` does not exist", code="model_not_found"), "Unknown model"),
    ((404, {"error": "model 'm' not found, try pulling it first"}), "Unknown model"),
    (error(400, "m is not a valid model ID"), "Unknown model"),
    (error(429, "You exceeded your quota", type="insufficient_quota", code="anything"), "No quota"),
    (error(402, "Pay up"), "No quota"),
    (error(200, "Pay up", code=402), "No quota"),
    (error(200, "The provider fell over"), "The provider fell over"),
    (error(400, "The prompt is too long"), "The prompt is too long"),
    ((200, "<!DOCTYPE html><html>Sign in</html>", {"Content-Type": "text/html"}), "gives HTML.*ends in /v1"),
    ((200, {"error": "Unexpected endpoint or method. (POST /chat/completions). Returning 200 anyway"}), "lacks /v1"),
    (error(400, "max_tokens is too large: 512. This model supports at most 256"), "token limit.*too large"),
    (error(400, "'max_tokens' or 'max_completion_tokens' is too large: 512"), "token limit.*too large"),
    (error(429, "Please retry in 36s", details=[{"quotaId": "RequestsPerDayPerProject"}]), "Today's quota"),
    ((200, {"choices": [{"finish_reason": "error", "error": {"message": "It broke"}}]}), "an error.*It broke"),
    (error(403, "Not available in your region"), "^The server forbids this request.*403: Not available in your region"),
    (error(403, "This API key may not use that"), "^The server forbids this request.*may not use that"),
    ((403, "<html><style>a {}</style><h1>Blocked</h1></html>"), "^The server forbids.*web page: Blocked$"),
    (error(400, "Provider returned error", metadata={"raw": f"{KEY} is banned"}), r"error \[key\] is banned"),
    ((404, {"detail": "Not Found"}), "ends in /v1"),
    ((200, '{"choices": [{"mess'), "not a chat reply"),
    ((200, {"choices": []}), "not a chat reply"),
    ((200, {"choices": [7]}), "not a chat reply"),
]


@pytest.mark.parametrize("response, cause", FATAL, ids=range(len(FATAL)))
def test_a_hopeless_fault_stops_at_once_with_its_cause(serve, capsys, response, cause):
    server = serve(lambda _: response)
    model = ChatModel("m", server.url, KEY, concurrency=2)
    with pytest.raises(InputError, match=cause) as caught:
        model([str(i) for i in range(50)])
    assert len(server.requests) <= 2 and model.notices == []
    shown = "".join([*traceback.format_exception(caught.value), *capsys.readouterr(), repr(model), repr(vars(model))])
    assert KEY not in shown and "sk-ab" not in shown


@pytest.mark.parametrize(
    "status, words",
    [
        (403, "Your account has been flagged and is suspended."),
        (403, "This organization was suspended for violating our content policy."),
        (403, "Your resource has been temporarily blocked: behavior that may violate our content policy."),
        (403, "You are banned for repeated content filter violations."),
        (400, "Your access was terminated for breaking the content policy."),
    ],
    ids=range(5),
)
def test_a_suspended_account_is_not_a_content_filter(serve, status, words):
    model = ChatModel("m", serve(lambda _: error(status, words)).url)
    with pytest.raises(InputError, match=f"forbids this request.*{words}"):
        model(["a"])
    assert not model.usage.flaws and not model.notices
