"""Bringing back what has left the model's view, and searching what it never had."""

from collections.abc import Iterator
from heapq import nlargest

from hermes.errors import ToolError
from hermes.loop import events as ev
from hermes.loop.text import clip, head, to_json
from hermes.loop.values import Call, Outcome
from hermes.runtime.run import Run, RunContext
from hermes.store.journal import Journal
from hermes.terms import terms
from hermes.tools.tool import tool

MOST_HITS = 20
_AROUND = 200


@tool(read_only=True, local=True, timeout=150)  # it may first index the knowledge
def recall(context: RunContext, ref: str = "", query: str = "", offset: int = 0) -> Outcome:
    """Get back a shortened or dropped result by its ref (such as r3), from a character offset; or
    search it, or all earlier results and long-term memory, by query."""
    run, limit = context.run, context.result_tokens - 40
    if not (ref or query):
        raise ToolError('Give a ref, such as "r3", or a query.', "invalid_arguments")
    if not ref:
        found = [_search(_everything(run), query), run.memories.search(query)]
        text = "\n".join(filter(None, found)) or f"Nothing earlier or remembered matches {query!r}."
        return Outcome(clip(text, limit), verbatim=True)

    ref = f"r{ref}" if ref.isdigit() else ref
    whole = next((text for _, text in _results(run.journal, run.id, ref)), None)
    if whole is None:
        message = f"There is no result {ref}. Refs run from r1 to r{run.state.calls_made - 1}."
        raise ToolError(f"{message} A query alone searches them all.", "not_found")
    if query:
        text = _search(iter([(ref, whole)]), query) or f"Nothing in {ref} matches {query!r}."
        return Outcome(clip(text, limit), verbatim=True)
    start = max(offset, 0)
    if not (page := head(whole[start:], limit)):
        return Outcome(f"Nothing at offset {offset}: {ref} has {len(whole)} characters.")
    end = start + len(page)
    more = f'; recall(ref="{ref}", offset={end}) goes on' if end < len(whole) else ""
    return Outcome(
        f"[{ref}: characters {start}-{end} of {len(whole)}{more}]\n{page}", verbatim=True
    )


def _results(journal: Journal, run_id: str, ref: str = "") -> Iterator[tuple[str, str]]:
    """Each result whole, after its call's arguments where those were long enough to be cut."""
    calls: dict[str, Call] = {}
    for event in journal.events(run_id):
        if isinstance(event, ev.Replied):
            calls = {call.ref: call for call in event.reply.calls}
            if event.reply.text and not ref:
                yield "you said", event.reply.text
        elif isinstance(event, ev.CallEnded) and ref in ("", event.ref):
            if (call := calls[event.ref]).name == "recall" and not ref:
                continue
            text = journal.blobs.get(event.blob).decode() if event.blob else event.outcome.text
            values = {k: v if isinstance(v, str) else to_json(v) for k, v in call.arguments.items()}
            long = (
                f"[argument {k}]\n{v}\n[result]\n"
                for k, v in values.items()
                if len(v) > 160 or call.name == "update_plan"
            )
            yield f"{event.ref} {call.brief(40)}", "".join(long) + text


def _everything(run: Run) -> Iterator[tuple[str, str]]:
    yield from _results(run.journal, run.id)
    for row in run.journal.conversation(run.order.owner, run.order.session, before=run.id):
        if ended := run.journal.ending(row.id):
            yield "earlier in this conversation", f"{row.task}\n{ended.output}"


def _search(texts: Iterator[tuple[str, str]], query: str) -> str:
    """The lines that hold the phrase, and then those that hold most of its words."""
    phrase, words = query.lower(), set(terms(query))

    def hits() -> Iterator[tuple[int, str]]:
        for label, text in texts:
            position = 0
            for line in text.splitlines(keepends=True):
                lower = line.lower()
                if places := [lower.find(w) for w in (phrase, *words) if w in lower]:
                    score = len(places) + len(words) * (phrase in lower)
                    start = max(places[0] - _AROUND, 0)
                    excerpt = line[start : start + 2 * _AROUND].strip()
                    yield score, f"{label}, offset {position + start}: {excerpt}"
                position += len(line)

    best = nlargest(MOST_HITS, hits(), key=lambda hit: hit[0])
    return "\n".join(text for score, text in best if score * 2 > best[0][0])
