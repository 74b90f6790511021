"""A sample of the everyday tasks through smolagents' CodeAgent, on the embedded model's server.

    python -m venv /tmp/smol && /tmp/smol/bin/pip install "smolagents[openai]"
    python benchmarks/everyday_smolagents.py /tmp/smol/bin/python [--every 60] [--seconds 180]

The agent has its own prompt, and may open files and import what the tasks need. Its code runs in
Hermes's sandbox, with the network on so that it can reach the server, and the same judge scores it.
"""

import argparse
import asyncio
import json
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from hermes.config import load
from hermes.config.secrets import Secrets
from hermes.evals.suite import load_suite
from hermes.evals.trials import faults_of, furnish
from hermes.models.embedded import serve
from hermes.resources import Resources
from hermes.runtime.result import Result
from hermes.tools.context import Context
from hermes.tools.sandbox import run_confined

MODEL = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
AGENT = """
import json, sys, smolagents
base, key, task = sys.argv[1:]
model = smolagents.OpenAIServerModel("local", base, key, temperature=0, max_tokens=700)
agent = smolagents.CodeAgent(
    [], model, additional_authorized_imports=["*"], verbosity_level=-1,
    executor_kwargs={"additional_functions": {"open": open}},
    step_callbacks=[lambda step, **_: print("step", step.token_usage, flush=True)],
)
if task:
    print(json.dumps(str(agent.run(task, max_steps=12))))
else:  # have the server read the long prompt, as it has Hermes's before a timed run
    start = [{"role": "system", "content": agent.system_prompt}, {"role": "user", "content": "New"}]
    model.client.chat.completions.create(model="local", messages=start, max_tokens=1)
"""


async def run_agent(command, task, workspace, config, seconds):
    async with Resources() as resources:
        context = Context(
            config=config, workspace=workspace, secrets=Secrets(config), resources=resources
        )
        done = await run_confined([*command, task], context, timeout=seconds)
    if done.code:
        raise SystemExit(done.stderr)
    return done


async def attempt(case, command, config, seconds):
    with TemporaryDirectory() as folder:
        workspace = Path(folder).resolve()
        before, began = furnish(workspace, case), time.monotonic()
        done = await run_agent(command, case.task, workspace, config, seconds)
        answer = "" if done.timed_out else json.loads(done.stdout.splitlines()[-1])
        status = "limit" if done.timed_out else "completed"
        result = Result(run_id="", status=status, output=answer)
        faults = await faults_of(result, case, config, workspace, before)
    taken = f"{time.monotonic() - began:.0f} s, {done.stdout.count('step TokenUsage')} steps"
    print("FAIL" if faults else "pass", case.name, taken, *faults[:1], flush=True)
    return not faults


async def main(options):
    python = str(options.python.absolute())
    places = [python, "-c", "import sys; print(sys.prefix); print(sys.base_prefix)"]
    readable = subprocess.check_output(places, text=True).splitlines()
    config = load(None, {"sandbox": {"network": True, "read": readable}})
    cases = load_suite(Path(__file__).parent / "everyday/tuning.yaml").cases[:: options.every]
    async with Resources() as shared:
        served = await serve(MODEL, config, shared, lambda notice: print(notice.text))
        command = [python, "-c", AGENT, served.base_url, served.api_key]
        with TemporaryDirectory() as folder:
            await run_agent(command, "", Path(folder).resolve(), config, 3600)
        solved = [await attempt(case, command, config, options.seconds) for case in cases]
    print(f"Solved {sum(solved)} of {len(solved)}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("python", type=Path, help="a Python that has smolagents")
    parser.add_argument("--every", type=int, default=60, help="take every Nth task")
    parser.add_argument("--seconds", type=float, default=180, help="for each task")
    asyncio.run(main(parser.parse_args()))
