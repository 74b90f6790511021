"""PDF, Word, PowerPoint and spreadsheet files as text, and pictures in a size that models take."""

import asyncio
import csv
import io
import zipfile
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from hermes.errors import ToolError, needs_extra
from hermes.loop.values import Image
from hermes.tools.apart import apart
from hermes.tools.sheets import SPREADSHEETS, sheets, spelled

MOST_BYTES = 500 * 2**20  # of a file, and of what it unpacks to
MOST_CHARACTERS = 30_000_000
MOST_SECONDS = 120
LONGEST_SIDE = 2000
MOST_IMAGE_BYTES = 3 * 2**20


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _READERS


def read_document(path: Path) -> str | Image:
    """Blocks, so call it in a thread. The last few results are kept, for paging."""
    return _converted(path, version_of(path))


async def pdf_text(data: bytes) -> str:
    return await apart("Reading the PDF", MOST_SECONDS, _pdf, data)


def version_of(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def check_size(path: Path) -> None:
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
    if size > MOST_BYTES:
        problem = f"{path.name} holds {size >> 20} MiB, and the limit is {MOST_BYTES >> 20} MiB."
        raise ToolError(f"{problem} Read a part of it with run_python.", "too_large")


@lru_cache(maxsize=4)
def _converted(path: Path, version: tuple[int, ...]) -> str | Image:
    return asyncio.run(apart(f"Reading {path.name}", MOST_SECONDS, _convert, path))


def _convert(path: Path) -> str | Image:
    check_size(path)
    with needs_extra("documents"):
        result = _READERS[path.suffix.lower()](path)
    return result or f"{path.name} holds no text."


def _joined(parts: Iterator[str]) -> str:
    text = io.StringIO()
    for part in parts:
        text.write(f"{part}\n\n")
        if text.tell() > MOST_CHARACTERS:
            problem = f"The document has more than {MOST_CHARACTERS:,} characters."
            raise ToolError(f"{problem} Use query_db for a sheet, else run_python.", "too_large")
    return text.getvalue().strip()


def _pdf(source: Path | bytes) -> str:
    with needs_extra("documents"):
        import pypdfium2

    def pages(document: Any) -> Iterator[str]:
        for number, page in enumerate(document, 1):
            text = page.get_textpage().get_text_range()
            page.close()
            # PDFium marks a hyphen at the end of a line with U+FFFE.
            text = text.replace("\r\n", "\n").replace("\ufffe", "-").strip()
            yield f"[Page {number} of {len(document)}]\n{text or '(No text: blank, or a scan.)'}"

    return _joined(pages(pypdfium2.PdfDocument(source)))


def _word(path: Path) -> str:
    import mammoth

    with path.open("rb") as file:
        no_data = mammoth.images.img_element(lambda _: {"src": "image"})
        html = mammoth.convert_to_html(file, convert_image=no_data).value
    return _joined(iter([as_markdown(html)]))


def as_markdown(html: str) -> str:
    from markdownify import markdownify

    plain: dict[str, Any] = {"escape_asterisks": False, "escape_underscores": False}
    return markdownify(html, heading_style="atx", table_infer_header=True, **plain)


def _slides(path: Path) -> str:
    from pptx import Presentation

    def texts(shapes: Any) -> Iterator[str]:
        for shape in shapes:
            yield from texts(getattr(shape, "shapes", ()))
            if getattr(shape, "has_table", False):
                yield as_csv([cell.text for cell in row.cells] for row in shape.table.rows)
            elif shape.has_text_frame and shape.text:
                yield shape.text.replace("\v", "\n")

    def parts() -> Iterator[str]:
        for number, slide in enumerate(Presentation(str(path)).slides, 1):
            yield "\n".join([f"[Slide {number}]", *texts(slide.shapes)])
            if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
                yield f"Notes: {notes.text}"

    return _joined(parts())


def _workbook(path: Path) -> str:
    tables = ((name, as_csv(map(spelled, row) for row in rows)) for name, rows in sheets(path))
    return _joined(f"[Sheet {name}]\n{table}" for name, table in tables)


def as_csv(rows: Any) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().removesuffix("\n")


def _picture(path: Path) -> Image:
    from PIL import ExifTags, ImageOps
    from PIL.Image import new
    from PIL.Image import open as open_image

    image = open_image(path)
    upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
    small = max(image.size) <= LONGEST_SIDE and path.stat().st_size <= MOST_IMAGE_BYTES
    if image.format in ("PNG", "JPEG") and small and upright:
        image.load()  # a damaged picture would make the provider refuse every later request
        return Image(f"image/{image.format.lower()}", path.read_bytes())
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    front = ImageOps.exif_transpose(image).convert("RGBA")
    page, data = new("RGB", front.size, "white"), io.BytesIO()
    page.paste(front, mask=front)
    page.save(data, "JPEG", quality=85)
    return Image("image/jpeg", data.getvalue())


_READERS: dict[str, Callable[[Path], str | Image]] = {
    ".pdf": _pdf,
    ".docx": _word,
    ".pptx": _slides,
    **dict.fromkeys(SPREADSHEETS, _workbook),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff"), _picture),
}
