"""How a chart looks. matplotlib's settings are global, so this runs in a child process."""

import io
import math
import re
import warnings
from datetime import datetime
from typing import Any, Literal, NamedTuple

from hermes.errors import ToolError, needs_extra

Kind = Literal["bar", "barh", "line", "scatter", "pie"]
_COLOURS = "2f6fb3 e8873a 3d9a6b c9484d 8668b5 4fb0c6 d4a72c 8c6d5a d57cae 7d8590"
_CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "PingFang SC", "Hiragino Sans GB"),
    *("Microsoft YaHei", "SimHei", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Noto Sans CJK JP"),
    "Arial Unicode MS",
)
_STYLE: Any = {
    "text.parse_math": False,  # "$5 to $9" is not a formula
    "font.size": 11,
    "axes.axisbelow": True,
    "axes.edgecolor": "#b0b6bd",
    "axes.formatter.useoffset": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlepad": 14,
    "axes.titlesize": 15,
    "date.converter": "concise",
    "grid.color": "#e6e9ed",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}


class Chart(NamedTuple):
    kind: Kind
    labels: list[Any]
    series: dict[str, list[float]]
    title: str
    x_label: str  # names the labels, even where they run downwards
    y_label: str


def draw(chart: Chart) -> bytes:
    with needs_extra("data"):
        import matplotlib
        from matplotlib.figure import Figure

    matplotlib.rcdefaults()
    matplotlib.rcParams.update(_STYLE)
    matplotlib.rcParams["font.family"] = ["DejaVu Sans", *_fonts(str(chart))]
    matplotlib.rcParams["axes.prop_cycle"] = f"cycler(color={['#' + c for c in _COLOURS.split()]})"
    bars = len(chart.labels) * (len(chart.series) + 1) if chart.kind == "barh" else 0
    figure = Figure((9, min(max(5, 1 + bars * 0.14), 40)), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.set_title(chart.title, wrap=True, loc="center" if chart.kind == "pie" else "left")
    (_pie if chart.kind == "pie" else _plot)(axes, chart)
    picture = io.BytesIO()
    with warnings.catch_warnings(record=True) as said:
        figure.savefig(picture, format="png")
    for warning in said:
        if glyph := re.match(r"Glyph (\d+)", str(warning.message)):
            raise ToolError(
                f"No installed font has {chr(int(glyph[1]))}. Leave it out, or for Chinese have "
                "the user install Noto Sans CJK (on Debian, fonts-noto-cjk).",
                "missing_font",
            )
    return picture.getvalue()


def _fonts(text: str) -> list[str]:
    from matplotlib.font_manager import FontManager, fontManager

    if text.isascii():
        return []
    if not set(_CHINESE_FONTS) & set(fontManager.get_font_names()):
        fontManager.ttflist = FontManager().ttflist  # its cached list may be older than the font
    return [name for name in _CHINESE_FONTS if name in fontManager.get_font_names()][:1]


def _pie(axes: Any, chart: Chart) -> None:
    (values,) = chart.series.values()
    style = {"width": 0.45, "edgecolor": "white", "linewidth": 2}
    wedges = axes.pie(values, startangle=90, counterclock=False, wedgeprops=style)[0]
    pairs = zip(chart.labels, values, strict=True)
    shares = [f"{_text(label)}  {value / sum(values):.1%}" for label, value in pairs]
    axes.legend(wedges, shares, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def _plot(axes: Any, chart: Chart) -> None:
    sideways, bars = chart.kind == "barh", chart.kind.startswith("bar")
    along, across = (axes.yaxis, axes.xaxis) if sideways else (axes.xaxis, axes.yaxis)
    count, width = len(chart.labels), 0.72 / len(chart.series)
    scale = None if bars else _scale(chart.labels)
    drawn = []
    for index, values in enumerate(chart.series.values()):
        if bars:
            places = [place - 0.36 + width * (index + 0.5) for place in range(count)]
            drawn.append(getattr(axes, chart.kind)(places, values, width))
            if count * len(chart.series) <= (60 if sideways else 14):
                axes.bar_label(drawn[-1], [_figure(v) for v in values], padding=3, fontsize=9)
        else:
            style = "o" if chart.kind == "scatter" else "o-" if count <= 40 else "-"
            drawn += axes.plot(scale or range(count), values, style, markersize=4.5, linewidth=2)
    if not scale:
        step = 1 if sideways else math.ceil(count / 50)
        names = [_text(label) for label in chart.labels[::step]]
        crowded = not sideways and len(names) * max(len(name.encode()) + 2 for name in names) > 90
        slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        along.set_ticks(range(0, count, step), names, **slant)
    elif all(isinstance(x, float) and x.is_integer() for x in scale):
        along.get_major_locator().set_params(integer=True)
    if sideways:
        axes.set_ylim(count - 0.4, -0.6)
    along.set_label_text(chart.x_label)
    across.set_label_text(chart.y_label or (next(iter(chart.series)) if len(drawn) == 1 else ""))
    across.set_major_formatter(lambda value, _: f"{round(value, 12) + 0:,.12g}")
    across.grid(True)
    if len(drawn) > 1:
        axes.legend(drawn, chart.series, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _scale(labels: list[Any]) -> list[Any] | None:
    """Numbers and dates keep their distances."""
    if all(not isinstance(label, str) and hasattr(label, "real") for label in labels):
        return [float(label) for label in labels]
    try:
        return [datetime.fromisoformat(str(label)) for label in labels]
    except ValueError:
        return None


def _text(label: Any) -> str:
    text = (
        f"{label:.15g}" if isinstance(label, float) else "(none)" if label is None else str(label)
    )
    return text if len(text) <= 40 else f"{text[:39]}…"


def _figure(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{value:,.2f}".rstrip("0").rstrip(".") if abs(value) >= 1 else f"{value:.3g}"
