"""A trace in a terminal."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from hermes.loop.text import to_json
from hermes.loop.values import Call, Message, Usage
from hermes.report.layout import (
    STATUS_COLOURS,
    amount,
    counted,
    duration,
    fit,
    moment,
    money,
    paint,
    wrap,
)
from hermes.report.story import CallTrace, Iteration, Note, Trace
from hermes.report.trace import Exchange
from hermes.store.tally import PHASES, Phase

_MARGIN = 10
_STEP_MARKS = {"done": "✓", "doing": "▸", "failed": "✗", "skipped": "-", "todo": "○"}
_NOTE_STYLES = {"check": "green", "ended": "dim", "compaction": "dim"}
_NEXT = {
    "interrupted": "No process drives it. To go on: hermes resume {}",
    "approval": "hermes approve {0}, or hermes deny {0}",
    "question": "hermes resume {} --message TEXT",
    "pause": "hermes resume {}",
    "running": "To watch it: hermes trace {} --follow",
}


@dataclass
class Teller:
    """Tells a trace that may still grow. Each piece is told once."""

    width: int
    full: bool = False  # no text is cut
    problems: bool = False  # only the iterations with a flag
    _told: set[object] = field(default_factory=set)
    _from: int = 0
    _state: str = ""

    def tell(self, trace: Trace, last: bool = True) -> Iterator[str]:
        if self._is_new("head"):
            yield from self._head(trace)
        yield from self._notes(0, trace.opening)
        for step in trace.iterations[self._from :]:
            flagged = any(call.flags for call in step.calls) or any(n.wrong for n in step.notes)
            if flagged or not self.problems:
                yield from self._iteration(step, last or step is not trace.iterations[-1])
        self._from = max(len(trace.iterations) - 1, 0)
        if last:
            yield from self._ending(trace)

    def _is_new(self, *piece: object) -> bool:
        new = piece not in self._told
        self._told.add(piece)
        return new

    def _row(self, label: str, text: str, style: str = "", most: int = 3) -> Iterator[str]:
        lines = wrap(text, self.width - _MARGIN, None if self.full else most) if text else []
        for number, line in enumerate(lines):
            name = "" if number else label
            yield paint(f"{name:>{_MARGIN - 2}}  ", "dim") + paint(line, style)

    def _rule(self, title: str, right: str = "", style: str = "bold") -> Iterator[str]:
        right = right and f" {fit(right, self.width - len(title) - 8)}"
        line = "─" * (self.width - len(title) - len(right) - 4)
        yield ""
        yield paint("── ", "dim") + paint(title, style) + paint(f" {line}{right}", "dim")

    def _head(self, trace: Trace) -> Iterator[str]:
        run = trace.run
        parts = [run.run_id, moment(run.created), run.model, run.parent and f"for {run.parent}"]
        yield from self._row("run", " · ".join(filter(None, parts)))
        yield from self._row("in", run.workspace)
        yield from self._row("task", run.task, "bold", 6)

    def _iteration(self, step: Iteration, closed: bool) -> Iterator[str]:
        if self._is_new(step.number):
            usage = sum((charge.usage for charge in step.requests[:1]), Usage())
            yield from self._rule(str(step.number), "Hermes's own" if step.own else _spent(usage))
            yield from self._row("thinks", step.reasoning, "dim", 2)
            yield from self._row("reason" if step.calls else "says", step.reason)
        for call in step.calls:
            if self._is_new(call.ref):
                yield from self._row(call.ref, self._called(call), "cyan", 2)
            if call.status in ("pending", "running") and not closed:
                break
            if self._is_new(call.ref, "result"):
                yield from self._result(call)
        yield from self._notes(step.number, step.notes)
        if closed:
            for charge in step.requests if step.own else step.requests[1:]:  # the rule has one
                yield from self._row("request", f"{charge.stage}: {_spent(charge.usage)}", "dim")
            if self.full or step.state != self._state:
                self._state = step.state
                yield from self._row("state", step.state, "dim")
            yield from self._row("time", _phases(step.phases), "dim")

    def _called(self, call: CallTrace) -> str:
        if self.full:
            return f"{call.name} {to_json(call.arguments)}"
        room = 2 * (self.width - _MARGIN) // max(len(call.arguments), 1)
        return Call(call.name, call.arguments).brief(max(room, 50))

    def _result(self, call: CallTrace) -> Iterator[str]:
        if call.status in ("pending", "running"):
            yield from self._row("", f"no result: {call.status}", "yellow")
        else:
            size = f"{call.size:,} chars" + ", an image" * len(call.images)
            how = f"✗ {call.error}" if call.error else "✓ ok"
            colours = ("red", "red") if call.error else ("green", "dim")
            yield from self._row("", f"{how} · {size} · {duration(call.seconds)}", colours[0])
            yield from self._row("", call.observation, colours[1], 5 if call.error else 3)
        for flag, why in call.flags.items():
            if flag != "error":
                yield from self._row("", f"! {flag}: {why}", "yellow")
        yield from self._row("changed", ", ".join(call.changed))
        if child := call.subtask:
            steps = counted(child.iterations, "iteration")
            command = f"hermes trace {child.run_id}"
            yield from self._row("sub-task", f"{child.status}, {steps}: {command}")

    def _notes(self, number: int, notes: list[Note]) -> Iterator[str]:
        for place, note in enumerate(notes):
            if self._is_new(number, place):
                label = {"reflection": "reflect", "compaction": "compact"}.get(note.kind, note.kind)
                colour = "red" if note.wrong else _NOTE_STYLES.get(note.kind, "yellow")
                yield from self._row(label, note.text, colour)
                yield from self._row("", note.detail if note.wrong or self.full else "", "dim", 5)

    def _ending(self, trace: Trace) -> Iterator[str]:
        run = trace.run
        title = run.status + {True: ", verified", False: ", check failed", None: ""}[run.verified]
        yield from self._rule(title, style=f"bold {STATUS_COLOURS.get(run.status, '')}")
        yield from self._row("reason", trace.reason)
        output = trace.output if isinstance(trace.output, str) else to_json(trace.output)
        yield from self._row("answer", output, most=12)
        yield from self._row("goal", trace.plan.goal)
        for place, step in enumerate(trace.plan.steps):
            after = f" (after {', '.join(step.depends_on)})" if step.depends_on else ""
            text = f"{_STEP_MARKS[step.status]} {step.id} {step.text}{after}"
            yield from self._row("" if place else "plan", text)
        yield from self._row("changed", ", ".join(trace.changed_files))
        for remark in trace.remarks:
            yield from self._row("note", remark, "yellow")
        yield from self._row("time", _phases(trace.phases))
        yield from self._row("tokens", _spent(run.usage) if run.usage.input_tokens else "")
        if wrong := trace.first_wrong:
            where = ", ".join(filter(None, [f"iteration {wrong.iteration}", wrong.ref]))
            yield from self._row("trouble", f"first in {where}: {wrong.text}", "red")
            if wrong.iteration:
                command = f"hermes trace {run.run_id} --iteration {wrong.iteration}"
                yield from self._row("see", command)
        if trace.question:
            yield from self._row("waits", trace.question.need.text, "yellow")
        advice = _NEXT.get(trace.question.need.kind if trace.question else run.status, "")
        yield from self._row("next", "" if run.parent else advice.format(run.run_id))

    def exchange(self, shown: Exchange) -> Iterator[str]:
        """Nothing is cut or wrapped."""
        if request := shown.request:
            yield from self._block("system", request.system)
            yield from self._block("tools", *map(to_json, request.tools))
            if request.decoding:
                yield from self._block("decoding", to_json(request.decoding))
            for message in request.messages:
                title = f"result of {message.call.ref}" if message.call else message.role
                yield from self._block(title, *_said(message))
            if request.opening:
                yield from self._block("opening of the reply, on llama.cpp", request.opening)
        reply = shown.reply
        said = _said(Message("assistant", reply.text, reply.calls, reasoning=reply.reasoning))
        faults = filter(None, [reply.fault, "cut off" if reply.cut_off else ""])
        title = f"reply {shown.iteration}" if request else "Hermes's own step: no request was made"
        yield from self._rule(title, _spent(reply.usage) if reply.usage else "", "bold cyan")
        yield from map(paint, filter(None, said))
        yield from (paint(f"[{fault}]", "red") for fault in faults)

    def _block(self, title: str, *texts: str) -> Iterator[str]:
        if any(texts):
            yield from self._rule(title)
            yield from map(paint, filter(None, texts))


def _said(message: Message) -> Iterable[str]:
    yield message.reasoning and f"[reasoning] {message.reasoning}"
    yield message.text
    yield from (f"[image {image.media_type} {image.blob}]" for image in message.images)
    yield from (f"[call {c.ref}] {c.name} {to_json(c.arguments)}" for c in message.calls)


def _spent(usage: Usage) -> str:
    cached = f" ({amount(usage.cached_tokens)} cached)" if usage.cached_tokens else ""
    cost = "cost unknown" if usage.cost is None else money(usage.cost)
    return f"{amount(usage.input_tokens)} in{cached} · {amount(usage.output_tokens)} out · {cost}"


def _phases(seconds: dict[Phase, float]) -> str:
    return " · ".join(f"{p} {duration(seconds[p])}" for p in PHASES if seconds.get(p, 0) >= 0.0005)
