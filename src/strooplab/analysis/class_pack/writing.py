"""Writes the pack's files."""

from collections.abc import Sequence
from pathlib import Path

from strooplab.analysis.class_pack.class_chart import class_chart
from strooplab.analysis.class_pack.class_scores import ClassScores
from strooplab.analysis.class_pack.other_results import SideBySide, side_by_side
from strooplab.analysis.class_pack.outline import outline
from strooplab.analysis.class_pack.pupil_sheet import pupil_columns, pupil_sheet, room
from strooplab.analysis.class_pack.teacher_sheets import comparison_sheet, teacher_sheets
from strooplab.analysis.presentation import page
from strooplab.analysis.presentation.writing import write_report
from strooplab.analysis.results.summary import Summary
from strooplab.data.exports.printed_workbook import write_printed
from strooplab.stimuli.language import load_language
from strooplab.text.messages import Message, listed, message
from strooplab.text.wording import Edge


def write_pack(
    summary: Summary, scores: ClassScores, folder: Path, earlier: Sequence[tuple[str, Summary]] = ()
) -> None:
    """`earlier` are other classes, by name, to set this one beside."""
    others = side_by_side(summary, scores.language, earlier) if scores.tasks else []
    write_class_workbook(scores, others, folder / "class.xlsx")
    (folder / "worksheet.html").write_text(worksheet(scores.language.code), "utf-8")
    if chart := class_chart(scores):
        (folder / "chart.png").write_bytes(chart)
        (folder / "outline.docx").write_bytes(outline(summary, scores, others, chart))
    write_report(summary, folder / "report", edge=Edge("terminal", scores.language.code))


def write_class_workbook(scores: ClassScores, others: Sequence[SideBySide], path: Path) -> None:
    columns = pupil_columns(scores)
    last = [comparison_sheet(scores.language, others)] if others else []
    write_printed([pupil_sheet(scores, columns), *teacher_sheets(scores, columns), *last], path)


def pack_warnings(scores: ClassScores) -> list[Message]:
    left_out = [task.title for task in scores.tasks[room(scores) :]]
    return [message("analysis.export.no_room", tasks=listed(left_out))] if left_out else []


def worksheet(language_code: str) -> str:
    """A page to print on both sides. It holds no result, since it is handed out first."""
    texts = load_language(language_code).texts
    return page.render("worksheet.html", __package__, language=language_code, t=texts)
