"""Times the default tools on small and on very large inputs: python benchmarks/tools.py

It writes about 1.5 GB to a temporary folder. Each case runs in a process of its own, so that its
peak memory is its own. CPU time includes that of the commands, where the sandbox reports it.
"""

import asyncio
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hermes.config import load
from hermes.config.secrets import Secrets
from hermes.errors import ToolError
from hermes.tools.builtin import BUILT_IN
from hermes.tools.context import Context

# What is timed: the workspace, the tool, its arguments, the sandbox, and how often.
CASES = {
    "Read 1 kB": ("few", "read_file", {"path": "small.txt"}, "auto", 2000),
    "Read 1 kB of Chinese": ("few", "read_file", {"path": "chinese.txt"}, "auto", 2000),
    "1 GB log: first page": ("few", "read_file", {"path": "big.log"}, "auto", 1),
    "1 GB log: last page": (
        "few",
        "read_file",
        {"path": "big.log", "offset": 16_000_000},
        "auto",
        1,
    ),
    "1 GB log: search": ("few", "search_files", {"pattern": "FATAL", "path": "big.log"}, "auto", 1),
    "1 GB log: `cat`": ("few", "run_shell", {"command": "cat big.log"}, "auto", 1),
    "50 MB line: read": ("few", "read_file", {"path": "line.txt"}, "auto", 1),
    "50 MB line: search": (
        "few",
        "search_files",
        {"pattern": "end$", "path": "line.txt"},
        "auto",
        1,
    ),
    "50 MB line: edit": (
        "few",
        "edit_file",
        {"path": "line.txt", "old": "end", "new": "."},
        "auto",
        1,
    ),
    "Runaway expression": (
        "few",
        "search_files",
        {"pattern": "(a|aa)+$", "path": "a.txt"},
        "auto",
        1,
    ),
    "100,000 files: list": ("many", "list_files", {"pattern": "*.md"}, "auto", 1),
    "100,000 files: search": ("many", "search_files", {"pattern": "FATAL"}, "auto", 1),
    "100,000 files: `true`": ("many", "run_shell", {"command": "true"}, "auto", 5),
    "`true`, bubblewrap": ("few", "run_shell", {"command": "true"}, "bubblewrap", 50),
    "`true`, Landlock": ("few", "run_shell", {"command": "true"}, "landlock", 50),
}


def make_inputs(root: Path) -> None:
    (few := root / "few").mkdir()
    (few / "small.txt").write_text("An ordinary line of text, of no great length.\n" * 22)
    (few / "chinese.txt").write_text("这是一行普通的文字，不算太长。\n" * 22, "utf-8")
    (few / "line.txt").write_text("word " * 10_000_000 + "end")
    (few / "a.txt").write_text("a" * 200 + "!")
    with (few / "big.log").open("w") as log:
        for _ in range(1601):
            log.write("2027-01-02 10:00:00 INFO GET /api/orders/12345 took 17 ms, ok\n" * 10_000)
        log.write("FATAL\n")
    for number in range(100_000):
        (folder := root / f"many/{number // 100}").mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(f"Note {number}.\n" * 20)


def cpu_seconds() -> float:
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in used)


async def measure(root: Path, case: str) -> list[float]:
    folder, name, arguments, sandbox, times = CASES[case]
    tool = next(entry for entry in BUILT_IN if entry.name == name).load()
    config = load(None, {"sandbox": sandbox})
    context = Context(config=config, workspace=root / folder, secrets=Secrets(config))
    if times > 1:
        await tool.invoke(arguments, context)  # imports, and the probe
    start, cpu = time.perf_counter(), cpu_seconds()
    for _ in range(times):
        try:
            assert (await tool.invoke(arguments, context)).ok
        except ToolError as error:
            assert (case, error.kind) == ("Runaway expression", "too_slow"), error
    spent = [(time.perf_counter() - start) / times, (cpu_seconds() - cpu) / times]
    await context.resources.close()
    return [*spent, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]


def main() -> None:
    with tempfile.TemporaryDirectory() as root:
        subprocess.run([sys.executable, __file__, root], check=True)
        print("| Work | Time, ms | CPU, ms | Peak memory, MiB |\n| --- | --: | --: | --: |")
        for case in CASES:
            env = os.environ | {"HERMES_HOME": f"{root}/home"}
            printed = subprocess.check_output([sys.executable, __file__, root, case], env=env)
            wall, cpu, memory = json.loads(printed)
            print(f"| {case} | {wall * 1000:,.2f} | {cpu * 1000:,.2f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(asyncio.run(measure(Path(sys.argv[1]).resolve(), sys.argv[2])))
    elif len(sys.argv) == 2:
        make_inputs(Path(sys.argv[1]))
    else:
        main()
