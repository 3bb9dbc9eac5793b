import pandas as pd

from strooplab.analysis.presentation import page


def test_a_long_table_keeps_every_variant_and_says_what_each_lost():
    rows = [{"variant": f"v{v}", "n": n} for v in range(10) for n in range(100 if v else 3)]
    view = page.table(pd.DataFrame(rows), [page.figure("N", "n")])
    assert {name: len(own) for name, own in view.groups} == {
        "v0": 3,
        **{f"v{v}": 60 for v in range(1, 10)},
    }
    assert view.left_out_of == {f"v{v}": 40 for v in range(1, 10)}
    assert view.left_out == 360


def test_a_class_in_ten_variants_is_shown_whole():
    rows = [{"variant": f"v{v}", "n": n} for v in range(10) for n in range(30)]
    assert page.table(pd.DataFrame(rows), [page.figure("N", "n")]).left_out == 0
