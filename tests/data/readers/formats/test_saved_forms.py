"""An ordinary table in the forms in which people and spreadsheets save it."""

import datetime
import io
import json

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from strooplab.data.readers.formats import workbooks
from strooplab.errors import StrooplabError
from support.trial_files import ANSWER, TRIALS, answer, many, plain, table

TEXT = table(plain(subject="Zoë", RT=lambda trial: trial.s))
HEAD, BODY = TEXT.split("\n", 1)
SAVED = {
    "semicolons and decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "tabs": TEXT.replace(",", "\t"),
    "bars": TEXT.replace(",", "|"),
    "spaces after commas": TEXT.replace(",", ", "),
    "old Mac": TEXT.replace("\n", "\r"),
    "Python's csv on Windows": TEXT.replace("\n", "\r\r\n"),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "Windows-1252": TEXT.encode("cp1252"),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 unmarked": TEXT.encode("utf-16-be"),
    "accent apart": TEXT.replace("ë", "e\u0308", 3),
    "sep line": f"sep=,\n{TEXT}",
    "title": f"My study,,,\nExported,today,,\n,,,\n{TEXT}",
    "units row": f"{HEAD}\n,,,s\n{BODY}",
    "total row": f"{TEXT}Total,,5,4.8\n",
    "empty rows": f"{HEAD}\n\n  \n{BODY},,,\n\n",
    "trailing separator": TEXT.replace("\n", ",\n"),
    "no final newline": TEXT.rstrip(),
    "code fence": f"```csv\n{TEXT}```\n",
    "joined files": TEXT.replace("0.48\n", f"0.48\n{HEAD}\n"),
    "joined files in another order": table(plain(subject="Zoë")[:3])
    + table([dict(reversed(row.items())) | {"age": 20} for row in plain(subject="Zoë")[3:]]),
    "header last": f"{BODY}{HEAD}\n",
    "header sorted in": BODY.replace("0.48\n", f"0.48\n{HEAD}\n"),
    "padded with spaces": table(plain(subject="Zoë", RT=lambda t: t.s or "NA"), " ").replace(
        "\n", " \n  "
    ),
    "one JSON string": json.dumps(TEXT.replace("\n", "\r\n")),
    "R's row names": HEAD + "\n" + "".join(f"{n},{row}\n" for n, row in enumerate(BODY.split(), 1)),
    "R's row names in joined files": "".join(
        ("" if n % 4 else f"{HEAD}\n") + f"{n % 4},{row}\n" for n, row in enumerate(BODY.split())
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms(read_file, form):
    reading = read_file(SAVED[form])
    assert answer(reading) == ANSWER
    assert set(reading.trials["participant"]) == {"Zoë"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (HEAD, "no rows"),
        ("<!DOCTYPE html>\n<p>a, b", "no table"),
        (bytes(range(256)) * 4, "not text"),
        (b"PK\x03\x04 and nothing more", "workbook"),
        ('[{"rt": 1}, {"rt"', "no valid JSON"),
        ("[" * 100_000, "nested"),
        (TEXT.replace(".", ","), "line 2 has 5 cells"),
        (TEXT.replace(",1,0.", ",7,0.", 2), "'7' in line 2"),
        (TEXT.replace("0.611", '"0.611'), "quote"),
        (TEXT.replace("Zoë", "Al", 2).replace("Zoë", "", 2), "no participant: lines 4 and 5"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_bad_files_are_refused_with_the_cause(read_file, content, message):
    with pytest.raises(StrooplabError, match=f"data.csv: .*{message}"):
        read_file(content)


def workbook(change=lambda sheet: None, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the study"])
    for title, records in sheets.items():
        sheet = book.create_sheet(title)
        for row in (["Results"], [], list(records[0]), *(list(r.values()) for r in records)):
            sheet.append(row)
        change(sheet)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_workbook(read_file):
    rows = plain(subject="001", acc=lambda trial: trial.correct, RT=lambda trial: trial.s)
    rows[3]["RT"] = datetime.datetime(2024, 5, 1)
    reading = read_file(workbook(raw=rows), "data.xlsx")
    assert answer(reading) == ANSWER
    assert set(reading.trials["participant"]) == {"001"}
    assert "'2024-05-01 00:00:00' in row 7" in reading.warnings[0]


def test_an_error_code_in_a_workbook_is_no_miss(read_file):
    rows = plain()
    rows[3]["RT"] = "#DIV/0!"
    assert "'#DIV/0!' in row 7" in read_file(workbook(raw=rows), "data.xlsx").warnings[0]


def test_empty_formatted_cells_far_out_cost_nothing(read_file):
    def style(sheet):
        sheet["XFD1"].number_format = sheet["A1048576"].number_format = "0.00"

    assert answer(read_file(workbook(style, raw=plain()), "data.xlsx")) == ANSWER


def test_the_limits_of_a_workbook(read_file, monkeypatch):
    stray = workbook(lambda sheet: sheet.cell(900_000, 16_384, "x"), raw=plain())
    with pytest.raises(StrooplabError, match="column XFD and row 900,000"):
        read_file(stray, "data.xlsx")
    monkeypatch.setattr(workbooks, "MOST_CELLS", 30)
    with pytest.raises(StrooplabError, match="more than 30 cells"):
        read_file(workbook(raw=plain()), "data.xlsx")


def test_the_header_under_many_rows(read_file):
    head, body = table(many(300)).split("\n", 1)
    assert len(read_file(f"{body}{head}\n").trials) == 300


def test_a_surveys_export_with_each_persons_trials_in_one_cell(read_file):
    trials = [row | {"trial_index": n + 19} for n, row in enumerate(plain(subject=None))]
    rows = [{"Progress": "Progress", "ResponseId": "Response ID", "trials": "trials"}]
    rows += [{"Progress": 100, "ResponseId": who, "trials": json.dumps(trials)} for who in "AB"]
    reading = read_file(rows)
    assert reading.trials["participant"].value_counts().to_dict() == {"A": 8, "B": 8}
    assert answer(reading)["congruent"] == (8, 0.75, 612)


def test_workbook_with_two_tables_needs_a_choice(read_file):
    content = workbook(day1=plain(RT=500), day2=plain())
    with pytest.raises(StrooplabError, match=r"'day1', 'day2'.*--sheet"):
        read_file(content, "data.xlsx")
    assert answer(read_file(content, "data.xlsx", sheet="day2")) == ANSWER


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(TEXT)), st.integers(0, 12), st.text(',;"\n\0 [{#-.1aé', max_size=4))
def test_a_damaged_file_gives_trials_or_a_message(read_file, place, cut, inserted):
    try:
        trials = read_file(TEXT[:place] + inserted + TEXT[place + cut :]).trials
    except StrooplabError as error:
        assert "data.csv" in str(error)
    else:
        assert 0 < len(trials) <= len(TRIALS)


@pytest.mark.parametrize("note", ["ben", "12", "Group B"])
def test_a_note_over_one_name_of_a_pasted_header_renames_nothing(read_file, note):
    first, second = (table(many(20, who, subject=who)) for who in ("ann", "ben"))
    trials = read_file(first + second.replace("subject", note, 1)).trials
    assert trials["participant"].value_counts().to_dict() == {"ann": 20, "ben": 20}
