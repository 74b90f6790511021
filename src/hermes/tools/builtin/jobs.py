"""Commands in the background. They last until they end, are stopped, or the run stops."""

import asyncio
import math
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hermes.errors import ToolError
from hermes.loop.values import Outcome
from hermes.tools.builtin.commands import outcome_of
from hermes.tools.context import Context
from hermes.tools.tool import ANYWHERE, tool

if TYPE_CHECKING:
    from hermes.tools.sandbox import Running

MOST_JOBS = 16  # at once, in one run
SETTLE_SECONDS = 0.3  # after new output, for the rest of it


@dataclass
class Job:
    command: str
    running: "Running"
    task: asyncio.Task[bool]  # whether it ended in time

    def news(self, context: Context) -> str:
        """The output since the last look."""
        from hermes.tools.sandbox import text_of

        self.running.child.stirred.clear()
        return text_of(self.running.child.stdout.take(whole=self.task.done()), context)


async def start(
    context: Context,
    argv: Sequence[str],
    command: str,
    network: bool,
    unconfined: bool,
    timeout: float | None,
) -> Outcome:
    from hermes.system.processes import happens
    from hermes.tools.sandbox import started

    jobs = await _jobs(context)
    if sum(not job.task.done() for job in jobs.values()) >= MOST_JOBS:
        raise ToolError(f"{MOST_JOBS} jobs are running, which is the limit. Use job_stop.")
    begun: asyncio.Future[Running] = asyncio.get_running_loop().create_future()

    async def attend() -> bool:
        async with started(argv, context, network, unconfined=unconfined, text=command) as running:
            begun.set_result(running)
            return await happens(running.child.exited, timeout)

    task = asyncio.create_task(attend())
    try:
        await asyncio.wait([task, begun], return_when=asyncio.FIRST_COMPLETED)  # type: ignore[type-var]
    except asyncio.CancelledError:
        await _stop(task)
        raise
    if not begun.done():
        task.result()  # it needs approval, or could not start
    # Named after its call, so that after a restart an old id never means a new job.
    name = context.ref or f"j{len(jobs) + 1}"
    jobs[name] = Job(command, begun.result(), task)
    offline = jobs[name].running.sandbox and not (
        network or context.config.settings.sandbox.network
    )
    ports = " Other commands reach its ports only if both have network=true." if offline else ""
    return Outcome(
        f'Started job {name}. job_wait(id="{name}") waits for its end, or with until="output" for '
        f"new output; job_stop ends it.{ports}"
    )


@tool(writes=ANYWHERE, timeout=math.inf, group="shell", local=True)
async def job_wait(context: Context, id: str, until: str = "exit", timeout: float = 0) -> Outcome:
    """Wait for a background command until "exit", or until new "output", for at most timeout
    seconds. Returns its state and what it has printed since the last look."""
    if until not in ("exit", "output"):
        raise ToolError('until is "exit" or "output".', "invalid_arguments")
    job = await _job(context, id)
    seconds = timeout or context.config.settings.tools.command_timeout_seconds
    stirred = asyncio.create_task(job.running.child.stirred.wait())
    try:
        awaited = [job.task, stirred] if until == "output" else [job.task]
        await asyncio.wait(awaited, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        stirred.cancel()
    await asyncio.wait([job.task], timeout=SETTLE_SECONDS if until == "output" else 0)
    return _report(context, id, job)


@tool(writes=ANYWHERE, group="shell", local=True)
async def job_stop(context: Context, id: str) -> Outcome:
    """End a background command. Returns what it has printed since the last look."""
    job = await _job(context, id)
    await _stop(job.task)
    return _report(context, id, job)


def _report(context: Context, name: str, job: Job) -> Outcome:
    from hermes.tools.sandbox import Finished

    news, running = job.news(context), job.running
    if not job.task.done():
        return Outcome(f"Job {name} is still running.\n{news or 'No new output.'}")
    if job.task.cancelled() and not running.guard.changed:
        return Outcome(f"Job {name} was stopped.\n{news or 'No new output.'}")
    code = running.child.code if job.task.cancelled() or job.task.result() else None
    finished = Finished(code, news, "", running.sandbox, tuple(running.guard.changed))
    outcome = outcome_of(finished, job.command, context)
    verb = "finished" if outcome.ok else "failed"
    return replace(outcome, text=f"Job {name} has {verb}.\n{outcome.text}")


async def _stop(task: asyncio.Task[bool]) -> None:
    task.cancel()
    await asyncio.wait([task])


async def _job(context: Context, name: str) -> Job:
    if name not in (jobs := await _jobs(context)):
        known = f"The jobs are: {', '.join(jobs)}." if jobs else "Jobs end when the run stops."
        raise ToolError(f"There is no job {name}. {known}", "not_found")
    return jobs[name]


async def _jobs(context: Context) -> dict[str, Job]:
    @asynccontextmanager
    async def opened() -> AsyncIterator[dict[str, Job]]:
        jobs: dict[str, Job] = {}
        try:
            yield jobs
        finally:
            await asyncio.gather(*(_stop(job.task) for job in jobs.values()))

    return await context.resources.get(Job, opened)
