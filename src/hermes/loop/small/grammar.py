"""The moves on offer, as a grammar that llama.cpp decodes under (GBNF)."""

import json
import re

from hermes.loop.small import moves, recipes
from hermes.loop.small.blanks.base import FIGURE, GAPS, TEXT, WRITTEN
from hermes.loop.small.job import Job
from hermes.loop.small.numerals import figures, in_digits
from hermes.loop.small.openings import program_start
from hermes.loop.small.scene import BUILT_IN, Scene
from hermes.loop.values import Json, ToolSpec

# No line of code starts with "with" or "try": a model that opens files itself gets the line ends
# wrong, and one that catches errors prints them as the result.
_RULES = r"""
answer ::= [^\x00]+
program ::= start ("\n"? (" "* comment)? line)* "```"
comment ::= "# " ([^U\n`] | "U" [^s\n`]) [^\n`]{4,160} "\n"
line ::= " "* ([^ #tw`\n] | "w" [^i`\n] | "wi" [^t`\n] | "t" [^r`\n] | "tr" [^y`\n]) code* "\n"
code ::= [^`\n[] | "[" ([^'`] | "'" key)
string ::= "\"" ([^"\\\x00-\x1f] | "\\" (["\\/nrt] | "u" [0-9a-fA-F]{4}))* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,15})
number ::= integer ("." [0-9]{1,15})?
boolean ::= "true" | "false"
array ::= "[" (value (", " value)*)? "]"
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
value ::= string | number | boolean | array | object | "null"
"""
_DRAFT_RULES = r"""root ::= {root} "```"
text ::= [-#$(/]? word (word | [ !#-@\x5b\x5d-_{{-~]){{0,40}}
word ::= {word}
figure ::= {figure}
written ::= [^"\\\n.,'] ([^"\\\n] | "\\" ["n])*
"""
MOST_WORDS = 600
_KINDS = ("string", "integer", "number", "boolean", "array", "object")


def of(scene: Scene, offer: moves.Offer) -> str:
    """For what follows the opening, if the reply has one."""
    job = scene.job
    if offer.writes:
        return 'root ::= ([^`] | "`" [^`])+ "```"'
    if offer.draft:
        return _of_draft(offer.draft, job)
    # A sum goes better with its figures named than with a plan.
    start = "line" if job.wish.means("reckon") else "comment line"
    rules = f"\nstart ::= {start}\nkey ::= {_keys(job)}{_RULES}"
    if offer.is_program:
        return f"root ::= program{rules}"
    program = f"({_text(program_start(job, recipes.nearest(job)[1]))} program)"
    choices = [program if t == "run_python" else _action(scene.tools[t], job) for t in offer.tools]
    if offer.answer:
        # Else it may go on in the language of an example.
        first = "[ -~] " if job.task.isascii() and job.changed else ""
        choices.append(f'("Answer: " {first}answer)')
    return f"root ::= {' | '.join(choices)}{rules}"


def _of_draft(draft: recipes.Draft, job: Job) -> str:
    """Text that the model supplies is made of words from the task and its files."""
    skipped, pieces = len(draft.settled), []
    for ways in draft.pieces:
        if rest := [way[skipped:] for way in ways if len(way) >= skipped]:
            pieces.append(f"({' | '.join(map(_with_gaps, rest))})")
        skipped = max(skipped - len(ways[0]), 0)
    source = " ".join([job.task, *job.named, *map(job.shown, job.pages.values())])
    found = dict.fromkeys(re.findall(r"[A-Za-z]+|[^\x00-\x7f]", source)[:MOST_WORDS])
    words = {form: 0 for word in found for form in (word, word.lower(), word.capitalize())}
    amounts = figures(in_digits(job.task))
    return _DRAFT_RULES.format(
        root=" ".join(pieces),
        word=" | ".join(["[0-9]", *map(_text, words)]),
        figure=" | ".join(map(_text, amounts)) or "[0-9]+",
    )


def _with_gaps(way: str) -> str:
    rules = {TEXT: "text", WRITTEN: "written", FIGURE: "figure"}
    return " ".join(rules.get(part) or _text(part) for part in re.split(f"([{GAPS}])", way))


def _keys(job: Job) -> str:
    """To read a table, only its own columns. It would translate their names."""
    pages = job.pages.values()
    writes_table = job.must_change and not any(name.endswith(".txt") for name in job.new_names)
    if writes_table or not pages or not all(page.table and page.holds == "rows" for page in pages):
        return r"[^`\n]"
    return " | ".join(_text(repr(name)[1:]) for page in pages for name in page.table[0]) or '"\'"'


def _action(tool: ToolSpec, job: Job) -> str:
    properties = tool.parameters.get("properties", {})
    required = tool.parameters.get("required", ())
    if tool.name == "write_file" and job.missing:
        properties = properties | {"path": {"enum": job.missing}}
    needed = [_pair(name, properties.get(name, {})) for name in required]
    others = [_pair(name, schema) for name, schema in properties.items() if name not in required]
    if tool.name in BUILT_IN:
        others = []  # their options only mislead it
    pairs = ' ", " '.join(needed)
    if others:
        other = f"({' | '.join(others)})"
        pairs = f'{pairs} (", " {other}){{0,4}}' if needed else f'({other} (", " {other}){{0,4}})?'
    start = _text(f'{{"action": "{tool.name}", "params": {{')
    return f'({start} {pairs} "}}}}")'


def _pair(name: str, schema: Json) -> str:
    kind = schema.get("type") if schema.get("type") in _KINDS else "value"
    choices = " | ".join(_text(json.dumps(v, ensure_ascii=False)) for v in schema.get("enum", ()))
    return f"{_text(json.dumps(name, ensure_ascii=False) + ': ')} ({choices or kind})"


def _text(literal: str) -> str:
    escaped = (f"\\x{ord(c):02x}" if c in '"\\' or c < " " else c for c in literal)
    return f'"{"".join(escaped)}"'
