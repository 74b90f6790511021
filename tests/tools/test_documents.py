import asyncio
import io
import os
import time
import zipfile

import pytest
from data_samples import write_pdf, write_workbook

from hermes.errors import ToolError
from hermes.tools import documents
from hermes.tools.apart import apart
from hermes.tools.documents import read_document as read

pytest.importorskip("pypdfium2")
Pillow = pytest.importorskip("PIL.Image")


def test_a_pdf_is_converted_once_until_it_changes(workspace):
    path = write_pdf(workspace / "合同.PDF", ["Rent is due\non Monday", ""])
    assert documents.is_document(path)
    text = read(path)
    assert text.startswith("[Page 1 of 2]\nRent is due\non Monday\n\n[Page 2 of 2]\n(No text")
    assert read(path) is text
    assert "Friday" in read(write_pdf(path, ["Friday"]))
    assert "Friday" in asyncio.run(documents.pdf_text(path.read_bytes()))


def test_word_keeps_headings_and_tables(workspace):
    def paragraph(text, style="Normal"):
        return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'

    row = f"<w:tr><w:tc>{paragraph('a_b')}</w:tc><w:tc>{paragraph('12')}</w:tc></w:tr>"
    body = f"<w:body>{paragraph('计划', 'Heading1')}<w:tbl>{row}</w:tbl></w:body>"
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path := workspace / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{space}">{body}</w:document>')
    assert read(path).startswith("# 计划\n\n| a_b | 12 |")


def test_slides_come_with_their_notes(workspace):
    deck = pytest.importorskip("pptx").Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    slide.shapes.title.text, slide.notes_slide.notes_text_frame.text = "Plan", "Smile"
    deck.save(path := workspace / "a.pptx")
    assert read(path) == "[Slide 1]\nPlan\n\nNotes: Smile"


def test_every_sheet_is_read(workspace):
    path = write_workbook(workspace / "a.xlsx", 一月=[["a, b", 0.1 + 0.2, 3]], b=[[1], ["=A1*2"]])
    assert read(path) == '[Sheet 一月]\n"a, b",0.3,3\n\n[Sheet b]\n1\n#UNCALCULATED(=A1*2)'


def test_a_photo_is_turned_upright_and_shrunk_and_a_small_picture_is_left_alone(workspace):
    (turned := Pillow.Exif())[274] = 6
    Pillow.new("RGB", (4000, 1000)).save(workspace / "a.jpg", exif=turned)
    assert Pillow.open(io.BytesIO(read(workspace / "a.jpg").data)).size == (500, 2000)
    Pillow.new("RGB", (9, 9)).save(path := workspace / "misnamed.jpg", "PNG")
    assert (read(path).media_type, read(path).data) == ("image/png", path.read_bytes())


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.xlsx", "a.png"])
def test_a_damaged_file_is_named(workspace, name):
    (workspace / name).write_bytes(b"%PDF-1.4 nothing")
    with pytest.raises(ToolError, match=f"Reading {name} failed"):
        read(workspace / name)


def test_a_zip_bomb_is_refused_unopened(workspace):
    with zipfile.ZipFile(path := workspace / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "x")
        archive.infolist()[0].file_size = 2**31
    with pytest.raises(ToolError, match="holds 2048 MiB"):
        read(path)


@pytest.mark.parametrize(
    ("seconds", "work", "memory", "cause"),
    [
        (0.5, (time.sleep, 60), 2**30, "limit of 0.5 s"),
        (60, (time.sleep, 60), 2**20, "limit of 1 MiB"),
        (60, (os._exit, 3), 2**30, "crashed"),
    ],
)
def test_work_that_spins_swells_or_crashes_is_an_error(seconds, work, memory, cause):
    with pytest.raises(ToolError, match=cause):
        asyncio.run(apart("It", seconds, *work, memory=memory))


def test_nothing_is_imported_from_the_current_folder(workspace, monkeypatch):
    (workspace / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(workspace)
    assert asyncio.run(apart("It", 60, abs, -1)) == 1
