"""The first lines of a program. Hermes writes them, and the model goes on from there."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from hermes.loop.small.clues import any_of
from hermes.loop.small.job import Job
from hermes.loop.small.moments import moments
from hermes.loop.small.operations import MOVE, RENAME
from hermes.loop.small.pages import Page
from hermes.loop.small.subject import base
from hermes.loop.small.wording import QUOTED, in_digits

REWRITE_AFTER = 2  # programs that got nowhere
_DECIMALS = re.compile(r"\b(\d) ?(?:decimal|位小数)", re.A)
_STARTING = re.compile(r"""(start|begin)\w* with ["'“]?([\w-]+)""", re.I)
_ADVICE = {
    r"unsupported operand .*\bstr\b|could not convert|is missing": "Skip the missing values",
    r"IndexError|not enough values": "Skip empty lines",
    r"list indices must": "Go through the list with a for loop",
    r"string indices must": "Each line is a string",
    r"'generator' and": "Get each value with next() or sum()",
    r"save them once": "Collect the values in a list, and save it at the end",
    r"would lose": "Keep all the other lines",
}


def program_start(job: Job) -> str:
    """It loads the named files, and notes what to heed. A model follows its own comments."""
    clues = ", ".join(dict.fromkeys(_clues(job)))
    notes = [f"Useful: {clues}"] * bool(clues) + _advice(job)
    return f"```python\n{_loading(job)}" + "".join(f"# {note}\n" for note in notes)


def shape(job: Job) -> str:
    """What the first lines give the model to work on."""
    wish, pages = job.wish, _loaded(job)
    # Handed all the names, it would move or delete them all.
    by_rule = (
        wish.says("means_all", "ranks")
        or job.endings
        or job.name_parts
        or job.text_parts
        or job.spared
    )
    picks = wish.operations and not (wish.operations[0] == RENAME or wish.says("by_content"))
    sorts_out = wish.operations == [MOVE] and len(job.endings) > 1 and " go" in wish.own_words
    if job.pattern and (by_rule or not picks) and not sorts_out:
        return "names"
    if job.facts and len(job.facts) == len(pages):
        return "sum"
    if len(pages) != 1:
        return "several" if pages else "files" if job.about_here else "sum"
    if pages[0].holds == "lines":
        counts = wish.says("counts_words") or (wish.says("counts_times") and not pages[0].is_list)
        in_one_go = wish.says("replaces") or not (job.missing or wish.says("by_line", "at_an_end"))
        as_text = counts or (job.must_change and in_one_go)
        return "text" if as_text ^ (job.fruitless >= REWRITE_AFTER) else "lines"
    in_place = job.must_change and not job.missing  # then it would save the records alone
    return "rows" if pages[0].records_key is not None and not in_place else pages[0].holds


def _loaded(job: Job) -> list[Page]:
    return [page for page in job.pages.values() if page.can_load and not job.wish.runs]


def _loading(job: Job) -> str:
    """Told to load them, a model does not make up their data."""
    pages = _loaded(job)
    match shape(job):
        case "names":
            names = f"files({job.pattern!r})"
            others = f"[name for name in {names} if name not in {job.spared!r}]"
            return f"names = {others if job.spared else names}\n"
        case "sum" if not pages:
            return moments(job.task) if job.wish.tells_time else ""
        case "files" | "several" | "sum":
            pairs = zip(_variables(pages), pages, strict=True)
            return "".join(job.facts.get(p.path) or f"{n} = load({p.path!r})\n" for n, p in pairs)
        case "text":
            return f"text = read({pages[0].path!r})\n"
        case kind:
            records = f"rows = data[{pages[0].records_key!r}]\n" if kind != pages[0].holds else ""
            body = (
                "[1:]" if pages[0].has_heading and job.wish.says("ranks") and job.only_reads else ""
            )
            return f"{pages[0].holds} = load({pages[0].path!r}){body}\n{records}"


def _variables(pages: Sequence[Page]) -> list[str]:
    stems = [re.sub(r"\W", "_", PurePosixPath(page.path).stem.lower()) for page in pages]
    if len(set(stems)) < len(stems) or not all(s.isascii() and s.isidentifier() for s in stems):
        return [f"{page.holds}{number}" for number, page in enumerate(pages, 1)]
    return [f"{stem}_{page.holds}" for stem, page in zip(stems, pages, strict=True)]


def _clues(job: Job) -> Iterator[str]:
    kind = shape(job)
    yield from _calls(job) if job.wish.handles else ()
    if kind == "files" and not job.wish.handles:
        yield from (f"save({name!r}, text)" for name in job.missing if name not in job.wish.files)
    if places := _DECIMALS.search(in_digits(job.wish.words)):
        yield f"round(result, {places[1]})"
    if kind == "names" and job.text_parts:
        yield f"has(read(name), {job.text_parts[0]!r})"
    elif kind == "names" and len(job.endings) > 1 and job.wish.operations:
        yield f"name.endswith({tuple(job.endings)!r})"
    elif kind == "names" and job.name_parts:
        test = _STARTING.search(job.wish.words)
        yield f"basename(name).startswith({test[2]!r})" if test else any_of("name", job.name_parts)
    elif kind == "text":
        quotes = {quote[1:-1] for quote in QUOTED.findall(job.wish.words)}
        there = {quote for quote in quotes if quote in _loaded(job)[0].text}
        if job.must_change and len(quotes) == 2 and len(there) == 1:  # it mixes up their order
            yield f"text.replace({min(there)!r}, {min(quotes - there)!r})"
    else:
        for page, clues in zip(job.pages.values(), job.clues, strict=True):
            is_template = kind == "several" and "{" in page.text and page.holds == "lines"
            if not (is_template or page.path in job.facts):
                yield from clues.code(by_path=page.holds == "data" and kind != "rows")


def _calls(job: Job) -> list[str]:
    """With the names filled in, where there is one call to make."""
    wish = job.wish
    is_sweeping = set(job.named) <= set(wish.files) and wish.says("sweeps", "overwrites")
    if len(wish.operations) != 1 or len(job.named) != 1 or is_sweeping:
        return wish.operations
    verb, _, parameters = wish.operations[0][:-1].partition("(")
    source, target = job.named[0], _target(job)
    rest = [repr(target) if target else word for word in parameters.split(", ")[1:]]
    return [f"{verb}({', '.join([repr(source), *rest])})"]


def _target(job: Job) -> str:
    wish, name = job.wish, "".join(job.new_names)
    if len(job.new_names) > 1 or wish.says("both"):
        return ""
    if "/" in name or wish.operations == [RENAME]:
        return name
    if wish.says("same_folder"):
        return name and f"{job.named[0].removesuffix(base(job.named[0]))}{name}"
    return job.destination + name if job.destination or not wish.says("some_folder") else ""


def _advice(job: Job) -> list[str]:
    failed = job.steps[len(job.steps) - job.fruitless :]
    errors = "\n".join(step.outcome.text for step in failed if step.outcome.error)
    notes = [advice for pattern, advice in _ADVICE.items() if re.search(pattern, errors)]
    if "KeyError" in errors:
        notes += (f"The keys are {page.table[0]}" for page in _loaded(job) if page.table)
    if job.owes_change and not job.wish.handles and any(step.outcome.ok for step in failed):
        notes.append("Make the change, then save it to the file")
    return notes
