"""The teacher's sheet, with averages and worked tests, and the sheet of the ranks behind them."""

from collections.abc import Iterator, Sequence
from statistics import mean, stdev

from strooplab.analysis.class_pack import textbook_tests
from strooplab.analysis.class_pack.averages import averages
from strooplab.analysis.class_pack.class_scores import ClassScores
from strooplab.analysis.class_pack.other_results import SideBySide
from strooplab.analysis.class_pack.pupil_sheet import PupilColumn
from strooplab.analysis.class_pack.questions import ClassQuestion, questions
from strooplab.analysis.class_pack.textbook_tests import WorkedRanks, WorkedT
from strooplab.analysis.core.stats import ALPHA
from strooplab.data.exports.printed_workbook import Cell, Line, PrintedSheet, Rounded
from strooplab.stimuli.language import Language
from strooplab.text import numbers as f

_Lines = Iterator[Line]
# Each names a function of `textbook_tests`, a method of `_Steps` and a heading.
_PAIRED, _OF_GROUPS = ("paired_t", "sign_test", "wilcoxon"), ("two_sample_t", "mann_whitney")


def teacher_sheets(scores: ClassScores, columns: list[PupilColumn]) -> list[PrintedSheet]:
    say, steps = scores.language.say, _Steps(scores.language)
    mark = [Line("strong", [say("pack.simulated")])] if scores.simulated else []
    lines, ranks = [Line("title", [say("pack.averages")]), *mark, *_averages(scores, columns)], []
    for number, question in enumerate(questions(scores), 1):
        title = Line("title", [f"{number}. {question.title}"])
        lines += [Line(), title, *mark, *steps.of(question)]
        ranks += [title, *mark, *_ranks(scores.language, question), Line()]
    sheets = [PrintedSheet(say("pack.teacher"), [36, 11, 12, *[10] * 4], lines)]
    return [*sheets, PrintedSheet(say("pack.ranks"), [17, *[15] * 5], ranks)] if ranks else sheets


def _averages(scores: ClassScores, columns: list[PupilColumn]) -> _Lines:
    say = scores.language.say
    figures = [say(f"pack.{name}") for name in ("n", "mean", "median", "sd", "lowest", "highest")]
    for title, own in averages(scores, columns).items():
        yield Line("header", [title, *figures])
        for each in own:
            middle = Rounded(each.mean, 1), Rounded(each.median, 1)
            sd = None if each.sd is None else Rounded(each.sd, 1)
            yield Line("row", [each.title, each.n, *middle, sd, each.lowest, each.highest])
        yield Line()
    for name in ("counted", "rounded", "one_test", "tables"):
        yield Line("text", [say(f"pack.{name}")])
    for task in scores.tasks:
        if len({scores.together[key].variant for key in task.keys}) > 1:
            titles = "; ".join(map(scores.titles.__getitem__, task.keys))
            yield Line("text", [f"{task.title} = {titles}"])


def comparison_sheet(language: Language, others: Sequence[SideBySide]) -> PrintedSheet:
    say, lines = language.say, []
    names = ("pack.n", "pack.mean", "compare.low", "compare.high", "pack.sd", "compare.procedure")
    for each in others:
        lines += [Line("heading", [f"{each.title} · {each.words.name} (ms)"])]
        lines += [Line("header", ["", *map(say, names)])]
        for own in each.samples:
            figures = (own.ms, *(own.ci95_ms or (None, None)), own.sd_ms)
            cells = (None if ms is None else Rounded(ms, 1) for ms in figures)
            lines.append(Line("step", [own.label, own.people, *cells, own.procedure]))
        lines += [Line("text", [each.caution]), Line()]
    cited = dict.fromkeys(own.reference for each in others for own in each.samples if own.reference)
    lines += [Line("text", [reference]) for reference in cited]
    return PrintedSheet(say("compare.sheet"), [28, 11, 12, 14, 10, 10, 44], lines)


class _Steps:
    """Each test as lines of a name, a figure and how it was reached."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def of(self, question: ClassQuestion) -> _Lines:
        if question.on_projector:
            yield Line("text", [self._say("on_projector", result=question.on_projector)])
        whole, unrounded = question.samples(whole=True), question.samples(whole=False)
        for name in _PAIRED if question.paired else _OF_GROUPS:
            yield from (Line(), Line("heading", [self._say(name)]))
            run = getattr(textbook_tests, name)
            if test := run(*whole):
                yield from getattr(self, f"_{name}")(test, question.names, *whole)
                yield from self._verdict(test.p, (run(*unrounded) or test).p)
                if name == "two_sample_t":
                    yield Line("text", [self._say("student")])
            else:
                yield Line("text", [self._say("no_test")])

    def _paired_t(self, test: WorkedT, _: object, differences: Sequence[int]) -> _Lines:
        n, total = len(differences), self._number(sum(differences), 0)
        yield self._step("n", n)
        yield self._step("mean_difference", Rounded(test.estimate, 2), f"{total} ÷ {n}")
        yield self._step("sd_differences", Rounded(test.sd, 2))
        yield self._step("se", Rounded(test.se, 2), f"{self._number(test.sd)} ÷ √{n}")
        yield from self._t(test, f"{n} − 1")

    def _two_sample_t(self, test: WorkedT, names: Sequence[str], *samples: Sequence[int]) -> _Lines:
        for name, own in zip(names, samples, strict=True):
            about = f"n = {len(own)}, {self._say('sd')} = {self._number(stdev(own))}"
            yield Line("step", [f"{self._say('mean')}: {name}", Rounded(mean(own), 2), about])
        (m, n), means = map(len, samples), (self._number(mean(own)) for own in samples)
        squares = " + ".join(f"{len(own) - 1} × {self._number(stdev(own))}²" for own in samples)
        yield self._step("difference_of_means", Rounded(test.estimate, 2), " − ".join(means))
        yield self._step("pooled_sd", Rounded(test.sd, 2), f"√(({squares}) ÷ {test.df})")
        yield self._step("se", Rounded(test.se, 2), f"{self._number(test.sd)} × √(1/{m} + 1/{n})")
        yield from self._t(test, f"{m} + {n} − 2")

    def _t(self, test: WorkedT, df: str) -> _Lines:
        how = f"{self._number(test.estimate)} ÷ {self._number(test.se)}"
        yield Line("step", ["t", Rounded(test.t, 2), how])
        yield self._step("df", test.df, df)
        yield self._step("critical", Rounded(test.critical, 2), self._say("above_critical"))

    def _sign_test(self, test: WorkedRanks, *_: object) -> _Lines:
        yield self._step("n", test.n, self._say("without_zeros"))
        yield self._step("above_zero", test.sides[0])
        yield self._step("below_zero", test.sides[1])
        yield from self._smaller("S", test)

    def _wilcoxon(self, test: WorkedRanks, *_: object) -> _Lines:
        yield self._step("n", test.n, self._say("without_zeros"))
        yield self._step("ranks_above", test.sides[0], self._say("see_ranks"))
        yield self._step("ranks_below", test.sides[1])
        yield from self._smaller("T", test)

    def _mann_whitney(
        self, test: WorkedRanks, names: Sequence[str], *samples: Sequence[int]
    ) -> _Lines:
        for name, n, u in zip(names, map(len, samples), test.sides, strict=True):
            total = u + n * (n + 1) / 2
            yield Line("step", [f"{self._say('rank_sum')}: {name}", total, self._say("see_ranks")])
            how = f"{self._number(total, int(total % 1 > 0))} − {n} × {n + 1} ÷ 2"
            yield Line("step", [f"U: {name}", u, how])
        yield from self._smaller("U", test)

    def _smaller(self, symbol: str, test: WorkedRanks) -> _Lines:
        yield Line("step", [symbol, min(test.sides), self._say("smaller")])
        if test.critical is None:
            yield self._step("critical", f.MISSING, self._say("no_critical"))
        else:
            yield self._step("critical", test.critical, self._say("below_critical", symbol=symbol))

    def _verdict(self, p: float, unrounded_p: float) -> _Lines:
        """Where rounding takes p across the limit, the verdict is that of the unrounded times."""
        least = 0.0001
        shown = Rounded(p, 4) if p >= least else f"< {self._number(least, 4)}"
        yield Line("step", ["p", shown, self._say("two_sided")])
        agree = (p < ALPHA) == (unrounded_p < ALPHA)
        told = f.school_p(p if agree else unrounded_p).in_language(self._language.code)
        verdict = self._say("significant" if unrounded_p < ALPHA else "not_significant", p=told)
        yield Line("strong", [verdict if agree else self._say("on_projector", result=verdict)])

    def _step(self, name: str, value: Cell, how: str = "") -> Line:
        return Line("step", [self._say(name), value, how])

    def _say(self, name: str, **values: object) -> str:
        return self._language.say(f"pack.{name}", **values)

    def _number(self, value: float, digits: int = 2) -> str:
        return self._language.decimal(value, digits)


def _ranks(language: Language, question: ClassQuestion) -> _Lines:
    """Sorted by rank, as one would do it by hand."""

    def header(*names: str) -> list[str]:
        return [language.say(f"pack.{name}") for name in names]

    (first, second), scored = question.values, [f"{name} (ms)" for name in question.names]
    rows: list[list[Cell]]
    if question.paired:
        (differences,) = question.samples(whole=True)
        test = textbook_tests.wilcoxon(differences)
        titles = [*scored, *header("difference", "sign", "rank_of_size")]
        rows = [
            [name, first[name], second[name], d, "+" if d > 0 else "−" if d else "0"]
            for name, d in zip(first, differences, strict=True)
        ]
    else:
        test = textbook_tests.mann_whitney(*question.samples(whole=True))
        titles = [*scored, *header("rank")]
        rows = [[name, ms, None] for name, ms in first.items()]
        rows += [[name, None, ms] for name, ms in second.items()]
    yield Line("header", [*header("code_name"), *titles])
    ranks = test.ranks if test else [None] * len(rows)
    for rank, row in sorted(zip(ranks, rows, strict=True), key=lambda pair: pair[0] or 0):
        yield Line("row", [*row, rank])
    yield Line("text", header("ties"))
