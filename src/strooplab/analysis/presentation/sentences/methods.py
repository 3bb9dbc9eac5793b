"""A methods paragraph, from the data and from the protocol saved beside them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, starmap

import pandas as pd

from strooplab import __version__
from strooplab.analysis.core import columns
from strooplab.analysis.core.columns import SESSION, level_order
from strooplab.analysis.core.labels import SIMULATED_NOTE, cell_label, factor_label, stored_label
from strooplab.analysis.core.setups import shown_words
from strooplab.analysis.core.trimming import TRIMMED
from strooplab.analysis.measures.design_cells import kept_levels
from strooplab.analysis.presentation.sentences import apa, flow, plan
from strooplab.analysis.presentation.sentences.allotment import Taken
from strooplab.analysis.presentation.sentences.items import shares_of
from strooplab.analysis.presentation.sentences.phrases import range_of, remarked
from strooplab.analysis.presentation.sentences.procedure import procedure
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.flow import as_recorded
from strooplab.analysis.results.summary import Summary
from strooplab.store.record import FAILED, SessionRecord
from strooplab.store.row import BODY, ORDER
from strooplab.text.messages import Listed, Message, Text, joined, listed, message

_Lines = Iterator[Message]


def methods(summary: Summary) -> list[Message]:
    """Paragraphs on the sample, the procedure if it is known, and the analysis."""
    if not summary.variants:
        return []
    analysis = [*_rts(summary), *tests(summary), *_reliability(summary)]
    analysis += [message("robustness.method")] if summary.curves else []
    analysis.append(message("paper.methods.software", version=__version__))
    planned = [joined(plan.methods(summary))] if summary.has_stated_plan else []
    return [*sample_and_procedure(summary), *planned, joined(analysis)]


def sample_and_procedure(summary: Summary) -> list[Message]:
    return [joined(_sample(summary)), *procedure(_sessions(summary))]


def _sessions(summary: Summary) -> Iterator[Taken]:
    """For each participant's session that counts, its record, which may be empty.

    A game's file is shared by its players, and only its rows tell which words they saw.
    """
    scored = summary.scored
    number = scored["file"].cat.codes
    words = shown_words(scored, number.to_numpy())
    own = {"number": number, "order": columns.text(scored, ORDER)}
    sessions = scored[["participant", "session", "file"]].assign(**own)
    for row in sessions.drop_duplicates(["participant", "session"]).to_dict("records"):
        record = summary.reading.records.get(row["file"]) or SessionRecord()
        yield Taken(record, row["participant"], words[row["number"]], row["order"])


def _sample(summary: Summary) -> _Lines:
    if summary.simulated:
        yield SIMULATED_NOTE
    yield from flow.of_sample(summary)
    sessions = summary.sessions
    if (each := sessions.groupby("participant", observed=True).size()).max() > 1:
        yield message("paper.sample.sessions", sessions=range_of(each))
    if unfinished := int(sessions["finished"].eq(False).sum()):
        yield message("paper.sample.unfinished", n=unfinished)
    if (checks := sessions["colour_check"]).ne("").any():
        failed = sessions.loc[checks == FAILED, "participant"].nunique()
        yield message("paper.sample.failed" if failed else "paper.sample.passed", n=failed)
    yield from _trials(summary)
    if inputs := sorted(set(columns.text(summary.scored, "input").unique()) - {"", BODY}):
        yield message("paper.sample.inputs", inputs=listed(map(stored_label, inputs)))


def _trials(summary: Summary) -> _Lines:
    """What the sessions had when they were recorded, whatever was left out of them later."""
    recorded = as_recorded(summary.trial_counts)
    designs: dict[tuple[object, Listed], list[Text]] = defaultdict(list)
    for variant in summary.variants:
        rows = recorded[recorded["variant"] == variant]
        counts = rows.groupby("condition")["trials"].sum()
        shares = {
            c: round(counts[c] / counts.sum(), 2) for c in sorted(counts.index, key=level_order)
        }
        sizes = range_of(rows.groupby(SESSION)["trials"].sum())
        designs[sizes, shares_of(shares)].append(summary.title(variant))
    is_whole = all(step.are_trials for step in summary.flow)
    for (trials, mix), titles in designs.items():
        key = "paper.sample.trials" if is_whole else "paper.sample.trials_kept"
        yield message(key, variants=listed(titles, 12), tasks=len(titles), n=trials, mix=mix)


def _rts(summary: Summary) -> _Lines:
    yield message("paper.trimming.accuracy")
    yield from flow.of_rts(summary)
    if summary.steps["status"].isin([*TRIMMED, "kept"]).any():
        yield flow.trimmed(summary)
        yield message("paper.trimming.averaged")
    yield from () if summary.planned else flow.of_effects(summary)
    if unlike := dict.fromkeys(summary.title(setup.variant) for setup in summary.setups):
        yield message("paper.trimming.setups", variants=listed(unlike, 12))


def tests(summary: Summary) -> _Lines:
    tested = {n: own for n, own in enumerate(summary.factorials, 1) if not own.problem}
    for number, result in tested.items():
        yield joined([*_anova(summary, result), *flow.of_analysis(summary, number)])
    yield from dict.fromkeys(chain.from_iterable(map(_corrections, tested.values())))
    people, asked, found = summary.effects["participants"], summary.asked, summary.true_effects
    tables = [summary.effects, *(each.follow_ups for each in summary.factorials)]
    of_group = any((each["participants"] > 1).any() for each in tables if len(each))
    between = any(each.design.between for each in summary.factorials)
    traits = found.correlations.query("between == 'column'")["versus"].unique()
    used = {
        "paired": (people > 1).any() and not apa.has_planned_test(summary),
        "alone": (people == 1).any() and not apa.has_planned_test(summary),
        "variants": len(summary.comparisons),
        "omnibus": len(summary.omnibus.dropna(subset="F")),
        "order": len(summary.order_effects),
        "bayes": of_group,
        "equivalence": of_group and asked.equivalence,
        "ranks_of_groups" if between else "ranks": of_group and asked.ranks,
        "true_effects": not found.effects["effect"].isin(summary.design_labels).all(),
        "true_correlations": len(found.correlations),
        "true_contrasts": found.effects["effect"].isin(summary.design_labels).any(),
        "traits": len(traits),
    }
    for name in filter(used.get, used):
        yield message(f"paper.tests.{name}", margin=asked.equivalence, traits=listed(traits, 30))


def _anova(summary: Summary, result: Factorial) -> _Lines:
    design = result.design
    kind = "between" if not design.within else "mixed" if design.between else "within"
    sizes = (remarked(len(result.levels[name]), factor_label(name)) for name in design.factors)
    yield message(f"paper.design.{kind}", shape=joined(sizes, " × "))
    if design.within and design.between:
        yield message("paper.design.groups_by", factors=listed(map(factor_label, design.between)))
    if result.variant in summary.variants and len(summary.variants) > 1:
        yield message("paper.design.variant", variant=summary.title(result.variant))
    if design.keep:
        yield message("paper.design.kept", kept=listed(starmap(kept_levels, design.keep.items())))
    if design.planned or summary.planned:
        yield message("paper.design.planned" if design.planned else "paper.design.unplanned")
    if design.between:
        groups = (remarked(own.sum(), cell_label(group)) for group, own in result.groups())
        yield message("paper.design.groups", sizes=listed(groups, 12))


def _corrections(result: Factorial) -> _Lines:
    if result.uses_welch:
        yield message("paper.design.welch")
    elif result.design.between:
        yield message("paper.design.pooled")
    if not result.uses_welch and any(len(result.levels[n]) > 2 for n in result.design.within):
        yield message("paper.design.sphericity")
    yield message("paper.design.follow_ups")


def _reliability(summary: Summary) -> _Lines:
    """Of the reliabilities that the results give."""
    if apa.has_planned_test(summary):
        if summary.design_scores:
            yield message("paper.reliability.of_contrast")
        return
    reliability = pd.concat(each.headline_rows(each.reliability) for each in summary.with_setups)
    if reliability["split_half"].notna().any():
        low, high = reliability["splits"].dropna().astype(int).agg(["min", "max"])
        yield message("paper.reliability.split_half", n=range_of([low, high]))
    if reliability["retest_icc"].notna().any():
        yield message(
            "paper.reliability.retest_in_setup" if summary.setups else "paper.reliability.retest"
        )
