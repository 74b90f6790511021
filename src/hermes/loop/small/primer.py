"""A small model's system prompt and worked examples. They never vary, so the cache holds them."""

from collections.abc import Container, Iterator
from itertools import chain

from hermes.loop import prompts
from hermes.loop.small.recipes import Example
from hermes.loop.small.scene import BUILT_IN, Scene, spelled, stated
from hermes.loop.text import one_line
from hermes.loop.values import Call, Message, Request, ToolSpec

SYSTEM = 'You do tasks in a folder of files. When a task is done, reply "Answer:" and the result.'
PYTHON = "To compute, count or change something, write a short Python program."
ACTIONS = 'To use a tool, reply {"action": NAME, "params": {...}}.'


def heading(path: str) -> str:
    """How a reply starts that is the whole text of a file."""
    return f"New {path}:\n```\n"


def _python(code: str) -> Call:
    return Call("run_python", {"code": code.strip()})


_EXAMPLES = [
    Example("", "What are pencil leads made of?", "Answer: They are made of graphite and clay."),
    Example(
        "",
        "Start a file ideas.md with the text: Paint the fence.",
        Call("write_file", {"path": "ideas.md", "content": "Paint the fence.\n"}),
    ),
    Example(
        "Files: diary/may.md, diary/cover.png, diary/june.md",
        "How many characters do the Markdown files in diary have?",
        _python("""
names = files('diary/*.md')
# Add up the lengths of their texts
print(sum(len(read(name)) for name in names))"""),
        "Output:\n4821",
        "They have 4821 characters.",
    ),
    Example(
        "Files: a.wav, b.wav, old/x.dat, cover.png, art/logo.png",
        "Put the recordings in audio, duplicate cover.png in art, and throw old/x.dat away.",
        _python("""
names = files('*.wav')
# Useful: move(source, target), copy(source, target), delete(name)
# Move the .wav files, copy one file and delete another
move(names, 'audio')
copy('cover.png', 'art')
delete('old/x.dat')"""),
    ),
    Example(
        "trips.csv:\ndriver,km\nAna,12.5\n...",
        "Which driver made the shortest trip in trips.csv?",
        _python("""
rows = load('trips.csv')
# Useful: row['driver']
# Find the driver with the smallest km
row = min(rows, key=lambda row: row['km'])
print(row['driver'])"""),
    ),
    Example(
        "talk.md:\nOK, so it is OK.",
        "Spell out OK as okay all through talk.md.",
        _python("""
text = read('talk.md')
# Replace OK with okay
save('talk.md', text.replace('OK', 'okay'))"""),
    ),
    Example(
        "bread.md:\nLet it rise for 2 hours.\nBake it for 35 minutes.",
        "How long does bread.md say to bake?",
        "Answer: It says to bake for 35 minutes.",
    ),
    Example(
        "team.csv:\nname,club,points\nBo,red,4\n...",
        "In team.csv, note in a field prize that the blue club wins 2 euros a point, and others 1.",
        _python("""
rows = load('team.csv')
# Useful: row['points'], row['club'] == 'blue'
# Give each row a prize: twice the points where the club is blue
for row in rows:
    rate = 2 if row['club'] == 'blue' else 1
    row['prize'] = row['points'] * rate
save('team.csv', rows)"""),
    ),
    Example(
        'zoo.json:\n{"city": "Graz", "pens": [{"animal": "owl", "count": 3}]}',
        "List the animals of zoo.json that are kept alone in lonely.txt.",
        _python("""
data = load('zoo.json')
# Save the animal of each pen whose count is 1
animals = [pen['animal'] for pen in data['pens'] if pen['count'] == 1]
save('lonely.txt', animals)"""),
    ),
    Example(
        "poem.txt:\n春风\n明月",
        "删掉 poem.txt 中有“月”的行，再加上“山”。",
        _python("""
lines = load('poem.txt')
# Useful: has(line, '月')
# Drop the lines that contain 月, then add a line
lines = [line for line in lines if not has(line, '月')]
lines.append('山')
save('poem.txt', lines)"""),
    ),
    Example("", "Name the longest of these words: owl, heron, crow.", "Answer: heron"),
    Example(
        "",
        "From 3 bags of 500 grams of rice, 12 friends take 90 grams each. How much is left?",
        _python("""
bags = 3
grams_per_bag = 500
friends = 12
grams_per_friend = 90
grams_left = bags * grams_per_bag - friends * grams_per_friend
print(grams_left)"""),
    ),
]
MENDING = Example(
    "cost.py:\ndef total(price, count)\n    return price * count",
    "cost.py has a syntax error. Fix it.",
    f"{heading('cost.py')}def total(price, count):\n    return price * count\n```",
)
WRITING = Example(
    "",
    "Write cube.py, which prints the cube of 4.",
    f"{heading('cube.py')}print(4 ** 3)\n```",
)
_OWN_TOOL = Example(
    "Tools:\nget_weather(city): The weather now.",
    "Is it warm in Oslo?",
    Call("get_weather", {"city": "Oslo"}),
    "Output:\n3 degrees",
    "No, it is 3 degrees.",
)


def standard(tools: Container[str] = BUILT_IN) -> Request:
    """How every request begins. With the default tools it is the same for all users."""
    listed = [f"{name}({BUILT_IN[name]})" for name in BUILT_IN if name in tools and BUILT_IN[name]]
    lines = [SYSTEM, PYTHON if "run_python" in tools else "", ACTIONS, *listed]
    usable = (e for e in _EXAMPLES if isinstance(e.move, str) or e.move.name in tools)
    return Request("\n".join(filter(None, lines)), tuple(chain(*map(_turns, usable))))


def instructions(usual_system: str) -> list[str]:
    """The user's own."""
    added = usual_system.removeprefix(prompts.SYSTEM).split("\n")
    return [line for line in added if line and "find_tool" not in line]


def primed(usual_system: str, scene: Scene, like: Example | None) -> Request:
    """The scene after the examples. Between them come the user's own tools and instructions.

    `like` is one more example, which goes just before the task in hand.
    """
    start, (first, *rest) = standard(scene.tools), scene.turns
    own = [_signature(scene.tools[name]) for name in scene.own_tools]
    preface = "\n".join([*instructions(usual_system), *(["Tools:", *own] if own else [])])
    turns = [Message("user", f"{preface}\n\n{first.text}".lstrip()), *rest]
    turns[scene.start : scene.start] = _turns(like) if like else ()
    return Request(start.system, (*start.messages, *(_turns(_OWN_TOOL) if own else ()), *turns))


def _turns(example: Example) -> Iterator[Message]:
    move, task = example.move, stated(example.task)
    yield Message("user", f"{example.shown}\n\n{task}".lstrip())
    yield Message("assistant", move if isinstance(move, str) else spelled(move))
    if example.result:
        yield Message("user", f"{example.result}\n\n{task}")
        yield Message("assistant", f"Answer: {example.answer}")


def _signature(tool: ToolSpec) -> str:
    names = ", ".join(tool.parameters.get("properties", {}))
    return f"{tool.name}({names}): {one_line(tool.description, 200)}"
