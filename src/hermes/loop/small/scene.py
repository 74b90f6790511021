"""The run so far, as a small model is shown it."""

import json
import re

from hermes.loop.events import Checked
from hermes.loop.small.glossary import gloss
from hermes.loop.small.handover import handed_on
from hermes.loop.small.job import Job, Step
from hermes.loop.small.pages import Page
from hermes.loop.small.parts import parts
from hermes.loop.small.programs import own_part
from hermes.loop.small.wording import HAN, shared
from hermes.loop.state import State
from hermes.loop.text import clip
from hermes.loop.values import Call, Image, Message, Outcome

LOOK = "look_"  # starts the id of a call that Hermes made
GUESS = "is a guess, found in no result"
RESULT_TOKENS = 600
RESTATED_TOKENS = 150
GLOSSED_CHARACTERS = 150
BUILT_IN = {  # with the arguments that it is told of
    "list_files": "path",
    "read_file": "path",
    "write_file": "path, content",
    "edit_file": "path, old, new",
    "search_files": "pattern",
    "run_shell": "command",
    "run_python": "",
}
_BEYOND_IT = ("update_plan", "recall", "find_tool", "ask_user")
_BRIEFING = re.compile(r"(.*)\n\n(\[Now: [^\n]*)\n?(.*)", re.S)
_SILENT = "Exit code 0, no output."
_UNLIKELY = re.compile(r"0(\.0)?|-[\d.]+|None|\[\]|\{\}|set\(\)")


class Scene:
    """Made in one pass over the history, so that `turns` only ever changes at its end."""

    def __init__(self, state: State) -> None:
        self.state, loop = state, state.setup.loop
        self.first_tool = "update_plan" if loop.planning == "always" else loop.first_tool
        hidden = set(_BEYOND_IT) - {self.first_tool}
        self.tools = {tool.name: tool for tool in state.tools if tool.name not in hidden}
        self.own_tools = [name for name in self.tools if name not in BUILT_IN]
        self.turns: list[Message] = []
        self.evidence = ""
        self.changed: list[str] = []  # since the user spoke
        self.told: list[str] = []  # the answers to its earlier parts
        self.advanced = False  # the last thing that happened was a useful step
        self._outcomes = {call.ref: ended.outcome for call, ended in state.recent}
        self._unsaid: list[str] = []
        self._unshown: list[Image] = []
        self._answered = False
        self._begin([""])
        for message in state.history.messages:
            self._take(message)
        self._speak()

    @property
    def rejected(self) -> Checked | None:
        """The checks that its answer has just failed."""
        checked, _ = self.state.last_check or (None, 0)
        failed = checked and not all(verdict.passed for verdict in checked.verdicts)
        return checked if failed and self._answered else None

    def _begin(self, tasks: list[str], is_whole: bool = False) -> None:
        task, *self._later = tasks
        self._is_whole = is_whole  # it has yet to be split into its parts
        self.job = Job(task, bool(self.own_tools), "run_python" in self.tools)
        self.start = len(self.turns)  # of the job's own
        self.untouched, self._restated = True, False  # nothing but looks, so far

    def _take(self, message: Message) -> None:
        calls = (message.call,) if message.call else message.calls
        self._unshown += message.images
        self.advanced = False
        if message.voice in ("user", "earlier"):
            self._hear(message.text)
        elif calls and calls[0].id.startswith(LOOK):
            if message.call:
                self._look(message.call, message)
        else:
            self.untouched = False
            if message.call:
                self._step(message.call, message)
            elif message.voice:
                self._unsaid.append(message.text.removeprefix("[Hermes] "))
            elif not calls:
                self._speak(Message("assistant", f"Answer: {message.text}"))
                self._answered = True
                self.evidence += f"\n{message.text}"

    def _hear(self, text: str) -> None:
        briefed = _BRIEFING.fullmatch(text)
        task, now, notes = briefed.groups() if briefed else (text, "", "")
        if self.job.task and not self._answered:  # it steers the work in hand
            task = "\n".join([self.job.task, *self._later, task])
        self.changed, self.told, self._answered = [], [], False
        self._begin([task], is_whole=True)
        self._unsaid += [now if self.job.wish.says("needs_date") else "", notes]

    def _look(self, call: Call, result: Message) -> None:
        job = self.job
        if call.name == "list_files":
            lines = result.text.split("\n")[1:] if result.ok else []
            names = [re.sub(r" \d+$", "", line) for line in lines if not line.startswith("[")]
            job.take_listing(names, whole := result.ok and len(names) == len(lines))
            if self._is_whole and not self.own_tools:
                self._begin(parts(job.task, job.wish_for))
                (job := self.job).take_listing(names, whole)
            self._unsaid.append(job.files_line)
            return
        if call.name == "search_files" and (path := call.arguments.get("path")) in job.pages:
            job.sought_in.add(path)
            job.pages[path] = job.pages[path].with_lines(result.text)
            return
        if call.name == "search_files":
            job.take_search(result.text if result.ok else "")
            self._unsaid = [s for s in self._unsaid if not (job.named and s.startswith("Files: "))]
            return
        job.looked_at.add(path := call.arguments["path"])
        if result.ok:
            messages = self.state.history.messages
            same = (m for m in messages if m.call and m.call.ref == result.same_as)
            page = job.pages[path] = Page.of(path, next(same, result).text)
            self._unsaid.append(job.shown(page))

    def _step(self, call: Call, result: Message) -> None:
        job = self.job
        outcome = self._outcomes.get(call.ref) or Outcome(result.text, "" if result.ok else "error")
        printed, self._answered = _printed(call, outcome), False
        has_run = (
            call.name == "run_shell" and job.wish.means("run") and outcome.error == "exit_status"
        )
        self.advanced = has_run or (
            outcome.ok and bool(outcome.changed or _tells(job, call, printed))
        )
        job.steps.append(Step(call, outcome, printed, self.advanced))
        self.changed += outcome.changed
        if not (self.advanced or outcome.changed):
            # Shown a try that failed, a small model copies it. So it hears only of the error.
            if not outcome.ok:
                self._unsaid.append(f"A try failed: {_cause(call, outcome)}")
            return
        self._speak(Message("assistant", spelled(call)))
        label = "Output" if outcome.ok else "Error"
        self._unsaid += [
            printed and f"{label}:\n{clip(printed, RESULT_TOKENS)}",
            f"Changed: {', '.join(outcome.changed[:8])}" if outcome.changed else "",
            job.undone,
        ]
        if self._later and self.advanced and not job.undone:
            self.advanced, (task, *later) = False, self._later
            self.told += [printed] * (
                call.name in ("run_python", "run_shell") and not job.must_change
            )
            # The next part is done as if it were the only one.
            del self.turns[self.start :], self._unsaid[:]
            self._begin([handed_on(job, task), *later])

    def _speak(self, *reply: Message) -> None:
        """What is still unsaid, and then the task, which it otherwise forgets."""
        task = clip(self.job.task, RESTATED_TOKENS) if self._restated else self.job.task
        text = "\n\n".join(filter(None, [*self._unsaid, stated(task, self.job)]))
        self.turns += [Message("user", text, images=tuple(self._unshown)), *reply]
        self.evidence += "".join(f"\n{s}" for s in (*self._unsaid, task) if GUESS not in s)
        self._unsaid, self._unshown, self._restated = [], [], True


def stated(task: str, job: Job | None = None) -> str:
    task = job.posed if job and job.wish.kind == "reckon" else task
    is_glossed = HAN.search(task) and len(task) <= GLOSSED_CHARACTERS
    english = is_glossed and gloss(task, _names(job) if job else ())
    return f"Task: {task}\nIn English: {english}" if english else f"Task: {task}"


def _names(job: Job) -> list[str]:
    """Of files and folders, and all that the task quotes from a file."""
    pages = job.pages.values()
    cells = (str(cell) for page in pages for row in page.table for cell in row)
    phrases = (p for page in pages for p in shared(job.wish.words, page.text.split("\n")))
    return [*job.named, *job.folders, *job.wish.files, *filter(HAN.search, (*cells, *phrases))]


def spelled(call: Call) -> str:
    if call.name == "run_python":
        return f"```python\n{own_part(str(call.arguments.get('code')))}\n```"
    return json.dumps({"action": call.name, "params": call.arguments}, ensure_ascii=False)


def _tells(job: Job, call: Call, printed: str) -> bool:
    """Whether a call that changed no file has brought the task any further."""
    seen = any(earlier.printed == printed for earlier in job.steps)
    if call.name != "run_python":
        return not (seen and job.undone)
    if job.owes_change:
        return False
    # A wrong program often finds nothing. That needs a second opinion.
    return bool(printed) and (seen if _UNLIKELY.fullmatch(printed) else not (seen and job.undone))


def _printed(call: Call, outcome: Outcome) -> str:
    wrote = call.name in ("write_file", "edit_file") and outcome.ok
    return "" if wrote or outcome.text == _SILENT else outcome.text.strip()


def _cause(call: Call, outcome: Outcome) -> str:
    """A traceback's is in its last line."""
    lines = [line for line in outcome.text.strip().split("\n") if not line.startswith("[")]
    return clip(lines[-1] if call.name == "run_python" and lines else outcome.text, 100)
