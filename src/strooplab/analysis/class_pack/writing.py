"""Writes the pack's files."""

from pathlib import Path

from strooplab.analysis.class_pack.class_scores import ClassScores
from strooplab.analysis.class_pack.pupil_sheet import pupil_columns, pupil_sheet, room
from strooplab.analysis.class_pack.teacher_sheets import teacher_sheets
from strooplab.analysis.presentation import page
from strooplab.analysis.presentation.writing import write_report
from strooplab.analysis.results.summary import Summary
from strooplab.data.exports.printed_workbook import write_printed
from strooplab.stimuli.language import load_language
from strooplab.text.messages import Message, listed, message
from strooplab.text.wording import Edge


def write_pack(summary: Summary, scores: ClassScores, folder: Path) -> None:
    write_class_workbook(scores, folder / "class.xlsx")
    (folder / "worksheet.html").write_text(worksheet(scores.language.code), "utf-8")
    write_report(summary, folder / "report", edge=Edge("terminal", scores.language.code))


def write_class_workbook(scores: ClassScores, path: Path) -> None:
    columns = pupil_columns(scores)
    write_printed([pupil_sheet(scores, columns), *teacher_sheets(scores, columns)], path)


def pack_warnings(scores: ClassScores) -> list[Message]:
    left_out = [task.title for task in scores.tasks[room(scores) :]]
    return [message("analysis.export.no_room", tasks=listed(left_out))] if left_out else []


def worksheet(language_code: str) -> str:
    """A page to print on both sides. It holds no result, since it is handed out first."""
    texts = load_language(language_code).texts
    return page.render("worksheet.html", __package__, language=language_code, t=texts)
