"""The whole report as a model: which sections it has, and what each says and shows."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap

import pandas as pd

from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.labels import (
    level_label,
)
from strooplab.analysis.core.stats import ALPHA
from strooplab.analysis.measures import (
    comparison,
    distributions,
    games,
    sequence_effects,
    session_quality,
)
from strooplab.analysis.measures.design_cells import MEASURES
from strooplab.analysis.measures.games import LABELS
from strooplab.analysis.presentation import opening, paper, views
from strooplab.analysis.presentation.model import (
    Bullets,
    Drawing,
    Folded,
    Heading,
    Paragraph,
    Report,
    ReportBlock,
    Section,
    explanation,
    folded,
)
from strooplab.analysis.presentation.sentences import (
    anova_findings,
    caveats,
    dropout,
    equivalence,
    flow,
    plan,
    robustness,
    true_effects,
    variant_pairs,
)
from strooplab.analysis.presentation.sentences.phrases import (
    interval_of,
    measure_name,
    named,
    scale_name,
    statistics,
    t_test,
)
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.summary import Summary
from strooplab.store.record import FAILED
from strooplab.text import numbers as f
from strooplab.text.messages import Text, joined, listed, message

FEW_TRIALS = 60  # per variant; with fewer, the finer tables are mostly noise and start folded
_Blocks = Iterator[ReportBlock]


def report(
    summary: Summary, tables: Mapping[str, pd.DataFrame], cut_intervals: bool = False
) -> Report:
    """`tables` are those of `results/tables.py`.

    `cut_intervals` says whether the figure of the effects has intervals that end in arrows.
    """
    body = [*_Sections(summary, tables, cut_intervals).in_order()] if summary.variants else []
    if notes := summary.reading.notes:
        body += _section("read", [_notes(notes)])
    title = message("report.simulated_title" if summary.simulated else "report.title")
    return Report(title, list(opening.opening(summary, cut_intervals)), body)


def _section(
    name: str, blocks: Iterable[ReportBlock], gist: Text = "", *, alarming: bool = False
) -> _Blocks:
    """The section, unless it has nothing in it."""
    if own := list(blocks):
        gist = gist or message(f"report.{name}.gist")
        yield Section(name, message(f"report.{name}.title"), gist, own, alarming)


def _notes(lines: Iterable[Text]) -> Bullets:
    return Bullets([Paragraph(line, "note") for line in lines])


def _plan(summary: Summary) -> Section:
    blocks: list[ReportBlock] = [Paragraph(joined(plan.stated(each))) for each in summary.plans]
    if lines := plan.deviated(summary):
        blocks += [Heading(message("plan.deviations")), Bullets(list(map(Paragraph, lines)))]
    if not any(each.preregistered for each in summary.plans):
        blocks.append(Paragraph(message("plan.compare"), "note"))
    return Section("plan", message("plan.title"), plan.verdict(summary), blocks, bool(lines))


def _robustness(summary: Summary) -> Section:
    first, *others = robustness.conclusions(summary)
    blocks: list[ReportBlock] = [Paragraph(each) for each in others]
    if summary.curves:
        blocks.append(explanation(message("robustness.about"), message("robustness.halves")))
        blocks.append(Drawing("robustness", message("robustness.caption")))
    for curve in summary.curves:
        blocks.append(folded(robustness.view(curve), robustness.title(curve, summary)))
    is_shaky = not all(map(robustness.holds, summary.curves))
    return Section("robustness", message("robustness.title"), first, blocks, is_shaky)


def _slopes(summary: Summary, slopes: pd.DataFrame) -> _Blocks:
    for row in slopes.dropna(subset="p").to_dict("records"):
        kind = "flat" if row["p"] >= ALPHA else "rises" if row["slope"] > 0 else "falls"
        test = statistics(interval_of(row["ci_low"], row["ci_high"]), t_test(row), f.p_is(row["p"]))
        text = message(f"robustness.slope.{kind}", slope=f.tenths(row["slope"]), test=test)
        yield Paragraph(named(summary.title(row["variant"]), text) if len(slopes) > 1 else text)


class _Sections:
    """The body. Each method gives the blocks of one section, or none if it does not apply."""

    def __init__(
        self, summary: Summary, tables: Mapping[str, pd.DataFrame], cut_intervals: bool
    ) -> None:
        self._summary, self._tables, self._cut_intervals = summary, tables, cut_intervals
        self._tests = tables["evidence"]
        self._thin = len(summary.scored) < FEW_TRIALS * len(summary.variants)
        self._most_fine = 0 if self._thin else 16  # rows of a finer table that start in view
        names = dict.fromkeys(starmap(summary.label, summary.headline.items()))
        self._headline = listed(names or [message("terms.effect.any")], last_joint="or")

    def in_order(self) -> _Blocks:
        summary = self._summary
        yield from starmap(self._analysis, enumerate(summary.factorials))
        if view := views.scores(self._tables["scores"]):
            yield from _section("scores", [explanation(message("report.scores.about")), view])
        if summary.plans:
            yield _plan(summary)
        if summary.asked.robustness:
            yield _robustness(summary)
        yield from _section("setups", self._setups())
        if said := [*true_effects.conclusions(summary), *true_effects.gaps(summary)]:
            gist = "" if len(summary.headline) > 1 else said.pop(0)
            yield from _section("true-effects", self._true_effects(said), gist)
        if margin := summary.asked.equivalence:
            rule = explanation(message("report.equivalence.rule"))
            gist = equivalence.counted(self._tests, margin)
            yield from _section("equivalence", [rule, views.within_margin(self._tests)], gist)
        if pooled := anova_findings.pooling(summary):
            yield Paragraph(message("report.pooled", pooled=pooled), "pooling")
        yield from _section("effects", self._effects())
        yield from _section("compared", self._compared())
        yield from _section("games", self._games())
        yield from _section("people", self._people())
        if view := views.scales(self._tables["scales"]):
            yield from _section("scales", [explanation(message("report.scales.about")), view])
        if any(ranks := views.ranks(self._tests)):
            about = explanation(message("report.ranks.about"))
            yield from _section("ranks", [about, *ranks])
        yield from dropout.section(summary, self._tables["finished"])
        yield from _section("trimming", self._trimming())
        yield from _section("beyond", self._beyond())
        yield from self._sessions()
        yield from _section("paper", self._paper())

    def _bayes_note(self) -> _Blocks:
        if self._tests["bf10"].notna().any():
            yield explanation(message("report.words.bayes"), style="note")

    def _analysis(self, place: int, result: Factorial) -> Section:
        results, planned = self._summary.factorials, result.design.planned
        key = "report.analysis.planned" if planned else "report.analysis.asked"
        blocks: list[ReportBlock] = [
            Paragraph(message(key, design=anova_findings.described(result)))
        ]
        gist: Text = message("report.analysis.means" if result.problem else "report.analysis.gist")
        if place:  # the first one's conclusion opens the report
            gist, detail = anova_findings.conclusion(result)
            blocks += [Paragraph(gist, "strong"), Paragraph(detail)]
            if results[place - 1].design.planned and not planned:
                blocks.append(opening.interaction_figure(self._summary, planned=False))
        blocks += () if result.problem else self._anova(result)
        means = message("report.analysis.cells")
        blocks.append(folded(views.cell_means(result), means, 24 if result.problem else 0))
        blocks.append(_notes(anova_findings.notes(result)))
        return Section(f"analysis-{place + 1}", anova_findings.title(result, results), gist, blocks)

    def _anova(self, result: Factorial) -> _Blocks:
        for measure in MEASURES:
            title = message("report.analysis.anova", measure=measure_name(measure))
            view = views.anova(result, measure)
            if measure == "rt_ms":
                welch = message("report.analysis.welch") if result.uses_welch else ""
                note = explanation(message("report.analysis.reading"), welch, style="note")
                yield from (Heading(title), view, note)
            else:
                yield folded(view, title, 0)
        if view := views.follow_ups(result, result.leading_follow_ups.query("measure == 'rt_ms'")):
            yield folded(view, message("report.analysis.follow_ups"), 0)
            yield from self._bayes_note()

    def _setups(self) -> _Blocks:
        if not self._summary.setups:
            return
        apart = self._summary.apart
        effects = views.effects(apart, apart.flagged_effects, "setup_effects")
        cells = views.conditions(apart.conditions, "setup_conditions")
        effects, cells = (views.titled(apart, own) for own in (effects, cells))
        yield explanation(message("report.setups.about"))
        yield folded(effects, message("report.setups.effects"), 40)
        yield folded(cells, message("report.setups.conditions"), 0 if effects else 40)
        yield folded(
            views.reliability(apart, "setup_effects"), message("report.setups.reliability"), 0
        )

    def _true_effects(self, conclusions: Iterable[Text]) -> _Blocks:
        yield Bullets(list(map(Paragraph, conclusions)))
        yield explanation(message("report.true-effects.about"))
        if pooled := anova_findings.pooling(self._summary):
            yield Paragraph(message("report.true-effects.pooled", pooled=pooled))
        own = true_effects.drawn(self._summary)[["variant", "effect"]].drop_duplicates().to_numpy()
        names = listed(dict.fromkeys(starmap(self._summary.label, own)), last_joint="or")
        yield Drawing("true_effects", message("report.caption.true_effects", effect=names))
        yield from views.true_effect_tables(self._summary)
        if correlations := list(views.true_correlations(self._summary)):
            yield Heading(message("report.true-effects.correlations"))
            yield explanation(
                message("report.true-effects.speed"), message("report.true-effects.open")
            )
            yield from correlations

    def _is_main(self) -> pd.Series:
        """Which effects are the three usual ones or their kinds, and no game's own score."""
        return self._tables["effects"]["effect"].isin([c.name for c in (*EFFECTS, *games.KINDS)])

    def _effects(self) -> _Blocks:
        summary, rows = self._summary, self._tables["effects"][self._is_main()]
        if summary.leading:
            yield opening.effects_figure(summary, self._cut_intervals)
        if len(rows):
            yield explanation(
                *opening.effect_meanings(summary, rows), message("report.words.error_cost")
            )
        blocks: list[ReportBlock] = []
        for meanings, variants in (every := opening.condition_meanings(summary)).items():
            if len(every) > 1:
                blocks.append(Paragraph(joined([listed(variants, 12)]), "strong"))
            lines = (
                message("report.effects.condition", name=level_label(n), meaning=m)
                for n, m in meanings
            )
            blocks.append(Bullets([explanation(line, style="note") for line in lines]))
        yield Folded(message("report.effects.conditions"), blocks)
        yield views.effects(summary, rows)
        yield from self._bayes_note()
        yield _notes(caveats.gaps(summary))
        yield paper.conditions_figure(summary)
        yield folded(views.conditions(summary.conditions), message("report.effects.by_condition"))
        if not opening.means_subtract(summary):
            yield Paragraph(message("report.effects.other_people"), "note")

    def _compared(self) -> _Blocks:
        summary, pairs = self._summary, comparison.side_by_side(self._summary.comparisons)
        if pairs.empty:
            return
        effect = LABELS[pairs["effect"].iloc[0]]
        yield Paragraph(joined(variant_pairs.conclusions(summary)), "strong")
        yield explanation(
            message("report.compared.about", effect=effect), variant_pairs.caveat(summary)
        )
        yield folded(views.pairs_on_both(pairs), message("report.compared.both"))
        starred = (
            [_notes([message("report.compared.starred")])] if pairs["scales_disagree"].any() else []
        )
        for scale in variant_pairs.FACTORS:
            title = message("report.compared.tests", scale=scale_name(scale))
            yield Folded(title, [views.pairs_on(scale, pairs), *starred])
        if summary.orders:
            yield Heading(message("report.compared.order"))
        yield from (Paragraph(line, "strong") for line, _ in variant_pairs.about_order(summary))
        if view := views.order_effects(summary):
            yield explanation(message("report.compared.about_order", effect=effect))
            yield view

    def _games(self) -> _Blocks:
        tables, causes = self._tables, games.CONFOUNDED_BY_DESIGN
        scores = tables["effects"][~self._is_main()].drop(columns="proportion")
        if scores.empty and tables["rates"].empty and tables["errors"].empty:
            return
        yield folded(
            views.effects(self._summary, scores), message("report.games.scores"), self._most_fine
        )
        meanings = (
            message("report.games.confounded", meaning=text, why=causes[name])
            if name in causes
            else text
            for name, text in games.MEANINGS.items()
            if name in set(tables["effects"]["effect"])
        )
        yield Folded(message("report.games.meanings"), [_notes(meanings)])
        cells = views.conditions(tables["game_conditions"], "game_conditions")
        yield Folded(message("report.games.conditions"), [cells])
        if view := views.rates(tables["rates"]):
            contra = (tables["rates"]["rate"] != "false_alarms").any()
            yield Heading(message("report.games.contra" if contra else "report.games.nogo"))
            yield folded(view, message("report.games.rates"))
        if view := views.errors(tables["errors"]):
            yield Heading(message("report.games.wrong"))
            yield folded(view, message("report.games.errors"))

    def _people(self) -> _Blocks:
        summary, people = self._summary, self._tables["participants"]
        if people["variant"].is_unique:
            return
        yield Drawing("participants", message("report.caption.participants", effect=self._headline))
        view = views.participants(summary, people, self._tables["participant_effects"])
        yield folded(view, message("report.people.each"))
        if view := views.reliability(summary):
            yield Heading(message("report.people.again"))
            yield explanation(message("report.people.about"))
            yield folded(view, message("report.people.reliability"))
            yield Drawing("retest", message("report.caption.retest", effect=self._headline))

    def _trimming(self) -> _Blocks:
        yield Paragraph(joined(flow.of_sample(self._summary)))
        yield flow.view(self._summary)
        yield explanation(flow.trimmed(self._summary), message("report.trimming.steps"))
        yield views.statuses(self._tables["trial_status"])
        if view := views.trimming_rules(self._tables["trimming_rules"]):
            yield Heading(message("report.trimming.matter"))
            yield explanation(message("report.trimming.about", effect=self._headline))
            yield folded(view, message("report.trimming.rules"), self._most_fine)

    def _beyond(self) -> _Blocks:
        summary, tables, effect = self._summary, self._tables, self._headline
        if not (view := views.speed_accuracy(summary.headline_rows(tables["speed_accuracy"]))):
            return
        if self._thin:
            yield explanation(message("report.beyond.noise"))
        yield Heading(message("report.beyond.trade"))
        yield explanation(message("report.beyond.about_trade", effect=effect))
        yield folded(view, message("report.beyond.measures"), self._most_fine)
        yield Heading(message("report.beyond.quantiles"))
        key = "report.caption.group_delta" if opening.is_group(summary) else "report.caption.delta"
        yield Drawing("delta_plot", message(key, effect=effect))
        yield from _slopes(summary, tables["delta_slope"])
        yield Drawing("conditional_accuracy", message("report.caption.accuracy"))
        if view := views.ex_gaussian(tables["ex_gaussian"]):
            yield explanation(message("report.beyond.about_fits"))
            yield folded(view, message("report.beyond.fits"))
        least = {"quantiles": distributions.MIN_FOR_QUANTILES, "fit": distributions.MIN_FOR_FIT}
        yield explanation(message("report.beyond.least", **least), style="note")
        if view := views.effects(summary, tables["sequence"], "sequence"):
            yield Heading(message("report.sequence.heading"))
            yield explanation(message("report.sequence.about"))
            if tables["sequence"]["confounded"].any():
                yield explanation(
                    message("report.sequence.confounded", least=sequence_effects.MIN_FREE)
                )
            yield folded(view, message("report.sequence.effects"), self._most_fine)
            yield folded(
                views.repetitions(tables["repetitions"]), message("report.sequence.repetitions"), 0
            )

    def _sessions(self) -> _Blocks:
        rows = self._tables["sessions"]
        problems = [own for own in map(session_quality.problems_in, rows["problems"]) if own]
        remarkable = (rows["problems"] != "") | rows["resumed"].astype(bool)
        remarkable |= rows["finished"].eq(False).fillna(False) | (rows["colour_check"] == FAILED)
        gist: Text = ""
        about = [message("report.sessions.untimed")]
        if rows["onset_delay_mean_ms"].notna().any():
            gist = message("report.sessions.fine")
            limits = {"late": session_quality.LATE_MS, "early": session_quality.EARLY_MS}
            about = [message("report.sessions.onset"), message("report.sessions.limits", **limits)]
        if problems:
            recoloured = any("recoloured" in own for own in problems)
            key = "report.sessions.colour" if recoloured else "report.sessions.timing"
            gist = message(key, n=len(problems))
        rest = message("report.sessions.others" if remarkable.any() else "report.sessions.each")
        blocks: list[ReportBlock] = [
            *map(explanation, about),
            folded(views.sessions(rows[remarkable]), message("report.sessions.flagged")),
            Drawing("timing", message("report.caption.timing")),
            folded(views.sessions(rows[~remarkable]), rest, 5),
        ]
        return _section("sessions", blocks, gist, alarming=bool(problems))

    def _paper(self) -> _Blocks:
        summary = self._summary
        settle = message("report.paper.warnings") if caveats.doubts(summary) else ""
        yield explanation(message("report.paper.about"), message("report.paper.word"), settle)
        yield from paper.text(summary, self._tests)
