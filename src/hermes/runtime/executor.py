"""Running one call: a time limit, retries by kind, and every failure as an outcome."""

import asyncio
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from hermes.errors import HermesError, MissingExtra, ToolError
from hermes.loop.values import Call, Outcome
from hermes.tools.context import Context, Unmet
from hermes.tools.tool import Tool

# How often a call that is safe to repeat is tried again. Any other kind of error, never.
RETRIES = {"timeout": 3, "connection": 3, "server_error": 3, "rate_limited": 3}
BACKOFF_SECONDS = 0.25
UNKNOWN = Outcome(
    "This call was interrupted, so its outcome is unknown: it may have run, in whole or in part. "
    "Check what it did before you repeat it.",
    "interrupted",
)
_KINDS: dict[type[Exception], str] = {
    TimeoutError: "timeout",
    ConnectionError: "connection",
    FileNotFoundError: "not_found",
    PermissionError: "permission_denied",
    SyntaxError: "syntax_error",
    MissingExtra: "missing_extra",
}


class Executor(Protocol):
    """A call in, a result out. It raises only when it is cancelled."""

    async def execute(self, tool: Tool, call: Call, context: Context) -> Outcome: ...

    def abandon(self, run_id: str, workspace: Path, calls: Sequence[Call]) -> None:
        """Stop calls that an earlier process left running."""


class LocalExecutor:
    def abandon(self, run_id: str, workspace: Path, calls: Sequence[Call]) -> None:
        """They ended with their process."""

    async def execute(self, tool: Tool, call: Call, context: Context) -> Outcome:
        if context.resumed and not tool.read_only:
            return UNKNOWN
        tries = 0
        while True:
            try:
                return await _attempt(tool, call, context)
            except Unmet as unmet:
                return Outcome(need=unmet.need)
            except ToolError as error:
                usual = RETRIES.get(error.kind, 0) if tool.read_only or error.repeatable else 0
                if error.fatal or tries >= tool.retries.get(error.kind, usual):
                    again = f" (Tried {tries + 1} times.)" if tries else ""
                    return Outcome(f"{error}{again}", error.kind, fatal=error.fatal)
            await asyncio.sleep(BACKOFF_SECONDS * 2**tries)
            tries += 1


async def _attempt(tool: Tool, call: Call, context: Context) -> Outcome:
    seconds = tool.timeout or context.config.settings.tools.timeout_seconds
    limit = asyncio.timeout(None if seconds == math.inf else seconds)
    try:
        async with limit:
            return await tool.invoke(call.arguments, context)
    except (ToolError, Unmet):
        raise
    except (Exception, asyncio.CancelledError) as error:
        task = asyncio.current_task()
        if isinstance(error, asyncio.CancelledError) and task and task.cancelling():
            raise  # it is we who are cancelled, and not something that the tool waited for
        if limit.expired():
            doubt = (
                "" if tool.read_only else " It may still take effect, so check before repeating."
            )
            message = f"{tool.name} timed out after {seconds:g} s. Ask for less at a time.{doubt}"
            raise ToolError(message, "timeout") from None
        name = type(error).__name__
        message = str(error) if isinstance(error, HermesError) else f"{name}: {error}"
        raise ToolError(message, _kind(error) or name) from None


def _kind(error: BaseException) -> str | None:
    """HTTP libraries each keep the status in a place of their own."""
    places = (error, getattr(error, "response", None))
    status = next(
        (s for p in places for n in ("status", "status_code") if (s := getattr(p, n, 0))), 0
    )
    if isinstance(status, int) and status >= 400:
        return {404: "not_found", 429: "rate_limited"}.get(status) or (
            "server_error" if status >= 500 else "http_error"
        )
    return next((kind for cause, kind in _KINDS.items() if isinstance(error, cause)), None)
