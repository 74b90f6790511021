"""The child process: it gets the weights, serves them, and reports on its standard output."""

import _thread
import glob
import os
import re
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import msgspec
import psutil

from hermes.errors import ConfigError
from hermes.loop.events import Notice
from hermes.loop.small import SMALL_PARAMETERS, primer
from hermes.loop.values import Json
from hermes.models.embedded.messages import Failed, Order, Ready, Report, Tell
from hermes.models.embedded.weights import Library

# Unless it is set, the window is the smaller of this and what the model was trained on.
WINDOW = 32_768
SET_ASIDE_MIB = 768  # holds the state of the run while a request on the side is answered
_TRAINED_WINDOW = re.compile(rb"\.context_length\x04\0\0\0(.{4})", re.S)  # a GGUF key of type u32


def main() -> None:
    reports = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # whatever a library prints goes to the log
    # Threads that spin while they wait slow a busy machine to a crawl.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    import xllamacpp

    def tell(report: Report) -> None:
        reports.write(msgspec.json.encode(report) + b"\n")

    order, key = msgspec.json.decode(sys.stdin.buffer.readline(), type=tuple[Order, str])
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        library = Library(order.folder, tell)
        path = library.find(order.weights)
        (states := library.folder / ".states").mkdir(parents=True, exist_ok=True)
        window = _window(path, order.window)
    except (ConfigError, OSError) as error:
        return tell(Failed(str(error)))

    tell(Notice(f"Loading {path.stem} on this machine."))
    params = xllamacpp.CommonParams()
    params.model.path, params.n_ctx, params.api_keys = str(path), window, [key]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
    params.verbosity = 1  # errors only
    params.ui = params.endpoint_slots = params.warmup = False
    params.cache_ram_mib, params.slot_save_path = SET_ASIDE_MIB, f"{states}{os.sep}"
    if not any(device["type"].name.endswith("GPU") for device in xllamacpp.get_device_info()):
        # On a CPU, flash attention makes each token take half as long again.
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        params.n_ubatch = 128  # without it, memory grows with the batch times the window
    try:
        server = xllamacpp.Server(params)
    except RuntimeError:
        sys.exit(f"llama.cpp cannot load {path}.")
    ask = partial(_ask, server.listening_address, key)
    if small := ask("/v1/models")["data"][0]["meta"]["n_params"] <= SMALL_PARAMETERS:
        _prime(ask, path, states, tell)
    tell(Ready(server.listening_address, path.stem, window, small))
    try:
        while True:
            time.sleep(0.05)
    finally:
        os._exit(0)  # an orderly end would wait for the reply in hand


def _end_with_parent() -> None:
    os.read(0, 1)
    _thread.interrupt_main()  # so that a half-written file is removed
    time.sleep(0.5)
    os._exit(1)


def _window(path: Path, wanted: int | None) -> int:
    with path.open("rb") as file:
        header = file.read(2**20)
    if not header.startswith(b"GGUF"):
        raise ConfigError(f"{path} is not a GGUF file.")
    found = _TRAINED_WINDOW.search(header)
    return min(wanted or WINDOW, int.from_bytes(found[1], "little") if found else sys.maxsize)


def _threads() -> int:
    if (wanted := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return max(int(wanted), 1)
    return max(psutil.cpu_count(logical=False) or 1, min(os.cpu_count() or 1, 4))


def _ask(address: str, key: str, path: str, body: Json | None = None) -> Any:
    data = None if body is None else msgspec.json.encode(body)
    request = Request(address + path, data, {"Authorization": f"Bearer {key}"})
    with build_opener(ProxyHandler({})).open(request) as response:
        return msgspec.json.decode(response.read())


def _prime(ask: Callable[..., Any], weights: Path, folder: Path, tell: Tell) -> None:
    """Load the model's state after the worked examples. Reading them takes a CPU half a minute."""
    start = primer.standard()
    messages = [{"role": "system", "content": start.system}]
    messages += ({"role": message.role, "content": message.text} for message in start.messages)
    identity = repr((messages, weights.stat().st_mtime_ns, version("xllamacpp")))
    kept = folder / f"{weights.stem[:80]}.{sha256(identity.encode()).hexdigest()[:16]}.state"
    with suppress(OSError):
        ask("/slots/0?action=restore", {"filename": kept.name})
        return
    tell(Notice("The model is reading its instructions. Later runs will skip this."))
    messages.append({"role": "user", "content": "Task:"})
    with suppress(OSError):  # such as a window too small or a full disk: it is only slower
        ask("/v1/chat/completions", {"messages": messages, "max_tokens": 1})
        for outdated in folder.glob(f"{glob.escape(weights.stem[:80])}.*"):
            outdated.unlink()
        ask("/slots/0?action=save", {"filename": (draft := f"{kept.name}.{os.getpid()}")})
        (folder / draft).replace(kept)


if __name__ == "__main__":
    main()
