"""transcribe: speech to text with Whisper, on this machine."""

import math
from pathlib import Path

from hermes.errors import ToolError, needs_extra
from hermes.tools.context import Context
from hermes.tools.paths import existing_file
from hermes.tools.tool import tool

MOST_HOURS = 4
MOST_SECONDS = 3 * 3600
MOST_MEMORY = 12 * 2**30
# No playlists, which would have FFmpeg open other files and addresses.
_FORMATS = "aac,aiff,amr,asf,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,wav"


@tool(read_only=True, timeout=math.inf)
async def transcribe(context: Context, path: str, language: str | None = None) -> str:
    """Turn the speech in an audio or video file into lines of `[mm:ss] text`. It is slow, and does
    not tell speakers apart. `language` is a code such as zh or en; by default it is detected.
    """
    from hermes.tools.apart import apart

    file = existing_file(context, path)
    settings, config = context.config.settings.tools.transcribe, context.config
    # Never relative to the current folder, where a workspace could supply the model.
    folder = (config.project or config.home) / Path(settings.model).expanduser()
    model = str(folder) if folder.is_dir() else settings.model
    arguments = file, model, language or settings.language
    return await apart(f"Transcribing {path}", MOST_SECONDS, _run, *arguments, memory=MOST_MEMORY)


def _run(file: Path, model: str, language: str | None) -> str:
    with needs_extra("speech"):
        import av
        from faster_whisper import WhisperModel, decode_audio

    with av.open(str(file), options={"format_whitelist": _FORMATS}) as container:
        if not container.streams.audio:
            raise ToolError(f"{file.name} has no sound.", "bad_input")
        if (container.duration or 0) / av.time_base > MOST_HOURS * 3600:
            raise ToolError(f"The limit is {MOST_HOURS} hours. Split the recording.", "too_large")
    audio = decode_audio(str(file))
    whisper = WhisperModel(_weights(model), device="cpu", compute_type="int8")
    # Whisper makes words up for silence, and repeats itself when fed its own text.
    options = {"vad_filter": True, "condition_on_previous_text": False}
    segments, _ = whisper.transcribe(audio, language=language, **options)
    lines = (f"[{s.start // 60:02.0f}:{int(s.start) % 60:02}] {s.text.strip()}" for s in segments)
    return "\n".join(lines) or f"No speech was heard in {file.name}."


def _weights(model: str) -> str:
    from faster_whisper import download_model

    if Path(model).is_absolute():
        return model
    try:
        return str(download_model(model))
    except Exception as error:
        raise ToolError(
            f"Cannot get the Whisper model {model}: {str(error).splitlines()[0]} The user can set "
            "HF_ENDPOINT to a mirror, or tools.transcribe.model to a folder.",
            "missing_model",
        ) from None
