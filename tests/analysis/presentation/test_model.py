import io
import re

import pandas as pd
from rich.console import Console

from strooplab.analysis.presentation import page
from strooplab.analysis.presentation.model import ColumnView, table
from strooplab.analysis.presentation.sections import report
from strooplab.analysis.presentation.terminal import print_summary, worded_for
from strooplab.analysis.results import tables
from strooplab.analysis.results.summary import summarise
from strooplab.text.wording import Edge
from support.trials import study

COLUMNS = [ColumnView("N", lambda row: str(row["n"]))]


def test_a_long_table_keeps_every_variant_and_says_what_each_lost():
    rows = [{"variant": f"v{v}", "n": n} for v in range(10) for n in range(100 if v else 3)]
    view = table(pd.DataFrame(rows), COLUMNS)
    assert {name: len(own) for name, own in view.groups} == {
        "v0": 3,
        **{f"v{v}": 60 for v in range(1, 10)},
    }
    assert view.left_out_of == {f"v{v}": 40 for v in range(1, 10)}
    assert view.left_out == 360


def test_a_class_in_ten_variants_is_shown_whole():
    rows = [{"variant": f"v{v}", "n": n} for v in range(10) for n in range(30)]
    assert table(pd.DataFrame(rows), COLUMNS).left_out == 0


def test_both_renderers_give_every_table_the_languages_marks():
    summary, german = summarise(study(6, 20)), Edge("terminal", "de")
    frames = {name: tables.table(summary, name) for name in tables.TABLES}
    html = page.render("report.html", edge=german, report=report(summary, frames), figures={})
    terminal = io.StringIO()
    with worded_for(german):
        print_summary(summary, Console(file=terminal))
    cells = re.findall(r'class="n">([^<]*)</td>', html)
    # A point may only part the thousands.
    rows = [line for line in terminal.getvalue().splitlines() if line.startswith(" ")]
    for text in (" ".join(cells), " ".join(rows)):
        assert re.search(r"\d,\d", text)
        assert re.findall(r"\S*\.\d\d?\b", text) == []
