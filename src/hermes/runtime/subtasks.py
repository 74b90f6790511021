"""A sub-task is a child run. It spends its parent's budget, and its questions go through it."""

import math
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from hermes.errors import ToolError, did_you_mean
from hermes.loop import events as ev
from hermes.loop.controller import overspent
from hermes.loop.rules import Acceptance
from hermes.loop.state import State
from hermes.loop.values import UNFINISHED, Json, Outcome
from hermes.runtime.result import Result
from hermes.runtime.run import Run, RunContext
from hermes.store.journal import Order
from hermes.tools.tool import tool

PARKED = "parked"  # not a result: the call stays open, for a later process
_NEVER_PAUSE = {"mode": "auto", "checkpoint_every": 0, "stop_on_goal_complete": True}


# Read-only as far as the loop cares: several run at once, and after a crash the child is resumed.
@tool(read_only=True, local=True, timeout=math.inf, group="agents")
async def delegate(
    task: str, context: RunContext, tools: list[str] | None = None, agent: str = ""
) -> Outcome:
    """Give a self-contained task to a helper with a fresh context, and get its answer. It sees
    only `task`. Calls in one reply run at once. `tools` narrows its tools; `agent` picks a named
    one, which remembers your earlier tasks. Not for what takes one or two calls."""
    run = context.run
    child_id = f"{run.id}-{context.ref}"
    if not run.journal.exists(child_id):
        run.journal.create(_order(run, task, tools, agent), child_id)
    for asked, answer in run.state.answers.get(context.ref, [])[-1:]:
        run.journal.post(child_id, replace(answer, number=asked.need.relayed))

    def charge(event: ev.Event | ev.Delta, _: State) -> None:
        if isinstance(event, ev.Replied | ev.Consulted) and event.reply.usage:
            run.record(ev.Spent(child_id, event.reply.usage))
        elif isinstance(event, ev.Spent):
            run.record(ev.Spent(event.child, event.usage))
        if reason := overspent(run.state):
            run.stop(ev.Stopped("limit", reason))

    hooks = replace_fields(run.hooks, listeners=[charge], ask=None, checks={}, parent=run)
    ended = run.journal.row(child_id).status not in UNFINISHED
    return _outcome(
        run.runtime.result(child_id) if ended else await run.runtime.drive(child_id, hooks)
    )


def _order(run: Run, task: str, tools: list[str] | None, agent: str) -> Order:
    settings, top = run.config.settings, run.lineage[0]
    if not task.strip():
        raise ToolError(
            "The task is empty. Say all that the helper must know.", "invalid_arguments"
        )
    if len(run.lineage) > settings.loop.max_depth:
        raise ToolError("Sub-tasks may not go deeper. Do this yourself.", "limit")
    if top.journal.count_descendants(top.id) >= settings.loop.max_subtasks:
        raise ToolError("No more sub-tasks are allowed. Do this yourself.", "limit")
    overrides: Json = {"loop": _NEVER_PAUSE}
    if agent:
        if not (named := settings.agents.get(agent)):
            known = ", ".join(settings.agents) or "none"
            nearest = did_you_mean(agent, settings.agents)
            raise ToolError(f"There is no agent {agent}.{nearest} Agents: {known}.", "not_found")
        tools = tools if named.tools is None else list(named.tools)
    return replace(
        run.order,
        task=task,
        parent=run.id,
        session=agent and f"{top.order.session or top.id}/{agent}",
        agent=agent,
        acceptance=Acceptance(),
        images=(),
        earlier=(),
        overrides=overrides,
        only_tools=None if tools is None else tuple(tools),
    )


def _outcome(result: Result) -> Outcome:
    if question := result.question:
        need = question.need
        return Outcome(need=replace(need, text=f"(sub-task) {need.text}", relayed=question.number))
    changed = tuple(result.changed_files)
    if result.status == "completed":
        return Outcome(result.output, changed=changed)
    if result.status in ("queued", "running"):
        return Outcome(error=PARKED)
    text = f"The sub-task ended as {result.status}: {result.reason}\n{result.output}"
    return Outcome(text, "subtask_failed", changed=changed)
