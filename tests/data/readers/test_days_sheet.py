from datetime import date, datetime, timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from strooplab.data.readers.core.problems import Ambiguous
from strooplab.data.readers.dates import read_dates
from strooplab.data.readers.days_sheet import read_days
from strooplab.errors import StrooplabError

SPELLINGS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%d.%m.%y"),
    *(
        "%d %b %Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%A, %d %B %Y",
        "%a %b %d %Y",
        "%Y-%m-%dT23:30:00-08:00",
    ),
    *("%m/%d/%Y 11:59:00 PM", "%Y-%m-%d 00:00:00", "%m/%d/%y", "%b %d, %Y at 7:05 AM"),
]


@given(st.dates(date(2012, 1, 1), date(2060, 1, 1)), st.sampled_from(SPELLINGS))
def test_a_month_of_dates_reads_the_same_in_any_spelling(first, spelling):
    days = [first + timedelta(n) for n in range(31)]
    assert read_dates([day.strftime(spelling) for day in days]) == days


@pytest.mark.parametrize(
    "text",
    [
        "4. März 2031",
        "mar. 4 mars 2031",
        "4 de marzo de 2031",
        "di 4 mrt 2031",
        "March 4th, 2031",
        "47911",
    ],
)
def test_months_by_name_and_a_spreadsheets_day_number(text):
    assert read_dates([text]) == [date(2031, 3, 4)]


def test_where_day_and_month_could_swap_it_asks():
    texts = ["03/04/2031", "04/04/2031", "05/04/2031"]
    with pytest.raises(Ambiguous, match=r"'03/04/2031'.*order='dmy'.*order='mdy'"):
        read_dates(texts)
    assert read_dates(texts, "mdy")[0] == date(2031, 3, 4)
    assert read_dates(texts, "dmy")[0] == date(2031, 4, 3)
    assert read_dates(["04/04/2031"]) == [date(2031, 4, 4)]
    with pytest.raises(StrooplabError, match="'17/05/2031', the month cannot come first"):
        read_dates(["17/05/2031"], "mdy")
    with pytest.raises(StrooplabError, match="different orders: '17/05/2031', '05/18/2031'"):
        read_dates(["17/05/2031", "05/18/2031"])


def days_of(tmp_path, text):
    (tmp_path / "watch.csv").write_text(text, "utf-8")
    sheet = read_days(tmp_path / "watch.csv")
    return list(sheet.days.values()), sheet


def test_the_columns_of_wearables_become_tags(tmp_path):
    days, sheet = days_of(
        tmp_path,
        "Sleep by date\n"
        "Calendar Date,Steps,Asleep,Bedtime,Score,Run,Mood,Note\n"
        '2031-05-17,"8,432",7h 30min,11:30 PM,85%,x,Good,a\n'
        "2031-05-18,950,6:15,12:30 AM,--,,bad,b\n"
        '2031-05-19,"12,000",8h,10:00 PM,70%,,good.,c\n'
        "Average,7127,,,,,,\n",
    )
    assert days[0] == {
        "steps": 8432,
        "asleep": 7.5,
        "bedtime": 23.5,
        "score": 85,
        "run": True,
        "mood: bad": False,
        "mood: good": True,
    }
    assert (days[1]["bedtime"], days[1]["run"], "score" in days[1]) == (24.5, False, False)
    assert "passed over the text in 'Note'" in str(sheet.notes[1])
    assert "1 row with no date ('Average')" in str(sheet.warnings[0])


def test_a_german_table_and_a_workbook_give_the_same(tmp_path):
    due = [{"schlaf": 7.5, "schritte": 8432}, {"schlaf": 6, "schritte": 12000}]
    text = "Datum;Schlaf;Schritte\n17.05.2031;7,5;8.432\n18.05.2031;6;12.000\n"
    assert days_of(tmp_path, text)[0] == due
    book = openpyxl.Workbook()
    book.active.append(["Vier Wochen", "Schlaf", "Schritte"])
    for day, tags in zip((17, 18), due, strict=True):
        book.active.append([datetime(2031, 5, day), *tags.values()])
    book.save(tmp_path / "watch.xlsx")
    assert list(read_days(tmp_path / "watch.xlsx").days.values()) == due


def test_a_date_with_two_rows_counts_only_if_they_agree(tmp_path):
    days, sheet = days_of(tmp_path, "day,h\n20310517,7\n20310517,7\n20310518,6\n20310518,1\n")
    assert days == [{"h": 7}]
    assert "left out 2031-05-18" in str(sheet.warnings[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,steps\nAnn,5\n", "no row names the column 'date'"),
        ("date,steps\nMay 17,5\n", "dates with a year"),
        ("date,steps\n", "has no rows"),
        ("date\n2031-05-17\n", "no column of numbers"),
        ("time,pulse\n2031-05-17 08:00,60\n2031-05-17 09:00,70\n", "Give a row per date"),
    ],
)
def test_a_table_that_will_not_do_is_named(tmp_path, text, message):
    with pytest.raises(StrooplabError, match=f"watch.csv: .*{message}"):
        days_of(tmp_path, text)
