import csv
import io
import json
import shutil
import textwrap
import zipfile
from email.message import EmailMessage

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strooplab.errors import StrooplabError
from strooplab.experiments.design import daily
from strooplab.store.sessions import Store
from strooplab.web.published.codes import find_codes
from strooplab.web.published.result import scored
from support.command import strooplab
from support.published import (
    FROZEN,
    code_of,
    collected,
    facts_of,
    frozen_result,
    person,
    result_in,
    rows_of,
)

ANN, BEN = person("Ann"), person("Ben")
FORM = [
    ["Timestamp", "Name", "Your code", "Comment"],
    ["17.05.2031 08:30", "Ånn; A", ANN, 'it was "fun",\nreally'],
    ["17.05.2031 08:31", "Ben", "\n".join(textwrap.wrap(f"here: {BEN}", 60)), ""],
]


def names(outcome):
    return [session.participant for session in outcome.sessions]


def table(rows, separator=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def mail():
    message = EmailMessage()
    message.set_content(f"Grüße {ANN}", cte="quoted-printable")
    message.add_attachment(BEN.encode(), "application", "octet-stream", filename="ben.txt")
    return bytes(message)


@pytest.mark.parametrize("name", ["stroop", "items", "confusion", "meschugge", "daily"])
def test_a_frozen_result_gives_the_trials_that_it_always_gave(tmp_path, name):
    done = collected(tmp_path, FROZEN / f"{name}.txt")
    due = list(csv.DictReader((FROZEN / f"{name}.csv").read_text("utf-8").splitlines()))
    rows = [row for session in done.sessions for row in rows_of(session)]
    kept = [column for column in due[0] if column != "format"]
    assert [[row[c] for c in kept] for row in rows] == [[row[c] for c in kept] for row in due]
    assert (done.damaged, done.warnings) == ([], [])


QUALTRICS = [["StartDate", "Q1"], ["Start Date", "Paste your code"]]
ANSWERS = [["2031-05-17", ANN], ["2031-05-18", BEN]]
FILES = {
    "form.csv": table(FORM),
    "excel.csv": table([["Homework"], [], *FORM], ";", "cp1252"),
    "unicode.txt": table(FORM, "\t", "utf-16"),
    "form.xlsx": workbook(FORM),
    "qualtrics.csv": table([*QUALTRICS, ['{"ImportId":"start"}', '{"ImportId":"QID1"}'], *ANSWERS]),
    "qualtrics.xlsx": workbook([*QUALTRICS, *ANSWERS]),
    "form.csv.zip": zipped({"form.csv": table(FORM)}),
    "course.zip": zipped({"Ann/a.txt": ANN, "Ben/b.zip": zipped({"b": BEN}), "__MACOSX/._a": "x"}),
    "mail.eml": mail(),
    "online text.html": f"<p>{ANN[:99]}<br>{ANN[99:]}</p><p>&nbsp;{BEN.lower()}</p>".encode(),
    "codes.docx": zipped({"word/document.xml": f"<w:t>{ANN}</w:t><w:t>{BEN}</w:t>", "a.xml": ""}),
}


@pytest.mark.parametrize("name", FILES)
def test_results_are_found_in_files_as_people_save_them(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    done = collected(tmp_path / "out", tmp_path / name)
    assert (names(done), done.damaged, done.warnings) == (["Ann", "Ben"], [], [])
    assert [session.trials for session in done.sessions] == [14, 14]


def test_a_result_counts_once_even_after_it_was_dropped(tmp_path):
    first = collected(tmp_path, ANN, BEN, ANN.lower())
    assert (names(first), first.repeats) == (["Ann", "Ben"], 1)
    (tmp_path / ".dropped").mkdir()
    for path in tmp_path.glob("Ben*"):
        path.rename(tmp_path / ".dropped" / path.name)
    again = collected(tmp_path, ANN, BEN)
    assert (again.sessions, again.repeats, again.warnings) == ([], 2, [])


def test_two_sessions_with_one_code_stay_apart_unless_that_is_meant(tmp_path):
    later = person("Ann", id="ab" * 8, session="2031-05-18T08:00:00.000+02:00")
    done = collected(tmp_path / "a", later, ANN)
    assert names(done) == ["Ann", "Ann (2)"] and "kept apart" in str(done.warnings[0])
    assert {row["participant"] for row in rows_of(done.sessions[1])} == {"Ann (2)"}
    assert names(collected(tmp_path / "b", later, ANN, repeated=True)) == ["Ann", "Ann"]


def changed(column, value):
    result = result_in(ANN)
    result["trials"][column][4] = value
    return code_of(result)


def test_python_judges_each_answer_and_notices_a_second_version(tmp_path):
    given = result_in(ANN)["trials"]["answer"][4]
    done = collected(tmp_path, changed("answer", "red" if given != "red" else "blue"), ANN)
    assert [row["correct"] for row in rows_of(done.sessions[0])] == ["1"] * 4 + ["0"] + ["1"] * 9
    assert "with other answers" in str(done.warnings[0])


def lengthened(times):
    result = result_in(ANN)
    trials = {name: column * times for name, column in result["trials"].items()}
    return code_of({**result, "trials": trials, "blocks": result["blocks"] * times})


STIMULUS = frozen_result()["trials"]["stimulus"][4]
DAMAGED = {
    "is cut short": ANN[:500],
    "its beginning is missing": ANN[30:],
    "changed or lost": ANN[:200] + ANN[208:],
    "a newer strooplab": ANN.replace("LAB1", "LAB3", 1),
    "unpacks to far more": code_of(b" " * 10**6),
    "no page can have written it": code_of(b"[]"),
    "does not fit its study": person("Ann", study={}),
    "trial 5 cannot have happened: its answer was not on offer": changed("answer", "pink"),
    "after the deadline": changed("rt_ms", 1e6),
    "no such stimulus": changed("stimulus", {**STIMULUS, "shown": "=1+1"}),
    "trials where its study has at most": lengthened(9),
    "as a formula": person("=1+1"),
}


@pytest.mark.parametrize("fault", DAMAGED)
def test_a_damaged_result_is_named_and_costs_no_other(tmp_path, fault):
    rows = [["name", "code"], ["Ann", DAMAGED[fault]], ["Ben", BEN], ["Cem", "it did not work"]]
    (tmp_path / "form.csv").write_bytes(table(rows))
    done = collected(tmp_path / "out", tmp_path / "form.csv")
    (damage,), (warning,) = done.damaged, done.warnings
    assert "form.csv, row 2 (Ann" in str(damage) and fault in str(damage)
    assert "row 4 (Cem it did not work): it holds no result" in str(warning)
    assert names(done) == ["Ben"]


@settings(max_examples=150)
@given(st.integers(0, len(ANN)), st.integers(0, 20), st.text("AZ27 \n0<=", max_size=3))
def test_no_slip_gives_another_result(place, lost, added):
    for code in find_codes(ANN[:place] + added + ANN[place + lost :]):
        try:
            content = code.unpacked()
        except StrooplabError:
            continue
        assert json.loads(content) == result_in(ANN)


def _places(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value[:1])
    for key, each in inner:
        yield (*path, key)
        if isinstance(each, dict | list):
            yield from _places(each, (*path, key))


ITEMS = (FROZEN / "items.txt").read_text("utf-8")


@settings(max_examples=200)
@given(
    st.sampled_from(list(_places(result_in(ITEMS)))),
    st.sampled_from([None, -1, 10**30, 0.5, "", "x", [], [[]], {}, True]),
)
def test_any_wrong_value_gives_a_message_or_whole_rows(path, value):
    holder = result = result_in(ITEMS)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    try:
        found = scored(next(find_codes(code_of(result))).unpacked())
    except StrooplabError:
        return
    assert len(found.rows) == 4 and found.record().protocol and found.record().device.width_px


def test_too_many_results_are_refused_before_any_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr("strooplab.web.published.inbox.MOST_CODES", 1)
    with pytest.raises(StrooplabError, match="over 1 results"):
        collected(tmp_path, ANN, BEN)
    assert not list(tmp_path.iterdir())


def test_a_phone_joins_the_desks_history_as_a_setup_of_its_own(tmp_path):
    folder = tmp_path / "daily"
    shutil.copytree(FROZEN.with_name("daily-1"), folder)
    (name,) = daily.people(Store(folder))
    choices = daily.last_choices(daily.past_sessions(Store(folder), name))
    done = collected(folder, FROZEN / "daily.txt", participant=name)
    assert facts_of(done.sessions[0])["tags"] == {"coffee": True}
    assert daily.last_choices(daily.past_sessions(Store(folder), name)) == choices
    sessions = json.loads(strooplab("trend", folder, "--json").stdout)["sessions"]
    phone = {facts_of(session)["session"] for session in done.sessions[:3]}
    own = {each["setup"] for each in sessions if each["session"] in phone}
    assert len(own) == 1 and own.isdisjoint(
        s["setup"] for s in sessions if s["session"] not in phone
    )


def test_the_command_takes_files_codes_and_its_input_and_says_what_is_missing(tmp_path):
    out = ("--out", tmp_path)
    done = strooplab("collect", FROZEN / "stroop.txt", ANN, "-", "lost.txt", *out, input=BEN + ANN)
    assert done.returncode == 1 and "Not collected: lost.txt: No such file" in done.stderr
    assert "Collected 3 new sessions with 42 trials. Already there: 1." in done.stdout


def test_two_damaged_rows_that_would_fit_together_are_both_named(tmp_path):
    table, max_, tom = tmp_path / "form.csv", person("Max"), person("Tom")
    table.write_text(f"Name;Code\nMax;{max_[:900]}\nTom;{tom[900:]}\nAda;{person('Ada')}\n")
    done = collected(tmp_path / "out", table)
    assert [session.participant for session in done.sessions] == ["Ada"]
    first, second = done.damaged
    assert "(Max): it is cut short" in str(first) and "(Tom): its beginning is missing" in str(
        second
    )
