"""Blanks in a calculation from the figures of a task."""

import re

from hermes.loop.small.blanks.base import Blanks
from hermes.loop.small.numerals import all_figures

_DEGREES = re.compile(
    r"(-?\d+(?:\.\d+)?) ?(?:°|degrees?|度)? ?([CF](?![a-df-z]{2})|[CcFf][ea][lh]|[摄华])"
)
_UNITS = {
    "hours": r"h(?:ours?|rs?)?\b|个?小时|个?钟头",
    "minutes": r"min\w*|分",
    "days": r"days?|nights?|天",
    "weeks": r"weeks?|周|个?星期",
}


class Sums(Blanks):
    @property
    def _figures(self) -> list[str]:
        return all_figures(self.job.posed)

    def pair(self) -> list[str]:
        """The larger first."""
        figures = sorted(self._figures, key=float, reverse=True)
        return [", ".join(figures)] * (len(figures) == 2)

    def options(self) -> list[str]:
        """A price by the month and one for the year."""
        if len(self._figures) != 2 or not (self.says("monthly") and self.says("yearly")):
            return []
        low, high = sorted(self._figures, key=float)
        return [
            f"12 * {low}, {high}" if float(high) > 4 * float(low) else f"12 * {low}, 12 * {high}"
        ]

    def factors(self) -> list[str]:
        """Not where a month or a minute may hide another."""
        spans = re.findall(r"(?i)year|month|week|day|hour|minute|[年月周天]|小时|分钟", self.words)
        is_plain = len({span.lower() for span in spans}) < 2 and "%" not in self.words
        return [" * ".join(self._figures)] * (is_plain and 1 < len(self._figures) < 4)

    def priced(self) -> list[str]:
        percents = re.findall(r"(\d+(?:\.\d+)?) ?(?:%|per ?cent)", self.job.posed)
        prices = [figure for figure in self._figures if figure not in percents]
        return [f"{prices[0]}, {percents[0]}"] if len(prices) == len(percents) == 1 else []

    def worked(self) -> list[str]:
        """With its working, which has the amount too."""
        if self.says("net"):
            return ["cents(price / (1 + percent / 100))"]
        if self.wish.means("percent"):
            return ["part"]
        sign = "-" if self.wish.means("discount") else "+"
        return [f"f'{{price {sign} part:.10g}} ({{price}} {sign} {{part:.10g}})'"]

    def degrees(self) -> list[str]:
        said = _DEGREES.search(self.words)
        if not said or "kelvin" in self.words.lower():
            return []
        return [f"({said[1]} - 32) * 5 / 9" if said[2][0] in "Ff华" else f"{said[1]} * 9 / 5 + 32"]

    def duration(self) -> list[str]:
        words = re.sub(r"\d+ ?[点:] ?\d* ?分?|\d+ ?月 ?\d+ ?[日号]", "", self.digits)
        words = re.sub(r"(\d+(?:\.\d+)?) ?(?:hours?|h) (\d+)(?! ?min)\b", r"\1 hours \2 min", words)
        found = {u: re.findall(rf"(\d+(?:\.\d+)?)[ -]?(?:{p})", words) for u, p in _UNITS.items()}
        spans = [f"{unit}={' + '.join(amounts)}" for unit, amounts in found.items() if amounts]
        return [", ".join(spans)] * bool(spans)

    def elapsed(self) -> list[str]:
        if self.duration() or self.says("pause"):
            return []
        minutes = "(time2 - time1).seconds // 60"
        if self.says("in_minutes"):
            return [minutes]
        return [f"'%d hours %d minutes' % divmod({minutes}, 60)"]
