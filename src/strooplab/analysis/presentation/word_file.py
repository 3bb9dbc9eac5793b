"""Renders the paper's text, tables and figures as a Word file, in the manner of APA style."""

import html
import io
import re
from collections.abc import Mapping
from typing import Any

import docx
import pandas as pd
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.presentation import page, paper
from strooplab.analysis.presentation.folder import GENERATOR
from strooplab.analysis.presentation.model import Heading, Quotation, TableView
from strooplab.analysis.results.summary import Summary
from strooplab.text.messages import Text, joined, message
from strooplab.text.wording import Edge, worded

_MARGIN, _WIDTH = Cm(2.2), Cm(16.6)  # of the text, which fits both A4 and Letter
_FONT = "Times New Roman"


def rendered(
    summary: Summary,
    tests: pd.DataFrame,
    pictures: Mapping[str, bytes],
    cut_intervals: bool,
    edge: Edge,
) -> bytes:
    """`pictures` are the figures as PNG, by name."""
    file, mark = WordFile(edge), SIMULATED_NOTE if summary.simulated else ""
    for block in paper.text(summary, tests):
        if isinstance(block, Heading):
            file.paragraph(block.text, "Heading 1")
        for text in block.paragraphs if isinstance(block, Quotation) else ():
            file.paragraph(text)
    for n, (title, view) in enumerate((own for own in paper.tables(summary) if own[1]), 1):
        file.caption(message("paper.table.number", n=n), title)
        file.table(view)
        cut = message("report.table.not_shown", n=view.left_out) if view.left_out else ""
        file.paragraph(joined([mark, cut]), "Caption")
    drawn = (own for own in paper.figures(summary, cut_intervals) if own.name in pictures)
    for n, drawing in enumerate(drawn, 1):
        file.caption(message("paper.figure_number", n=n), drawing.caption)
        file.picture(pictures[drawing.name])
    return file.saved()


class WordFile:
    def __init__(self, edge: Edge) -> None:
        self._edge = edge
        self.document: Any = docx.Document()
        about, (section,) = self.document.core_properties, self.document.sections
        # Word puts its user's name here on saving, and then the file is no longer ours to replace.
        about.author = about.last_modified_by = GENERATOR
        about.comments, about.language = "", edge.language
        section.page_width, section.page_height = Cm(21), Cm(29.7)
        section.left_margin = section.right_margin = _MARGIN
        styles = self.document.styles
        styles.add_style("Table Text", styles["Normal"].type).base_style = styles["Normal"]
        for name, size in (("Normal", 11), ("Heading 1", 13), ("Caption", 9), ("Table Text", 9)):
            # The template's own fonts and colours go by its theme, which would win over ours.
            styles[name].element._remove_rPr()
            font = styles[name].font
            font.name, font.size, font.color.rgb = _FONT, Pt(size), RGBColor(0, 0, 0)
        styles["Heading 1"].font.bold = True
        styles["Normal"].element.rPr.append(_element("lang", val=edge.language))
        cells = styles["Table Text"].paragraph_format
        cells.space_before, cells.space_after, cells.line_spacing = Pt(1), Pt(1), 1

    def paragraph(self, text: Text, style: str = "Normal", emphasis: str = "") -> Any:
        return self._write(self.document.add_paragraph(style=style), text, emphasis)

    def caption(self, number: Text, title: Text) -> None:
        for text, emphasis in ((number, "bold"), (title, "italic")):
            own = self._write(self.document.add_paragraph(), text, emphasis)
            own.paragraph_format.keep_with_next, own.paragraph_format.space_after = True, Pt(3)

    def picture(self, png: bytes) -> None:
        """As wide as the text, unless it would then be taller than a page."""
        shape = self.document.add_picture(io.BytesIO(png), width=Cm(16))
        if (excess := shape.height / Cm(22)) > 1:
            shape.width, shape.height = round(shape.width / excess), Cm(22)

    def table(self, view: TableView) -> None:
        table = self.document.add_table(0, len(view.columns))
        table.autofit = False
        borders = _element("tblBorders")
        borders.extend(_element(side, val="single", sz="8") for side in ("top", "bottom"))
        table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(borders)
        for column, width in zip(table.columns, self._widths(view), strict=True):
            column.width = width
        head = self._row(table, view, [column.title for column in view.columns])
        head._tr.get_or_add_trPr().append(_element("tblHeader"))
        for cell in head.cells:
            cell._tc.get_or_add_tcPr().append(rule := _element("tcBorders"))
            rule.append(_element("bottom", val="single", sz="4"))
        for heading, rows in view.groups:
            if heading:
                first, *_, last = table.add_row().cells
                self._cell(first.merge(last), heading, "italic")
            for row in rows:
                self._row(table, view, row)

    def _widths(self, view: TableView) -> list[int]:
        """Numbers stay on one line, and words may wrap."""
        rows = [row for _, own in view.groups for row in own]
        letters = []
        for place, column in enumerate(view.columns):
            longest = max(len(worded(row[place], self._edge)) for row in rows)
            title = max(map(len, worded(column.title, self._edge).split()), default=0)
            letters.append(3 + max(longest if column.numeric else min(longest, 22), title + 1))
        return [_WIDTH * own // sum(letters) for own in letters]

    def _row(self, table: Any, view: TableView, texts: Any) -> Any:
        row = table.add_row()
        row._tr.get_or_add_trPr().append(_element("cantSplit"))
        for cell, column, text in zip(row.cells, view.columns, texts, strict=True):
            own = self._cell(cell, text)
            own.alignment = WD_ALIGN_PARAGRAPH.RIGHT if column.numeric else None
        return row

    def _cell(self, cell: Any, text: Text, emphasis: str = "") -> Any:
        (own,) = cell.paragraphs
        own._p.style = "TableText"  # by its id, as looking up a name is slow
        return self._write(own, text, emphasis)

    def _write(self, paragraph: Any, text: Text, emphasis: str = "") -> Any:
        # XML cannot hold control characters, and a user's names may.
        plain = re.sub(r"[\0-\x1f\ud800-\udfff\ufffe\uffff]", " ", worded(text, self._edge))
        for tag, inner, rest in re.findall(r"<(i|sub)>(.*?)</\1>|([^<]+)", page.typeset(plain)):
            run = paragraph.add_run(html.unescape(inner or rest))
            if tag or emphasis:
                run.bold, run.italic = emphasis == "bold", tag == "i" or emphasis == "italic"
                run.font.subscript = tag == "sub" or None
        return paragraph

    def saved(self) -> bytes:
        self.document.save(file := io.BytesIO())
        return file.getvalue()


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
