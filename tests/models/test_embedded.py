import asyncio
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import aiohttp
import psutil
import pytest
from support import wait_for

from hermes.config import load
from hermes.errors import ConfigError
from hermes.models import ModelError
from hermes.models.embedded import convert, serve, weights
from hermes.resources import Resources

pytest.importorskip("xllamacpp")
pytestmark = pytest.mark.timeout(600)
TINY = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
ROOT = Path(__file__).parents[2]


def hosts(parent):
    return [c for c in psutil.Process(parent).children() if "embedded" in " ".join(c.cmdline())]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def ask(served, key, text):
    body = {"messages": [{"role": "user", "content": text}], "temperature": 0, "max_tokens": 12}
    url, headers = f"{served.base_url}/chat/completions", {"Authorization": f"Bearer {key}"}
    async with aiohttp.request("POST", url, json=body, headers=headers) as response:
        return response.status, await response.text()


def serve_once(name, **settings):
    async def start():
        async with Resources() as shared:
            return await serve(name, load(None, settings), shared, lambda _: None)

    return asyncio.run(start())


def test_the_converted_model_answers_behind_a_key_and_comes_back_if_it_dies(capfd):
    async def use():
        async with Resources() as shared:
            start = (TINY, load(), shared, lambda _: None)
            served, same = await asyncio.gather(serve(*start), serve(*start))
            assert served is same
            assert (served.info.small, served.info.window) == (True, 8192)
            assert "Paris" in (await ask(served, served.api_key, "What is France's capital?"))[1]
            assert (await ask(served, "wrong", "Hello"))[0] == 401
            (host,) = hosts(os.getpid())
            host.kill()
            while psutil.pid_exists(host.pid):
                await asyncio.sleep(0.05)
            await asyncio.sleep(0.5)
            again = await serve(*start)
            assert (await ask(again, again.api_key, "Hello"))[0] == 200

    asyncio.run(use())
    assert not hosts(os.getpid())
    assert capfd.readouterr() == ("", "")


def test_a_run_on_the_real_model_uses_the_examples_that_were_read_before(hermes, workspace):
    (workspace / "json.py").write_text("raise SystemExit('the workspace was imported')")
    flags = ["--model", TINY, "--json", "--max-iterations", 2, "--config", workspace / "c.yaml"]
    (workspace / "c.yaml").write_text("model: {max_tokens: 30}")
    command = [sys.executable, "-P", "-m", "hermes", "run", "What is France's capital?", *flags]
    done = subprocess.run(list(map(str, command)), cwd=workspace, capture_output=True, text=True)
    usage = json.loads(done.stdout)["usage"]
    assert usage["output_tokens"] > 0
    assert usage["cached_tokens"] > 900
    assert "llama" not in done.stderr.lower()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("stop", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_the_model_ends_with_the_command(workspace, stop, code):
    command = [sys.executable, "-m", "hermes", "run", "Tell a long story.", "--model", TINY]
    with subprocess.Popen(command, cwd=workspace, stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if "Loading" in line)
        (host,) = hosts(run.pid)
        run.send_signal(getattr(signal, stop))
        assert "Traceback" not in run.stderr.read()
    assert run.returncode == code
    wait_for(lambda: is_gone(host))


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        (None, ConfigError, "There is no file"),
        (b"<html>", ConfigError, "not a GGUF file"),
        (b"GGUF\x03\0\0\0" + b"\x01" * 9, ModelError, "cannot load"),
    ],
)
def test_bad_weights_get_a_plain_message(tmp_path, content, error, message):
    if content:
        (tmp_path / "模型.gguf").write_bytes(content)
    with pytest.raises(error, match=message):
        serve_once(f"local:{tmp_path / '模型.gguf'}", cache_dir=tmp_path)


def test_a_failed_download_names_the_mirror_setting_and_other_ways(tmp_path, scripted, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", scripted("Not a hub.").url)
    with pytest.raises(ConfigError, match=r"(?s)HF_ENDPOINT.*--base-url"):
        serve_once("local", cache_dir=tmp_path)
    assert not list(tmp_path.rglob("*.gguf"))


def test_short_memory_is_said_and_the_lighter_model_used(tmp_path, monkeypatch):
    (lighter := tmp_path / weights.LIGHTER / "SmolLM2-1.7B-Instruct.gguf").parent.mkdir(
        parents=True
    )
    lighter.touch()
    monkeypatch.setattr(weights, "DEFAULT_NEEDS_BYTES", 1e15)
    said = []
    assert weights.Library(str(tmp_path), said.append).find("") == lighter
    assert "memory" in said[0].text


def test_an_interrupted_conversion_leaves_nothing_broken(tmp_path):
    def interrupt(report):
        if getattr(report, "doing", "").startswith("Converting"):
            raise KeyboardInterrupt

    name = TINY.removeprefix("local:")
    with pytest.raises(KeyboardInterrupt):
        weights.Library(str(tmp_path), interrupt).find(name)
    made = weights.Library(str(tmp_path), lambda _: None).find(name)
    assert made.read_bytes() == weights.Library(None, lambda _: None).find(name).read_bytes()
    assert not list(tmp_path.rglob("*.safetensors"))


def test_a_model_of_another_family_is_refused_before_its_weights_are_fetched(tmp_path):
    (description := tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(ConfigError, match="-GGUF"):
        convert.Source("some/model", description, description, description)


def test_the_usual_quantization_is_chosen_from_a_repository():
    files = ["README.md", "mmproj-Q4_K_M.gguf", "m-BF16.gguf", "m-q8_0.gguf", "m-Q4_0.gguf"]
    assert weights.choose_gguf([*files, "m-q4_k_m.gguf"]) == "m-q4_k_m.gguf"
    assert weights.choose_gguf(files[:4]) == "m-q8_0.gguf"
    assert weights.choose_gguf(["m-Q4_K_M-00001-of-00002.gguf"]) is None


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_the_first_task_of_the_readme_comes_out_right(hermes):
    command = re.search(r"bin/hermes (run .*)", (ROOT / "README.md").read_text("utf-8"))[1]
    done = hermes(*shlex.split(command), "--json", cwd=ROOT)
    result = json.loads(done.stdout)
    assert (result["status"], result["changed_files"]) == ("completed", [])
    assert result["output"] == "696.5"
