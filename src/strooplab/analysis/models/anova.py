"""The ANOVA for any mix of factors within and between people, on arrays. See docs/methods.md.

    anova(scores, within={"condition": 2, "pc": 2}, between={"age": ["old", "young", ...]})

`scores` has a row per person and a column per cell, with the last within factor changing fastest.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from strooplab.analysis.core.stats import NO_SPREAD, Floats


@dataclass(frozen=True)
class AnovaTerm:
    """A main effect or an interaction. With no spread in its error, the test is NaN."""

    effect: str  # the factors in alphabetical order, joined by a colon
    F: float
    df1: int
    df2: int
    p: float
    epsilon: float  # Greenhouse and Geisser's, by which p_gg multiplies both df
    p_gg: float
    ges: float  # generalised eta squared
    pes: float  # partial eta squared
    mse: float
    # The test in which each group keeps its own variances. NaN where a group has one person.
    F_welch: float
    df1_welch: float
    df2_welch: float
    p_welch: float

    @property
    def p_leading(self) -> float:
        """The p that the report goes by."""
        return self.p_gg if math.isnan(self.p_welch) else self.p_welch


@dataclass(frozen=True)
class GroupedScores:
    """People's scores, split into their groups' means and what is left."""

    within: Mapping[str, int]  # each factor's number of levels
    between: Mapping[str, int]
    group: NDArray[np.intp]  # each person's, with the last between factor changing fastest
    sizes: NDArray[np.intp]
    means: Floats  # groups × cells
    residuals: Floats  # people × cells

    @classmethod
    def of(
        cls, scores: ArrayLike, within: Mapping[str, int], between: Mapping[str, ArrayLike]
    ) -> "GroupedScores":
        """A between factor's levels are its sorted labels. An empty group is a ValueError."""
        values = np.asarray(scores, dtype=float)
        values = values.reshape(len(values), math.prod(within.values()))
        group, counts = np.zeros(len(values), np.intp), {}
        for name, labels in between.items():
            levels, codes = np.unique(labels, return_inverse=True)
            group, counts[name] = group * len(levels) + codes, len(levels)
        sizes = np.bincount(group, minlength=math.prod(counts.values()))
        if not sizes.all():
            raise ValueError("every combination of the between factors needs a person")
        sums = np.zeros((len(sizes), values.shape[1]))
        np.add.at(sums, group, values)
        means = sums / sizes[:, None]
        return cls(within, counts, group, sizes, means, values - means[group])


def effect_name(factors: Sequence[str]) -> str:
    return ":".join(sorted(factors))


def subsets(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """From the empty one to the whole, each in the order given."""
    for size in range(len(names) + 1):
        yield from combinations(names, size)


def anova(
    scores: ArrayLike, within: Mapping[str, int], between: Mapping[str, ArrayLike] | None = None
) -> dict[str, AnovaTerm]:
    """Every effect by its name, with sums of squares of type III.

    Raises ValueError unless the scores are complete, each factor has two levels, each group has
    someone, and there are more people than groups.
    """
    data = GroupedScores.of(scores, within, between or {})
    free = len(data.group) - len(data.sizes)
    levels = (*data.within.values(), *data.between.values())
    if free < 1 or min(levels, default=0) < 2 or not np.isfinite(data.residuals).all():
        raise ValueError("an ANOVA needs complete scores, two levels, and more people than groups")
    hypotheses = {own: _hypothesis(data, own) for own in subsets(list(data.between))}
    sums, all_error = [], 0.0
    for inner in subsets(list(within)):
        basis = _basis(tuple(within.values()), tuple(name in inner for name in within))
        residuals, means, size = data.residuals @ basis, data.means @ basis, basis.shape[1]
        scatter = residuals.T @ residuals
        error = float(scatter.trace())
        all_error += error
        error = error if error > NO_SPREAD**2 * len(residuals) else math.nan
        epsilon = 1.0 if size == 1 else error**2 / (size * float((scatter**2).sum()) or math.nan)
        own = _covariances_of_means(data, residuals)
        for outer, hypothesis in hypotheses.items():
            if inner or outer:
                squares = float(((hypothesis @ means) ** 2).sum())
                degrees = (len(hypothesis) * size, free * size)
                welch = _welch(data, outer, means, own)
                sums.append(((*inner, *outer), squares, error, degrees, epsilon, welch))
    terms = {}
    sums.sort(key=lambda row: len(row[0]))
    for factors, squares, error, (df1, df2), epsilon, welch in sums:
        name, ratio = effect_name(factors), squares / df1 / (error / df2)
        terms[name] = AnovaTerm(
            effect=name,
            F=ratio,
            df1=df1,
            df2=df2,
            p=float(special.fdtrc(df1, df2, ratio)),
            epsilon=epsilon,
            p_gg=float(special.fdtrc(epsilon * df1, epsilon * df2, ratio)),
            ges=math.nan if math.isnan(error) else squares / (squares + all_error),
            pes=squares / (squares + error),
            mse=error / df2,
            **welch,
        )
    return terms


def _covariances_of_means(data: GroupedScores, residuals: Floats) -> Floats:
    """Groups × contrasts × contrasts."""
    own = (residuals[data.group == group] for group in range(len(data.sizes)))
    return np.array([rows.T @ rows / (len(rows) * (len(rows) - 1) or math.nan) for rows in own])


def _welch(
    data: GroupedScores, factors: Sequence[str], means: Floats, covariances: Floats
) -> dict[str, float]:
    """The ANOVA-type statistic, with Box's approximation of both df.

    For one df it is the square of Welch's t, and for one group Greenhouse and Geisser's test.
    """
    contrasts = _between_basis(data, factors)
    weights = contrasts @ contrasts.T
    products = np.einsum("iab,jab->ij", covariances, covariances)
    error = float(np.einsum("ii,iaa->", weights, covariances))
    error = error if error > NO_SPREAD**2 else math.nan
    terms = weights**2 * products
    ratio = float(((contrasts.T @ means) ** 2).sum()) / error
    df1, df2 = error**2 / terms.sum(), error**2 / (terms.diagonal() / (data.sizes - 1)).sum()
    # Rounding must not turn a whole number of df into a fraction.
    df1, df2 = round(float(df1), 9), round(float(df2), 9)
    p = float(special.fdtrc(df1, df2, ratio))
    return {"F_welch": ratio, "df1_welch": df1, "df2_welch": df2, "p_welch": p}


def _between_basis(data: GroupedScores, factors: Sequence[str]) -> Floats:
    return _basis(tuple(data.between.values()), tuple(name in factors for name in data.between))


def _hypothesis(data: GroupedScores, factors: Sequence[str]) -> Floats:
    """Contrasts of the groups' means, scaled such that their squares sum to the effect's.

    Each group's mean weighs the same, whatever its size. That is what makes the sums type III.
    """
    contrasts = _between_basis(data, factors).T
    root = np.linalg.cholesky((contrasts / data.sizes) @ contrasts.T)
    return np.asarray(np.linalg.solve(root, contrasts), dtype=float)


@cache
def _basis(levels: tuple[int, ...], chosen: tuple[bool, ...]) -> Floats:
    """Orthonormal columns that contrast the chosen factors' levels, and average over the others."""
    parts = [
        _helmert(count) if contrasted else np.full((count, 1), count**-0.5)
        for count, contrasted in zip(levels, chosen, strict=True)
    ]
    return kronecker(parts)


def kronecker(parts: Sequence[Floats]) -> Floats:
    """From each factor's weights over its levels, as columns, the weights over the cells."""
    product: Floats = np.ones((1, 1))
    for part in parts:
        product = np.asarray(np.kron(product, part), dtype=float)
    return product


def _helmert(count: int) -> Floats:
    steps = np.arange(1, count)
    columns = np.triu(np.ones((count, count - 1)))
    columns[steps, steps - 1] = -steps
    return np.asarray(columns / np.sqrt(steps * (steps + 1)))
