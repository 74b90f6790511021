"""The loop's own tools, which work on the run itself."""

from typing import Any

from hermes.errors import ToolError
from hermes.loop import events as ev
from hermes.loop.plan import SCHEMA, merge
from hermes.loop.planner import final_answer
from hermes.loop.text import one_line
from hermes.loop.values import Need, Outcome, ToolSpec
from hermes.runtime.recall import recall
from hermes.runtime.run import Run, RunContext
from hermes.tools.tool import Tool, tool


@tool(read_only=True, local=True)
async def update_plan(context: RunContext, **update: Any) -> str:
    """Keep your plan; give only what changes. A list of steps is enough. Facts are what you have
    confirmed: they stay in view. A criterion's check is a shell command that must pass."""
    try:
        step = merge(context.run.state.plan, update).current
    except ValueError as error:
        raise ToolError(f"The plan is unchanged. {error}", "invalid_plan") from None
    return f"Plan updated. Now: step {step.id}, {one_line(step.text)}" if step else "Plan updated."


# The model is shown one form, though `merge` takes many.
update_plan.spec = ToolSpec(update_plan.name, update_plan.spec.description, SCHEMA)


@tool(read_only=True, local=True)
async def ask_user(question: str, context: RunContext) -> Outcome:
    """Ask the user one question and wait. Not for what you can find out yourself."""
    for _, answer in context.run.state.answers.get(context.ref, ()):
        return Outcome(answer.text or "The user gave no answer. Use your judgement, or give up.")
    return Outcome(need=Need(question, kind="question"))


@tool(read_only=True, local=True)
async def find_tool(need: str, context: RunContext) -> str:
    """Load tools that are not listed, by name or by what you need done."""
    run = context.run
    if not (found := run.toolbox.find(need)):
        return f"No tool fits that. {run.toolbox.unlisted_line()}"
    listed = {spec.name for spec in run.state.tools}
    new = tuple(tool.spec for tool in found if tool.name not in listed)
    if new:
        run.record(ev.ToolsLoaded(new))
    plan = new and run.state.plan.describe(run.state.room // 8)
    restated = f"\nYour plan now:\n{plan}" if plan else ""
    return f"You can now call: {', '.join(tool.name for tool in found)}.{restated}"


@tool(read_only=True, local=True)
async def task_complete(context: RunContext, **arguments: Any) -> Outcome:
    """Finish, giving the final answer."""
    return Outcome(final_answer(arguments, context.run.state.round.said or "Done."), verbatim=True)


@tool(local=True, group="memory")
async def remember(fact: str, context: RunContext) -> str:
    """Keep one lasting fact or preference for later runs. Not for this task's working notes."""
    said = context.run.memories.remember(context.secrets.mask(fact), f"run {context.run_id}")
    context.run.lineage[0].record(ev.Notice(said, "remembered"))
    return said


OWN_TOOLS = {tool.name: tool for tool in (update_plan, recall, ask_user, find_tool, task_complete)}


def find(run: Run, name: str) -> Tool | None:
    return run.toolbox.get(name) or OWN_TOOLS.get(name)
