"""Which effects the mixed model is fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

import pandas as pd

from strooplab.analysis.core.contrasts import difference
from strooplab.analysis.models.hierarchical import TrueEffects, of_scores, true_effects
from strooplab.analysis.results.design_scores import DesignScore
from strooplab.analysis.results.factorial import Factorial
from strooplab.rules.base import CONDITIONS

_MOST_LEVELS = 6


def fitted(
    scored: pd.DataFrame,
    headline: Mapping[str, str],
    traits: pd.DataFrame,
    designs: Sequence[Factorial],
    scores: Mapping[Factorial, Sequence[DesignScore]],
) -> TrueEffects:
    """The designs' own contrasts, and the three usual effects. A variant without those gets the
    effects of its design's first factor.

    That is how an emotional Stroop, whose words are all neutral to the ink, has an effect.
    """
    found = [
        of_scores(each.effect, traits)
        for result, own in scores.items()
        if not _has_mixed_model(result, headline)
        for each in own
    ]
    found.append(true_effects(scored, headline, traits))
    for result in designs if len(scored) else ():
        names = [name for name in result.design.within if name not in ("session", "variant")]
        if not (result.cells and names) or result.variant in headline:
            continue
        levels = result.cells.of_trials[names[0]]
        baseline, *others = sorted(levels.cat.categories, key=lambda level: level != "neutral")
        named = {f"difference {level} − {baseline}": level for level in others[: _MOST_LEVELS - 1]}
        effects = [difference(name, name, level, baseline) for name, level in named.items()]
        trials = scored.loc[levels.index].assign(condition=levels)
        found.append(
            true_effects(trials[~trials["variant"].isin(list(headline))], {}, traits, effects)
        )
    parts = zip(*map(astuple, found), strict=True)
    return TrueEffects(
        *(pd.concat([t for t in own if len(t)] or own[:1], ignore_index=True) for own in parts)
    )


def _has_mixed_model(result: Factorial, headline: Mapping[str, str]) -> bool:
    """Whether the design's contrasts are of two cells that the mixed model gets anyway."""
    first, *others = result.design.within
    if others or first in ("session", "variant"):
        return False
    usual = first == "condition" and set(result.levels[first]) <= set(CONDITIONS[:3])
    return result.variant not in headline or (usual and not result.design.keep)
