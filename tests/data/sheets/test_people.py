import pytest

from strooplab.data.sheets.people import read_people


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["old", "Old", "ｏｌｄ", "none"], ["old", "old", "old", "none"]),
        (["0,5", "0.50", "5E-01", "50%"], ["0.5"] * 4),
        (["1", "1,000", "10"], ["1", "1,000", "10"]),
        (["NA", "", "#DIV/0!", "#1"], ["", "", "", "#1"]),
    ],
)
def test_a_level_has_one_spelling(tmp_path, written, read):
    rows = "".join(f"p{number};{text}\n" for number, text in enumerate(written))
    (tmp_path / "people.csv").write_text(f"ID;Daily dose\n{rows}", encoding="utf-8")
    assert [row["daily_dose"] for row in read_people(tmp_path / "people.csv").rows.values()] == read


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (["5,432", "0,95", "1.200", "1 234,5"], ["5.432", "0.95", "1200", "1234.5"]),
        (["5,432", "0.95", "1,234.5", "a, b"], ["5432", "0.95", "1234.5", "a, b"]),
        (["120,000", "734", "007", "5s"], ["120,000", "734", "007", "5s"]),
    ],
)
def test_a_column_has_one_decimal_mark(tmp_path, typed, read):
    (path := tmp_path / "p.csv").write_text(
        "id;x\n" + "".join(f"p{number};{cell}\n" for number, cell in enumerate(typed))
    )
    assert [row["x"] for row in read_people(path).rows.values()] == read


@pytest.mark.parametrize("code", ["", "Total", "Mittelwert:"])
def test_a_row_that_sums_up_is_nobody(tmp_path, code):
    (path := tmp_path / "p.csv").write_text(f"id,age\np1,20\np2,30\n{code},25\n")
    assert list(read_people(path).rows) == ["p1", "p2"]
