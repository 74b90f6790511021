"""The values that pass between the loop, models and tools."""

from typing import Any, Literal

from msgspec import Struct

from hermes.loop.text import one_line, to_json

Json = dict[str, Any]
Stage = Literal["plan", "summary", "reflect", "judge", "answer", "account", "subtask"]
Status = Literal[
    "queued", "running", "waiting", "completed", "failed", "limit", "stalled", "cancelled"
]
USUAL_RATES = (0.1, 4.0)  # what a cached token and an output token cost, in input tokens
UNFINISHED = ("queued", "running", "waiting")


class Usage(Struct, frozen=True):
    """`input_tokens` includes the cached ones. `cost` is in USD; None means an unknown price."""

    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None

    @property
    def billed_tokens(self) -> int:
        uncached = self.input_tokens - self.cached_tokens
        return uncached + self.cached_tokens // 10 + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        if self == Usage() or other == Usage():
            return other if self == Usage() else self
        return Usage(
            self.input_tokens + other.input_tokens,
            self.cached_tokens + other.cached_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


class Image(Struct, frozen=True, omit_defaults=True):
    """Tools and models see `data`; the journal holds only the `blob` that it is stored under."""

    media_type: str
    data: bytes = b""
    blob: str = ""


class ToolSpec(Struct, frozen=True):
    name: str
    description: str
    parameters: Json


class Call(Struct, frozen=True, omit_defaults=True):
    name: str
    arguments: Json = {}
    id: str = ""  # on the wire; made unique before it is stored
    ref: str = ""  # Hermes's own, such as "r12": the key for results, approvals and recall
    extra: Json = {}  # the provider's own fields, to be returned unchanged
    fault: str = ""  # why it must not run: its arguments were cut off or malformed

    def brief(self, width: int = 60) -> str:
        values = (
            f"{name}={one_line(value if isinstance(value, str) else to_json(value), width)}"
            for name, value in self.arguments.items()
        )
        return f"{self.name}({one_line(', '.join(values), width * 3)})"


class Message(Struct, frozen=True, omit_defaults=True):
    role: Literal["user", "assistant", "tool"]
    text: str = ""
    calls: tuple[Call, ...] = ()
    call: Call | None = None  # the one that a tool message answers
    ok: bool = True
    images: tuple[Image, ...] = ()
    reasoning: str = ""
    opaque: Json = {}
    signed: Json = {}
    # Who speaks in a user message: the user now, the user in finished work, or Hermes.
    voice: Literal["", "user", "earlier", "hermes"] = ""
    same_as: str = ""  # the ref of an identical result that this one points to


class Request(Struct, frozen=True):
    system: str
    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    stage: Stage = "plan"
    max_tokens: int | None = None  # when set, it replaces the configured cap
    decoding: Json = {}  # for a small model: llama.cpp's own fields, such as a grammar
    opening: str = ""  # with those: how the reply starts. The grammar is for the rest.
    schema: Json | None = None  # decode the reply under this, where the server can


class Reply(Struct, frozen=True, omit_defaults=True):
    text: str = ""
    calls: tuple[Call, ...] = ()
    usage: Usage | None = None  # None: the provider gave none, so Hermes estimates it
    reasoning: str = ""
    opaque: Json = {}  # the provider's own fields, returned on every later request
    signed: Json = {}  # the same, but bound to the prefix: dropped when that changes
    cut_off: bool = False  # it ran into the output cap
    fault: str = ""  # why it is unusable, such as a call written as text that cannot be read
    rates: tuple[float, float] = USUAL_RATES
    form: Literal["native", "json"] = "native"  # how the request offered its tools
    model: str = ""
    provider: str = ""


class ModelInfo(Struct, frozen=True):
    name: str
    provider: str = ""
    window: int = 128_000
    max_tokens: int | None = None
    small: bool = False  # it needs the help in `loop.small`
    priced: bool = False


class Need(Struct, frozen=True, omit_defaults=True):
    """Something that only a person can give."""

    text: str  # exactly what will be done, or the question
    key: str = ""  # what a yes grants; "always" grants it for the rest of the run
    kind: Literal["approval", "question", "pause"] = "approval"
    lasting: bool = False  # a plain yes lasts for the run too, as for a host
    relayed: int = 0  # for a sub-task's need, its number there: the answer goes to it


class Outcome(Struct, frozen=True, omit_defaults=True):
    """What a call gave. The journal holds it as the observer shaped it."""

    text: str = ""
    error: str = ""  # the error type; empty on success
    fatal: bool = False
    verbatim: bool = False  # a page that the tool has already sized: never reshaped
    images: tuple[Image, ...] = ()
    addresses: tuple[str, ...] = ()  # web addresses that the model may now visit unasked
    changed: tuple[str, ...] = ()  # files, relative to the workspace
    need: Need | None = None  # the call did nothing, and waits for this

    @property
    def ok(self) -> bool:
        return not self.error

    @property
    def observation(self) -> str:
        if self.ok:
            return self.text
        kind, message = to_json(self.error), to_json(self.text)
        return f'{{"status": "error", "error_type": {kind}, "message": {message}}}'
