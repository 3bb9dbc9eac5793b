"""An ANOVA's follow-up contrasts under Holm's correction, and cell means with intervals."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from strooplab.analysis.core.contrasts import in_turn
from strooplab.analysis.core.stats import NO_SPREAD, Floats, bayes_factor, holm, t_test
from strooplab.analysis.models.anova import GroupedScores, kronecker, subsets

MOST_CONTRASTS = 300  # in one family
WELCH = ("se", "ci_low", "ci_high", "t", "df", "p", "p_holm")  # each also with `_welch`


@dataclass(frozen=True)
class ContrastFamily:
    """Differences in the factors `compared`, at each combination of the factors `at`."""

    compared: tuple[str, ...]
    at: tuple[str, ...]

    def size(self, levels: Mapping[str, int]) -> int:
        pairs = math.prod(math.comb(levels[name], 2) for name in self.compared)
        return pairs * math.prod(levels[name] for name in self.at)

    def members(self, levels: Mapping[str, int]) -> Iterator[dict[str, tuple[int, ...]]]:
        """For each contrast, the baseline and level that it compares, or the one that it is at."""
        names = (*self.at, *self.compared)
        choices = [combinations(range(levels[name]), 1 + (name in self.compared)) for name in names]
        for chosen in product(*choices):
            yield {name: in_turn(name, own) for name, own in zip(names, chosen, strict=True)}


def families(factors: Sequence[str]) -> Iterator[ContrastFamily]:
    """For an effect of a, b and c: a at each b and c, a × b at each c, and a × b × c."""
    for effect in subsets(factors):
        for depth in range(1, len(effect) + 1):
            yield ContrastFamily(effect[:depth], effect[depth:])


def contrast_tests(data: GroupedScores, family: ContrastFamily) -> dict[str, Floats]:
    """A t test of each member, with the error pooled over the groups that it involves.

    So a contrast within one group is that group's paired test, and one over all groups has the
    ANOVA's own error. In the columns that end in `_welch`, each group keeps its variance.
    """
    members = list(family.members({**data.within, **data.between}))
    over_cells, over_groups = (
        np.array([cell_weights(levels, member) for member in members])
        for levels in (data.within, data.between)
    )
    estimate = np.einsum("kg,gk->k", over_groups, data.means @ over_cells.T)
    squares = np.zeros((len(data.sizes), len(members)))
    np.add.at(squares, data.group, (data.residuals @ over_cells.T) ** 2)
    involved, free = over_groups != 0, data.sizes - 1
    shares = over_groups**2 / data.sizes
    with np.errstate(divide="ignore", invalid="ignore"):
        df = involved @ free
        sd = np.sqrt((involved * squares.T).sum(axis=1) / df)
        se = sd * np.sqrt(shares.sum(axis=1))
        own = np.where(involved, shares * squares.T / free, 0)
        welch_df = own.sum(axis=1) ** 2 / np.where(involved, own**2 / free, 0).sum(axis=1)
    test, welch_se = t_test(estimate, se, df), np.sqrt(own.sum(axis=1))
    welch = t_test(estimate, welch_se, welch_df.round(9))
    welch |= {"se": welch_se, "p_holm": holm(welch["p"])}
    return {
        "participants": involved @ data.sizes,
        "difference": estimate,
        "se": se,
        **test,
        "p_holm": holm(test["p"]),
        **{f"{name}_welch": welch[name] for name in WELCH},
        "d": estimate / np.where(sd > NO_SPREAD, sd, np.nan),
        "bf10": bayes_factor(test["t"], 1 / shares.sum(axis=1), test["df"]),
    }


def contrast_scores(data: GroupedScores, family: ContrastFamily) -> Iterator[list[Floats]]:
    """People's own values of each member, as one sample or as the two that it compares.

    An interaction of two between factors is neither, and has none.
    """
    scores = data.means[data.group] + data.residuals
    compared = sum(name in data.between for name in family.compared)
    for member in family.members({**data.within, **data.between}):
        own, side = (
            scores @ cell_weights(data.within, member),
            cell_weights(data.between, member)[data.group],
        )
        yield [own[rows] for rows in (side > 0, side < 0) if rows.any() and compared < 2]


def cell_weights(levels: Mapping[str, int], member: Mapping[str, tuple[int, ...]]) -> Floats:
    parts = []
    for name, count in levels.items():
        part = np.full(count, 1 / count)
        if name in member:
            part = np.zeros(count)
            part[member[name][0]], part[member[name][-1]] = -1, 1
        parts.append(part)
    return kronecker(parts).ravel()


def mean_with_interval(scores: Floats) -> dict[str, Floats]:
    """Each cell of one group, from a people × cells array.

    With several cells the interval is within people, after Cousineau and Morey: it leaves out how
    fast each person is overall, which no difference between these cells contains.
    """
    people, cells = scores.shape
    mean, unknown = scores.mean(axis=0), np.full(cells, np.nan)
    if people < 2:
        return {"mean": mean, "sd": unknown, "ci_low": unknown, "ci_high": unknown}
    sd = spread = scores.std(axis=0, ddof=1)
    if cells > 1:
        centred = scores - scores.mean(axis=1, keepdims=True)
        spread = centred.std(axis=0, ddof=1) * math.sqrt(cells / (cells - 1))
    test = t_test(mean, spread / math.sqrt(people), people - 1)
    return {"mean": mean, "sd": sd, "ci_low": test["ci_low"], "ci_high": test["ci_high"]}
