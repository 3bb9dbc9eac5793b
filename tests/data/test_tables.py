import pandas as pd
import pytest

from strooplab.data.tables import write_csv
from strooplab.errors import StrooplabError
from support.trial_files import own_text, save


def test_text_cannot_become_a_formula_and_numbers_stay_numbers(tmp_path):
    names = ["=1+1", "+x", "-x", "@x", " =x", "Zoë"]
    write_csv(pd.DataFrame({"=name": pd.Categorical(names), "ms": -1.5}), tmp_path / "t.csv")
    back = pd.read_csv(tmp_path / "t.csv")
    assert list(back["'=name"]) == ["'=1+1", "'+x", "'-x", "'@x", "' =x", "Zoë"]
    assert set(back["ms"]) == {-1.5}


@pytest.mark.filterwarnings("error")
def test_a_wide_table_and_an_empty_one(tmp_path):
    for rows in (2, 0):
        write_csv(pd.DataFrame({f"c{n}": ["x"] * rows for n in range(150)}), tmp_path / "t.csv")
        assert pd.read_csv(tmp_path / "t.csv").shape == (rows, 151)


def test_only_our_own_tables_are_replaced(tmp_path):
    for value in (1, 2):
        write_csv(pd.DataFrame({"a": [value]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes() == b"a,strooplab_table\r\n2,1\r\n"
    trials = save(tmp_path / "trials.csv", own_text())
    with pytest.raises(StrooplabError, match="left as it is"):
        write_csv(pd.DataFrame({"a": [1]}), trials)
    assert trials.read_bytes() == own_text().encode()
    assert len(list(tmp_path.iterdir())) == 2
