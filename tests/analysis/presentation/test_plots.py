from itertools import combinations

import pytest

from strooplab.analysis.presentation import figures, plots
from strooplab.analysis.results.summary import summarise
from support.trials import written


def effects_of(neutral):
    """One person with a tight Stroop effect, and the other two effects from two neutral RTs."""
    trials = [("neutral", 1, rt) for rt in neutral]
    for condition, ms in (("congruent", 600), ("incongruent", 700)):
        trials += [(condition, 1, ms + 3 * n) for n in range(20)]
    summary = summarise(written(*trials))
    with figures.styled():
        (axes,) = plots.effects(summary, {}).axes
    return summary.effects, axes, [line for line in axes.lines if line.get_marker() in ("<", ">")]


def test_the_axis_holds_every_interval():
    effects, axes, arrows = effects_of([595, 605])
    low, high = axes.get_xlim()
    assert low < effects["ci_low_ms"].min() < effects["ci_high_ms"].max() < high
    assert arrows == []


def test_an_interval_that_would_dwarf_the_rest_ends_in_arrows():
    effects, axes, arrows = effects_of([300, 900])
    low, high = axes.get_xlim()
    assert high < effects["ci_high_ms"].max() / 4
    assert [line.get_marker() for line in arrows] == ["<", ">"] * 2
    assert all(low < line.get_xdata()[0] < high for line in arrows)


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("entries", [3, 20])
def test_the_stamp_the_legend_and_the_panel_keep_apart(narrow, entries):
    with figures.styled(narrow=narrow):
        figure, (axes,) = figures.panels(["stroop"], simulated=True)
        figures.legend(figure, {f"incongruent {n}": axes.plot(n)[0] for n in range(entries)})
        figure.draw_without_rendering()
        boxes = [each.get_tightbbox() for each in (*figure.texts, *figure.legends, axes)]
    assert len(boxes) == 3
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(box.x0 >= 0 and box.x1 <= figure.bbox.x1 for box in boxes)
