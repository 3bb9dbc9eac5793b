"""The outline of a practical report, as a Word file that each pupil goes on with.

It has what was done and what came out. What it means is left to the pupil.
"""

from collections.abc import Iterator, Sequence

from strooplab.analysis.class_pack.averages import averages
from strooplab.analysis.class_pack.class_scores import ClassScores
from strooplab.analysis.class_pack.other_results import SideBySide
from strooplab.analysis.class_pack.pupil_sheet import pupil_columns
from strooplab.analysis.presentation.model import ColumnView, TableView
from strooplab.analysis.presentation.sentences import flow
from strooplab.analysis.presentation.sentences.methods import sample_and_procedure
from strooplab.analysis.presentation.word_file import WordFile
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Quoted, Text, joined, listed, message
from strooplab.text.wording import Edge

_STROOP = (
    "Stroop, J. R. (1935). Studies of interference in serial verbal reactions. Journal of "
    "Experimental Psychology, 18(6), 643–662."
)
_Rows = Sequence[tuple[Text, Sequence[Sequence[Text]]]]


def outline(
    summary: Summary, scores: ClassScores, others: Sequence[SideBySide], chart: bytes
) -> bytes:
    file, say = WordFile(Edge("terminal", scores.language.code)), scores.language.say

    def section(name: str, *prompts: str) -> None:
        file.paragraph(message(f"outline.heading.{name}"), "Heading 1")
        ask(*prompts)

    def ask(*prompts: str) -> None:
        for prompt in prompts:
            file.paragraph(
                joined(["[", message(f"outline.ask.{prompt}"), "]"], ""), emphasis="italic"
            )

    section("title", "title")
    if scores.simulated:
        file.paragraph(say("pack.simulated"), emphasis="bold")
    section("introduction")
    file.paragraph(message("outline.stroop"))
    ask("background", "hypothesis")
    section("method")
    trimming = joined([flow.trimmed(summary), message("outline.averaged")])
    for text in (joined(_design(scores)), *sample_and_procedure(summary), trimming):
        file.paragraph(text)
    ask("participants")
    section("results")
    file.caption(message("paper.table.number", n=1), say("pack.averages"))
    file.table(_view([say(f"pack.{n}") for n in ("n", "mean", "median", "sd")], _averages(scores)))
    file.caption(message("paper.figure_number", n=1), message("outline.chart"))
    file.picture(chart)
    ask("describe", "test")
    section("discussion", "meaning")
    if others:
        file.caption(message("paper.table.number", n=2), say("compare.sheet"))
        heads = [say(key) for key in ("pack.n", "pack.mean", "pack.sd", "compare.procedure")]
        file.table(_view(heads, _beside(others), last_is_text=True))
        ask("compare")
    ask("limits", "next")
    section("references")
    cited = {sample.reference for each in others for sample in each.samples if sample.reference}
    for reference in sorted({_STROOP, *cited}):
        file.paragraph(reference)
    ask("references")
    return file.saved()


def _design(scores: ClassScores) -> Iterator[Message]:
    for title, words in {task.title: task.words for task in scores.tasks}.items():
        if len(names := words.conditions) > 1:
            levels = listed(map(Quoted, names.values()), 12)
            yield message("outline.within", task=title, levels=levels)
    if groups := sorted(set(scores.groups.values())):
        yield message("outline.between", groups=listed(map(Quoted, groups), 12))
    yield message("outline.measured")


def _averages(scores: ClassScores) -> _Rows:
    return [
        (heading, [_row(own.title, own.n, own.mean, own.median, own.sd) for own in rows])
        for heading, rows in averages(scores, pupil_columns(scores)).items()
    ]


def _beside(others: Sequence[SideBySide]) -> _Rows:
    return [
        (
            f"{each.title} · {each.words.name} (ms)",
            [[*_row(s.label, s.people, s.ms, s.sd_ms), s.procedure] for s in each.samples],
        )
        for each in others
    ]


def _row(title: str, people: int, *figures: float | None) -> list[Text]:
    return [
        title,
        str(people),
        *(f.MISSING if ms is None else f.ungrouped(ms, 1) for ms in figures),
    ]


def _view(heads: Sequence[str], groups: _Rows, *, last_is_text: bool = False) -> TableView:
    texts = {"", *(heads[-1:] if last_is_text else ())}
    return TableView([ColumnView(h, str, numeric=h not in texts) for h in ("", *heads)], groups)
