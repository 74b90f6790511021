"""Documents, recordings and a speech model, made on the spot."""

import json
import subprocess

import pytest

from hermes.errors import ToolError
from hermes.tools.drawing import Chart, draw


def write_pdf(path, pages):
    """The smallest PDF that readers take: one line of Helvetica after another."""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for page in pages:
        lines = " ".join(f"({line}) '" for line in page.splitlines())
        stream = f"BT /F1 10 Tf 12 TL 40 760 Td {lines} ET"
        fonts = "/Resources << /Font << /F1 3 0 R >> >>"
        objects.append(f"<< /Type /Page /Parent 2 0 R {fonts} /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    text, places = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        places += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    index = f"xref\n0 {size}\n0000000000 65535 f \n{places}"
    end = f"trailer << /Size {size} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF\n"
    path.write_bytes((text + index + end).encode("latin-1"))
    return path


def write_workbook(path, merged=(), **sheets):
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(path)
    return path


def speak(path, text):
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", path, text], check=True)


def whisper_folder(cache, size="small"):
    """OpenAI's own weights in CTranslate2's format. Its converter would need torch."""
    pytest.importorskip("faster_whisper")
    load_file = pytest.importorskip("safetensors.numpy").load_file
    from ctranslate2.specs import WhisperSpec
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    folder = cache.mkdir(f"whisper-{size}")
    if (folder / "tokenizer.json").exists():
        return folder

    def fetch(name):
        return hf_hub_download(f"openai/whisper-{size}", name)

    with open(fetch("config.json")) as file:
        config = json.load(file)
    shape = [config[f"{s}_{n}"] for s in ("encoder", "decoder") for n in _SHAPE]
    spec, tokenizer = WhisperSpec(*shape), Tokenizer.from_file(fetch("tokenizer.json"))
    _fill(spec, load_file(fetch("model.safetensors")))
    words = sorted(known := tokenizer.get_vocab(), key=known.get)
    words += [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(words))]
    spec.register_vocabulary(words)
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.config.lang_ids = list(range(known["<|en|>"], known["<|translate|>"]))
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


_SHAPE = "layers", "attention_heads"


def _fill(spec, weights):
    import numpy

    def dense(target, *names):
        matrices = [weights[f"{name}.weight"] for name in names]
        zeros = numpy.zeros(len(matrices[0]), "float32")
        target.weight = numpy.concatenate(matrices)
        target.bias = numpy.concatenate([weights.get(f"{name}.bias", zeros) for name in names])

    def norm(target, name):
        target.gamma, target.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(target, name, *groups):
        norm(target.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(target.linear, [*groups, ["out"]], strict=True):
            dense(linear, *(f"{name}.{part}_proj" for part in group))

    for side in ("encoder", "decoder"):
        stack, prefix = getattr(spec, side), f"model.{side}"
        stack.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
        norm(stack.layer_norm, f"{prefix}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{prefix}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            dense(layer.ffn.linear_0, f"{name}.fc1")
            dense(layer.ffn.linear_1, f"{name}.fc2")
    dense(spec.encoder.conv1, "model.encoder.conv1")
    dense(spec.encoder.conv2, "model.encoder.conv2")
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]


def need_chinese_font():
    with pytest.importorskip("matplotlib").rc_context():
        try:
            draw(Chart("bar", ["华"], {"v": [1]}, "", "", ""))
        except ToolError:
            pytest.skip("needs a Chinese font")
