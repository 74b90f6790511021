"""A model behind HTTP. It fits each request to what the model takes, and never retries or waits."""

import re
from collections import defaultdict
from pathlib import Path

from aiohttp import ClientSession
from msgspec.structs import replace

from hermes.config.providers import WireFormat
from hermes.loop.actions import to_action_form
from hermes.loop.events import Notice
from hermes.loop.planner import estimate_usage
from hermes.loop.small import SMALL_PARAMETERS
from hermes.loop.values import Json, Message, ModelInfo, Reply, Request, Stage
from hermes.models.advice import advise
from hermes.models.draft import NO_CALL, Draft
from hermes.models.exchange import exchange
from hermes.models.failures import Failure
from hermes.models.live import Live
from hermes.models.prices import tariff_of
from hermes.models.probe import Facts, counts_no_tools, probe
from hermes.models.standing import standing_of
from hermes.models.target import Target
from hermes.models.wires import Ask, Written, load_wire
from hermes.net import session_for
from hermes.resources import Resources

MOST_LESSONS = 10  # in one request
IDLE_SECONDS = 60
PATIENT_IDLE_SECONDS = 300  # for models that think in silence, and for those on a CPU
NO_IMAGE = "\n[An image is left out here, because this model does not take images.]"
_HAS_NO_TOOLS = r"I (have no|(do not|don.t) have( access to)?( any)?) tools|我没有.{0,8}工具"
_STALE_THINKING = r"different conversation|invalid .?signature|encrypted.content|blocks .*modified"


class Endpoint:
    def __init__(
        self, target: Target, facts: Facts | None, shared: Resources, cache_dir: Path
    ) -> None:
        self.target, self._shared, self._cache_dir = target, shared, cache_dir
        self._session: ClientSession | None = None
        self._facts, self._probed = facts or Facts(), facts is not None
        self.standing = standing_of(target.base, target.name, target.key, target.provider.name)
        self._quirks = self.standing.quirks
        self._written = defaultdict[tuple[WireFormat, Stage], Written](Written)
        self._patience = 1
        self._announced_in_vain = False
        self._stale: list[Json] = []  # signed thinking that the provider no longer accepts

    @property
    def info(self) -> ModelInfo:
        target, small = self.target, self.target.settings.small
        if small is None:
            small = 0 < self._facts.parameters <= SMALL_PARAMETERS
        cap = target.settings.max_tokens
        return ModelInfo(target.name, target.provider.name, self._window, cap, small)

    async def attempt(self, request: Request, live: Live) -> Reply:
        """Send the request, and again at once for as long as each refusal teaches something."""
        if not self._probed and (facts := await probe(self.target, self._shared)):
            self._facts, self._probed = facts, True
        wasted, body = None, self._body(request)
        for _ in range(MOST_LESSONS):
            try:
                reply = await self._send(request, body, live)
            except Failure as failure:
                self.standing.reached |= failure.kind != "unreachable"
                lesson = self._learn(failure, request, body)
                if failure.kind == "address" and self.standing.replied:
                    failure.kind = "passing"  # a gateway whose server is restarting
                # Even with no lesson the body may differ: another run has just learned it.
                if self._rewritten(request) == body or (failure.kind == "overflow" and not lesson):
                    raise
            else:
                self.standing.reached = self.standing.replied = True
                if not self._dropped_tools(request, reply):
                    usage = reply.usage
                    return replace(reply, usage=usage + wasted) if usage and wasted else reply
                wasted, lesson = reply.usage, self._quirks.lacks_tools()
            if lesson:
                live.listen(Notice(f"{self.target.name} {lesson}.", "warning"))
            body = self._body(request)
        raise Failure("it refused the request in every form")

    def explain(self, failure: Failure) -> str:
        url = load_wire(self._wire).url(self.target)
        advice = advise(failure, self.target, self._facts.names)
        return f"{self.target.name} at {url}: {str(failure).rstrip('.')}. {advice}".rstrip()

    @property
    def _wire(self) -> WireFormat:
        usual = "ollama" if self._facts.server == "ollama" else self.target.wire
        return self.target.settings.wire_format or self._quirks.wire or usual

    @property
    def _window(self) -> int:
        shown = filter(None, (self._facts.window, self._quirks.window))
        return self.target.settings.context_window or min(
            shown, default=self.target.provider.window
        )

    def _uses_json(self, request: Request) -> bool:
        form, facts = self.target.settings.tool_format, self._facts
        lacking = facts.tools is False or self._quirks.native_calls is False
        return bool(request.tools) and (form == "json" or (form == "auto" and lacking))

    def _cap(self, request: Request) -> int | None:
        caps = (request.max_tokens or self.target.settings.max_tokens, self._quirks.most_output)
        return min(filter(None, caps), default=None)

    def _fitted(self, request: Request) -> Request:
        """Without what the model does not take."""
        if self._uses_json(request):
            request = to_action_form(request)
        system, messages = request.system, request.messages
        if not self._quirks.images or self._facts.images is False:
            messages = tuple(map(_without_images, messages))
        if stale := self._stale:
            messages = tuple(replace(m, signed={}) if m.signed in stale else m for m in messages)
        if not self._quirks.system_role:
            system, messages = "", (Message("user", system), *messages)
        if opening := self._opening(request):
            messages = (*messages, Message("assistant", opening))
        return replace(request, system=system, messages=messages)

    def _opening(self, request: Request) -> str:
        return request.opening if self._facts.server == "llamacpp" else ""

    def _body(self, request: Request) -> Json:
        quirks, wire, cap = self._quirks, self._wire, self._cap(request)
        written = self._written[wire, request.stage]
        ask = Ask(self._fitted(request), self.target, quirks, cap, self._window, written)
        body = load_wire(wire).body(ask)
        kept = {k: v for k, v in body.items() if v is not None and k not in quirks.dropped}
        if request.decoding and self._facts.server == "llamacpp":
            kept.pop("response_format", None)  # it takes one grammar at a time
            kept = request.decoding | kept
        return _overlaid(kept, self.target.settings.extra_body)

    async def _send(self, request: Request, body: Json, live: Live) -> Reply:
        target, as_json = self.target, self._uses_json(request)
        live.restart(as_reasoning=as_json or bool(request.decoding))
        draft = Draft(request.tools, target.host, live)
        session = self._session = self._session or await session_for(target.base, self._shared)
        await exchange(session, target, load_wire(self._wire), body, draft, self._idle_seconds)
        reply = draft.reply(self._cap(request), self._window)
        if reply.fault == NO_CALL:  # twice shows a server that says so after any answer
            reply = replace(reply, fault="") if self._announced_in_vain else reply
            self._announced_in_vain = True
        if (opening := self._opening(request)) and not reply.text.startswith(opening.strip()):
            reply = replace(reply, text=opening + reply.text)  # older servers leave it out
        reply = replace(reply, form="json") if as_json else reply
        return await self._priced(request, reply, draft.cache_writes)

    async def _priced(self, request: Request, reply: Reply, cache_writes: int) -> Reply:
        usage = reply.usage
        if tariff := await tariff_of(
            self.target, self._cache_dir, usage.input_tokens if usage else 0
        ):
            usage = usage or estimate_usage(request, reply)
            usage = replace(usage, cost=tariff.cost(usage, cache_writes))
            return replace(reply, usage=usage, rates=tariff.rates)
        if usage and not self.target.provider.bills:  # another server's figure may be in any unit
            return replace(reply, usage=replace(usage, cost=None))
        return reply

    @property
    def _idle_seconds(self) -> float:
        slow = self._wire != "chat" or self._facts.server or self.target.provider.name == "gemini"
        usual = PATIENT_IDLE_SECONDS if slow else IDLE_SECONDS
        return self.target.settings.idle_seconds or usual * self._patience

    def _learn(self, failure: Failure, request: Request, body: Json) -> str:
        if re.search(_STALE_THINKING, failure.words):
            self._stale = [message.signed for message in request.messages if message.signed]
            return ""
        if failure.kind == "stalled":
            self._patience *= 2
        if failure.kind == "overflow":
            self._quirks.window = failure.window or self._quirks.window
        lessons = self._quirks.learn(failure, body)
        return next((lesson for lesson in lessons if self._rewritten(request) != body), "")

    def _rewritten(self, request: Request) -> Json:
        self._written.clear()
        return self._body(request)

    def _dropped_tools(self, request: Request, reply: Reply) -> bool:
        undecided = self._quirks.native_calls is None and self.target.settings.tool_format == "auto"
        if not (undecided and request.tools) or reply.form == "json":
            return False
        if reply.calls or self.target.hosted or self._facts.tools:
            self._quirks.native_calls = True
            return False
        says_so = re.search(_HAS_NO_TOOLS, reply.text[:300])
        return bool(says_so or (reply.usage and counts_no_tools(request, reply.usage)))


def _without_images(message: Message) -> Message:
    return replace(message, text=message.text + NO_IMAGE, images=()) if message.images else message


def _overlaid(body: Json, extra: Json) -> Json:
    for key, value in extra.items():
        both = isinstance(value, dict) and isinstance(body.get(key), dict)
        body[key] = body[key] | value if both else value
    return body
