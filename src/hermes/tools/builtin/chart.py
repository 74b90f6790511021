"""plot_chart: a PNG from given numbers, or straight from a query."""

import math
from typing import Any

from hermes.errors import ToolError
from hermes.resources import in_thread
from hermes.system.files import write_bytes
from hermes.tables.cells import Form
from hermes.tools.context import Context
from hermes.tools.drawing import Chart, Kind, draw
from hermes.tools.paths import writable
from hermes.tools.tool import tool

MOST_POINTS = {"bar": 200, "barh": 200, "line": 10_000, "scatter": 10_000, "pie": 20}
MOST_SERIES = 10


@tool(writes="path", timeout=math.inf)
async def plot_chart(
    context: Context,
    path: str,
    kind: Kind = "bar",
    labels: list[str | float] | None = None,
    series: dict[str, list[float | None]] | None = None,
    database: str = "",
    sql: str = "",
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    read_as: dict[str, Form] | None = None,
) -> str:
    """Draw a chart to a .png `path`. Give `labels` (the x values) and `series`, as in
    {"Sales": [3, 5]}; or `database` and `sql` as for query_db: the first column holds the labels,
    and each other is a series. For other kinds of chart use run_python.
    """
    from hermes.tools.apart import apart
    from hermes.tools.builtin.query import ask

    if (target := writable(context, path)).suffix.lower() != ".png":
        raise ToolError("The path must end in .png.", "invalid_arguments")
    notes: tuple[str, ...] = ()
    if database and sql:
        names, rows, cut, notes = await ask(context, database, sql, read_as or {})
        if cut:
            raise ToolError(f"The query gives more than {len(rows)} rows. Aggregate them.")
        labels = [row[0] for row in rows]
        series = {name: [row[at] for row in rows] for at, name in enumerate(names) if at}
    chart = Chart(kind, labels or [], _numbers(kind, labels, series), title, x_label, y_label)
    await in_thread(write_bytes, target, await apart("Drawing", 120, draw, chart))
    done = f"Wrote {path}: a {kind} chart of {', '.join(chart.series)}, {len(chart.labels)} points."
    return "\n".join([done, *(f"[{note}]" for note in notes)])


def _numbers(
    kind: Kind, labels: list[Any] | None, series: dict[str, list[Any]] | None
) -> dict[str, list[float]]:
    def refusal(problem: str) -> ToolError:
        return ToolError(problem, "invalid_arguments")

    if not labels or not series:
        raise refusal("There is nothing to draw. Give labels and series, or a query with rows.")
    most_series = 1 if kind == "pie" else MOST_SERIES
    if len(labels) > MOST_POINTS[kind] or len(series) > most_series:
        raise refusal(f"A {kind} chart takes {MOST_POINTS[kind]} labels and {most_series} series.")
    numbers = {}
    for name, values in series.items():
        if len(values) != len(labels):
            raise refusal(f"{name} has {len(values)} values, but there are {len(labels)} labels.")
        try:
            numbers[name] = [math.nan if value is None else float(value) for value in values]
        except (TypeError, ValueError):
            raise refusal(f"{name} must hold numbers. Only the first column is labels.") from None
        if kind == "pie" and not (all(value >= 0 for value in numbers[name]) and any(values)):
            raise refusal("A pie cannot show missing or negative values, or only zeros. Use bar.")
    return numbers
