"""Small PDF and Word files, made by hand."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def pdf(*lines):
    def names(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer, file = PdfWriter(), io.BytesIO()
    page = writer.add_blank_page(600, 800)
    font = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica", "Encoding": "/WinAnsiEncoding"}
    page[NameObject("/Resources")] = names(Font=names(F=names(**{k: NameObject(v) for k, v in font.items()})))
    content = ContentStream(None, writer)
    shown = "".join(f"({line}) Tj T* " for line in lines)
    content.set_data(f"BT /F 11 Tf 14 TL 40 760 Td {shown}ET".encode("cp1252"))
    page.replace_contents(content)
    writer.write(file)
    return file.getvalue()


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def table_row(*cells):
    return "<w:tbl><w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells) + "</w:tr></w:tbl>"


def docx(*blocks):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        body = f'<w:document xmlns:w="{WORD}"><w:body>{"".join(blocks)}</w:body></w:document>'
        archive.writestr("word/document.xml", body)
    return file.getvalue()
