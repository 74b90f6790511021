"""A tool, and how a function becomes one."""

import inspect
import json
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, overload

import msgspec

from hermes.encoding import decode
from hermes.errors import ToolError, did_you_mean
from hermes.loop.text import to_json
from hermes.loop.values import Image, Json, Outcome, ToolSpec
from hermes.resources import call_either
from hermes.tools.context import Context
from hermes.tools.schema import coerce, problem_with
from hermes.tools.signature import Signature, name_of, read_docstring

ANYWHERE = "*"
_SAYS_ERROR = ("Error:", "错误", "参数错误")
registered: dict[str, "Tool"] = {}  # by `@tool`, so that a configuration can name them


@dataclass(eq=False)
class Tool:
    function: Callable[..., Any]
    name: str = ""  # by default, the function's
    description: str = ""  # by default, from the docstring
    parameters: Json | None = None  # a JSON Schema; by default, from the signature
    read_only: bool = False  # safe to repeat, and to run beside others
    dangerous: bool = False  # needs approval
    timeout: float | None = None  # None: `tools.timeout_seconds`; math.inf: it keeps its own time
    group: str = ""
    writes: str = ""  # for undo: the argument that names the file it changes, or ANYWHERE
    retries: Mapping[str, int] = field(default_factory=dict)  # by error type, over the table
    local: bool = False  # never sent to a cluster

    def __post_init__(self) -> None:
        self.name = self.name or name_of(self.function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __get__(self, instance: Any, owner: type | None = None) -> "Tool":
        """On a method, it binds as the method would."""
        return self if instance is None else replace(self, function=self.function.__get__(instance))

    @cached_property
    def spec(self) -> ToolSpec:
        summary, notes = read_docstring(self.function)
        schema = self._signature.shown(notes) if self.parameters is None else self.parameters
        return ToolSpec(self.name, self.description or summary, schema)

    async def invoke(self, arguments: Json, context: Context) -> Outcome:
        """Check the arguments, call the function, and read its result. It may raise anything."""
        args, kwargs = self._bind(arguments, context)

        def drained(*args: Any, **kwargs: Any) -> Any:
            """A generator works as it is read, and a cursor must be read on its own thread."""
            result = self.function(*args, **kwargs)
            return list(result) if isinstance(result, Iterator) else result

        is_async = inspect.iscoroutinefunction(self.function)
        result = await call_either(self.function if is_async else drained, *args, **kwargs)
        return _outcome([x async for x in result] if isinstance(result, AsyncIterator) else result)

    @cached_property
    def _signature(self) -> Signature:
        return Signature(self.function)

    def _bind(self, arguments: Json, context: Context) -> tuple[list[Any], Json]:
        signature = self._signature
        values = coerce(arguments, signature.schema if self.parameters is None else self.parameters)
        if self.parameters is not None and (problem := problem_with(values, self.parameters)):
            raise self._misused(problem)
        names = signature.schema["properties"]
        for key in () if signature.takes_any else sorted(values.keys() - names.keys()):
            raise self._misused(f"there is no argument {key}.{did_you_mean(key, names)}")
        try:
            return signature.bind(values, context)
        except msgspec.ValidationError as error:
            raise self._misused(str(error).replace("`$.", "`")) from None

    def _misused(self, problem: str) -> ToolError:
        form = to_json(self.spec.parameters)
        message = f"Bad arguments for {self.name}: {problem.rstrip('.')}. They must fit: {form}"
        return ToolError(message, "invalid_arguments")


@overload
def tool(function: Callable[..., Any], /) -> Tool: ...
@overload
def tool(**options: Any) -> Callable[[Callable[..., Any]], Tool]: ...
def tool(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Make a function a tool, and register it by name. The options are the fields of `Tool`."""

    def decorate(function: Callable[..., Any]) -> Tool:
        if not callable(function):
            raise TypeError(f"@tool takes a function. To name one, write @tool(name={function!r}).")
        made = Tool(function, **options)
        if not function.__module__.startswith("hermes."):
            registered[made.name] = made
        return made

    return decorate(function) if function else decorate


def _outcome(result: Any) -> Outcome:
    if isinstance(result, Outcome):
        return result
    if isinstance(result, Image):
        return Outcome("An image.", images=(result,))
    if isinstance(result, dict) and result.get("status") == "error":
        message = result.get("message") or result.get("error") or _as_text(result)
        kind = str(result.get("error_type") or "tool_error")
        return Outcome(str(message), kind, fatal=result.get("fatal") is True)
    if isinstance(result, str) and result.startswith(_SAYS_ERROR):
        return Outcome(result, "tool_error")
    if result is None or (isinstance(result, str | list | dict | tuple) and not result):
        return Outcome("The tool finished, and returned nothing.")
    return Outcome(_as_text(result))


def _as_text(result: Any) -> str:
    if isinstance(result, str | bytes):
        return result if isinstance(result, str) else decode(result)
    try:
        data = msgspec.to_builtins(result, enc_hook=plain, str_keys=True)
    except TypeError:  # keys that JSON cannot have; the call itself has worked
        return str(result)
    return (
        data
        if isinstance(data, str)
        else json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    )


def plain(value: Any) -> Any:
    """Data for an object that JSON does not know. One that can describe itself does so."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if (text := str(value)) != object.__repr__(value):
        return text
    if isinstance(value, Iterable):
        return dict(value) if hasattr(value, "keys") else list(value)
    fields = getattr(value, "__dict__", {})
    return {name: field for name, field in fields.items() if not name.startswith("_")} or text
