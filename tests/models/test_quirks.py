import json

import pytest
from model_drills import (
    LIST,
    QUESTION,
    READ,
    Answer,
    Heard,
    after,
    ask,
    chunk,
    fragment,
    info_of,
    made,
    refuses,
    says,
    sse,
    with_models,
)
from msgspec.structs import replace

from hermes.loop.planner import estimate_usage
from hermes.loop.values import Image, Message, Reply, ToolSpec
from hermes.models import ModelError, Overflow

CALL = fragment("read", '{"path":"a"}', id="x")
ACTION = '{"action": "read", "params": {"path": "a"}}'


def test_only_what_the_user_set_is_sent(server):
    model = server(says("hi"))
    ask(model.model())
    assert model.bodies[0].keys() == {"model", "messages", "tools", "stream", "stream_options"}
    assert "authorization" not in model.sent[0].headers
    ask(model.model(temperature=0, max_tokens=9, extra_body={"top_k": 2}, headers={"X-Team": "a"}))
    assert model.bodies[1].items() >= {"temperature": 0, "max_tokens": 9, "top_k": 2}.items()
    assert model.sent[1].headers["x-team"] == "a"


def test_refused_parameters_are_changed_one_by_one_said_once_and_remembered(server):
    model = server(
        refuses("Unsupported parameter: 'max_tokens' is not supported with this model. "
                "Use 'max_completion_tokens' instead."),
        refuses("Unsupported value: 'temperature' does not support 0.2 with this model"),
        Answer({"detail": [{"type": "extra_forbidden", "loc": ["body", "stream_options"]}]}, 422),
        says("hi"),
    )  # fmt: skip
    heard = Heard()
    for _ in range(2):
        assert ask(model.model(temperature=0.2, max_tokens=9), heard=heard).text == "hi"
    assert len(model.sent) == 5
    assert len(heard.notices("warning")) == 3
    assert model.bodies[4].keys() == {
        "model",
        "messages",
        "tools",
        "stream",
        "max_completion_tokens",
    }


@pytest.mark.parametrize(
    "said", ["Bad request.", "'temperature' is not supported", "Invalid schema"]
)
def test_a_refusal_that_nothing_mends_is_final(server, said):
    model = server(refuses(said))
    with pytest.raises(ModelError, match=said) as raised:
        ask(model.model(temperature=0.2))
    assert not raised.value.passing
    assert len({json.dumps(body) for body in model.bodies}) == len(model.sent) <= 2


@pytest.mark.parametrize(
    ("said", "cap"),
    [
        ("Exceeding the limiting length: [max_tokens should be less or equal to 8192]", 8192),
        ("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", 8192),
        ("max_tokens: 262144 > 64000, which is the maximum allowed number of output tokens", 64000),
        ("max_tokens is too large. This model supports at most 4096 completion tokens", 4096),
        ("'max_tokens' or 'max_completion_tokens' is too large: 262144. This model's maximum "
         "context length is 32768 tokens and your request has 100 input tokens", 8192),
        ("This endpoint's maximum context length is 262144 tokens. However, you requested about "
         "271107 tokens (8963 of text input, 262144 in the output).", 65536),
        ("This model's maximum context length is 262144 tokens. However, you requested 262144 "
         "output tokens and your prompt contains at least 1 input tokens", 65536),
    ],
)  # fmt: skip
def test_too_high_an_output_cap_is_lowered_and_the_history_kept(server, said, cap):
    model = server(refuses(said), says("hi"))
    ask(model.model(max_tokens=262144))
    assert model.bodies[1] == model.bodies[0] | {"max_tokens": cap}


def test_a_lesson_that_changes_nothing_does_not_hide_the_right_one(server):
    model = server(refuses("Unsupported value: 'temperature' with reasoning models"), says("hi"))
    assert ask(model.model(temperature=0.2)).text == "hi"


def test_empty_text_beside_calls_becomes_null_where_it_is_refused(server):
    model = server(says(CALL), refuses("text content blocks must be non-empty"), says("hi"))
    ask(model.model(), after(ask(model.model())))
    assert [body["messages"][2]["content"] for body in model.bodies[1:]] == ["", None]


def test_the_window_is_learned_from_an_overflow(server):
    model = server(refuses("prompt is too long: 9000 tokens > 8192 maximum"))
    with pytest.raises(Overflow):
        ask(model.model())
    assert info_of(model.model()).window == 8192


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
@pytest.mark.parametrize(
    "refusal",
    [
        refuses("property 'messages.2.assistant.reasoning_content' is unsupported"),
        Answer({"message": {"detail": [{"type": "extra_forbidden", "loc": ["reasoning"]}]}}, 422),
    ],
)
def test_reasoning_goes_back_under_its_own_name_until_it_is_refused(server, field, refusal):
    model = server(says({field: "hm"}, CALL), refusal, says("hi"))
    request = after(ask(model.model()))
    ask(model.model(), request)
    ask(model.model(), request)
    assert [body["messages"][2].get(field) for body in model.bodies[1:]] == ["hm", None, None]


@pytest.mark.parametrize(
    "said",
    [
        "The `reasoning_content` in the thinking mode must be passed back to the API.",
        "Missing `reasoning_content` field in the assistant message",
        "thinking is enabled but reasoning_content is missing in assistant tool call message",
    ],
)
def test_reasoning_is_supplied_where_it_is_demanded(server, said):
    model = server(says(CALL), refuses(said), says("hi"))
    ask(model.model(), after(ask(model.model())))
    assert model.bodies[2]["messages"][2]["reasoning_content"] == " "


def test_a_providers_own_fields_go_back_to_it_alone(server):
    signature = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    details = [{"type": "reasoning.text", "index": 0, "text": text} for text in "ab"]
    details[1]["signature"] = "s"
    pieces = ({"reasoning_details": [detail]} for detail in details)
    first = server(says(*pieces, fragment("read", "{}", id="x", **signature)))
    missing = [{"error": {"message": "Function call is missing a thought_signature in parts"}}]
    other = server(Answer(missing, 400), says("hi"))
    request = after(ask(first.model()))
    ask(first.model(), request)
    ask(other.model(), request)
    returned = first.bodies[1]["messages"][2]
    assert returned["tool_calls"][0].items() >= signature.items()
    assert returned["reasoning_details"] == [details[1] | {"text": "ab"}]
    assert "c2ln" not in str(other.bodies)
    assert "reasoning_details" not in str(other.bodies)
    assert "skip_thought_signature_validator" in str(other.bodies[1])


@pytest.mark.parametrize(
    "refusal",
    [
        refuses("tools param requires --jinja flag", 500),
        refuses("registry.ollama.ai/library/m does not support tools"),
        refuses('"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser'),
        refuses("No endpoints found that support tool use.", 404),
        refuses("Unrecognized request argument supplied: tools"),
        refuses("Function calling is not supported by this model"),
        refuses("Unsupported parameter: 'tools' is not supported with this model."),
    ],
)
def test_a_server_that_refuses_tools_gets_json_actions(server, refusal):
    model, heard = server(refusal, says(ACTION)), Heard()
    assert [ask(model.model(), heard=heard).form for _ in range(2)] == ["json", "json"]
    assert ["tools" in body for body in model.bodies] == [True, False, False]
    assert "Read a file." in model.bodies[1]["messages"][0]["content"]
    assert heard.text == ""


def test_native_calls_that_the_user_demands_are_not_given_up(server):
    with pytest.raises(ModelError, match="does not support tools"):
        ask(server(refuses("m does not support tools")).model(tool_format="native"))


MANY_TOOLS = replace(QUESTION, system="Be brief. " * 80, tools=(READ, LIST) * 12)
PROMPT_ALONE = estimate_usage(replace(MANY_TOOLS, tools=()), Reply()).input_tokens
WITH_TOOLS = estimate_usage(MANY_TOOLS, Reply()).input_tokens


@pytest.mark.parametrize(
    ("counted", "form"),
    [(PROMPT_ALONE, "json"), (WITH_TOOLS, "native"), (WITH_TOOLS * 0.7, "native"), (10, "native")],
)
def test_the_prompts_token_count_shows_tools_that_were_dropped_silently(server, counted, form):
    model = server(says("I cannot read files.", usage={"prompt_tokens": counted}))
    reply = ask(model.model(), MANY_TOOLS)
    assert reply.form == form
    assert reply.usage.input_tokens == int(counted) * len(model.sent)


def test_a_tokenizer_that_packs_chinese_well_is_not_taken_for_dropped_tools(server):
    request = replace(MANY_TOOLS, messages=(Message("user", "今天天气很好" * 5000),))
    model = server(says("好", usage={"prompt_tokens": 0.58 * 30_000 + WITH_TOOLS}))
    assert (ask(model.model(), request).form, len(model.sent)) == ("native", 1)


def test_a_schema_is_offered_for_decoding_but_not_insisted_on(server):
    model = server(refuses("This response_format type is unavailable now"), says("{}"))
    ask(model.model(), replace(QUESTION, tools=(), schema={"type": "object"}))
    assert ["response_format" in body for body in model.bodies] == [True, False]


def test_a_tool_whose_schema_is_refused_in_every_form_is_left_out(server):
    odd = ToolSpec("odd", "", {"properties": {"a": {"type": "string", "format": "uri"}}})
    refusal = refuses("Invalid schema for function 'odd'")
    model, heard = server(lambda body: refusal if "odd" in str(body) else says(CALL)), Heard()
    reply = ask(model.model(), replace(QUESTION, tools=(READ, odd)), heard)
    assert made(reply) == [("read", {"path": "a"})]
    assert "odd, which is left out" in heard.notices("warning")[-1]


def test_images_reach_a_model_until_it_refuses_them(server):
    model = server(
        says(CALL, fragment("list", "{}", id="y")),
        refuses("unknown variant `image_url`"),
        says("hi"),
    )
    request = after(ask(model.model()))
    question, said, first, second = request.messages
    pictured = replace(first, images=(Image("image/png", b"png"),))
    messages = (question, said, pictured, second, Message("user", "Go on."))
    ask(model.model(), replace(request, messages=messages))
    shown, hidden = (body["messages"] for body in model.bodies[1:])
    assert [m["role"] for m in shown] == ["system", "user", "assistant", "tool", "tool", "user"]
    assert shown[-1]["content"][1]["image_url"]["url"] == "data:image/png;base64,cG5n"
    assert "does not take images" in hidden[3]["content"]


def test_a_model_without_a_system_role_or_with_short_ids_is_served(server):
    model = server(
        says(CALL),
        refuses("System role not supported"),
        refuses("Tool call id was x but must be a-z, A-Z, 0-9, with a length of 9."),
        says("hi"),
    )
    ask(model.model(), after(ask(model.model())))
    question, said, result = model.bodies[-1]["messages"]
    assert question == {"role": "user", "content": "Be brief.\n\nWhat is in a.txt?"}
    assert len(said["tool_calls"][0]["id"]) == len(result["tool_call_id"]) == 9


def test_a_model_that_needs_the_responses_api_gets_it(server):
    output = [{"type": "message", "content": [{"text": "hi"}]}]
    model = server(
        refuses("Function tools with reasoning_effort are not supported", param="reasoning_effort"),
        {"status": "completed", "output": output, "error": None},
    )
    assert ask(model.model()).text == "hi"
    assert [sent.path for sent in model.sent] == ["/v1/chat/completions", "/v1/responses"]


def test_a_server_that_always_announces_a_call_is_doubted_once(server):
    async def twice(models):
        return [bool((await models.complete(QUESTION, Heard())).fault) for _ in range(2)]

    model = server(sse(chunk({"content": "42"}, "tool_calls")))
    assert with_models({"model": model.model()}, twice) == [True, False]


def test_a_request_only_grows_at_its_end(server):
    model = server(says({"reasoning_content": "hm"}, CALL))
    request = QUESTION
    for _ in range(3):
        request = after(ask(model.model(), request), request)
    _, earlier, later = (json.dumps([body["tools"], body["messages"]]) for body in model.bodies)
    assert later.startswith(earlier.removesuffix("]]"))


def test_a_small_models_grammar_goes_to_llama_cpp_alone_and_the_users_temperature_wins(server):
    request = replace(QUESTION, tools=(), decoding={"grammar": "g", "temperature": 0})
    llama_cpp = server(says("hi"), pages={"/props": {"default_generation_settings": {}}})
    other = server(says("hi"))
    for model in (llama_cpp, other):
        ask(model.model(temperature=0.5), request)
    assert llama_cpp.bodies[0] == other.bodies[0] | {"grammar": "g"}
    assert "grammar" not in other.bodies[0]


@pytest.mark.parametrize("said", ["x = 1", " = 1"])
def test_an_opening_goes_to_llama_cpp_alone_and_is_in_the_reply_once(server, said):
    request = replace(QUESTION, tools=(), decoding={"grammar": "g"}, opening="x")
    llama_cpp = server(says(said), pages={"/props": {"default_generation_settings": {}}})
    assert ask(llama_cpp.model(), request).text.replace(" ", "") == "x=1"
    assert llama_cpp.bodies[0]["messages"][-1] == {"role": "assistant", "content": "x"}
    other = server(says("y"))
    assert ask(other.model(), request).text == "y"
    assert other.bodies[0]["messages"][-1]["role"] == "user"
