"""The exports here have the layouts of real ones, and invented values."""

import os
from datetime import date, datetime

import openpyxl
import pytest

from strooplab.data.wearables import read_days
from strooplab.errors import StrooplabError


def days_of(tmp_path, text):
    (tmp_path / "watch.csv").write_text(text, "utf-8")
    os.utime(tmp_path / "watch.csv", (0, datetime(2031, 1, 10).timestamp()))
    sheet = read_days(tmp_path / "watch.csv")
    return list(sheet.days.values()), sheet


def column(sheet, name):
    return {f"{day:%m-%d}": tags[name] for (_, day), tags in sheet.days.items() if name in tags}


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
        ("name,steps\nAnn,5\n", "dates with a year.*'Ann'"),
        ("Date,Avg Duration\nAug 7-13,7h\nDec 19-25, 2030,6h\n", "a row for each week"),
        ("date,km\n2031-05-17,5,4\n", "row 2"),
        ("date,steps\n", "has no rows"),
        ("date\n2031-05-17\n", "no column of numbers"),
        ("time,pulse\n2031-05-17 08:00,60\n2031-05-17 09:00,70\n", "Give a row per date"),
    ],
)
def test_a_table_that_will_not_do_is_named(tmp_path, text, message):
    with pytest.raises(StrooplabError, match=f"watch.csv: .*{message}"):
        days_of(tmp_path, text)


@pytest.mark.parametrize(
    "table",
    [
        "Datum;km\n13.12.2030;5,432\n14.12.2030;{}\n",
        'date,km\n2030-12-13,"5,432"\n2030-12-14,"{}"\n',
    ],
)
def test_three_decimals_after_a_comma_are_no_thousands(tmp_path, table):
    assert days_of(tmp_path, table.format("0,950"))[0] == [{"km": 5.432}, {"km": 0.95}]


def test_semicolons_between_cells_mean_a_decimal_comma(tmp_path):
    assert days_of(tmp_path, "Datum;km;Schritte\n13.12.2030;5,432;7.100\n")[0] == [
        {"km": 5.432, "schritte": 7100}
    ]


def test_a_nap_does_not_move_the_bedtimes_after_midnight(tmp_path):
    times = ["23:30", "00:30", "22:00", "01:15", "12:30"]
    rows = "".join(f"2030-12-1{n},{time},7:30\n" for n, time in enumerate(times))
    days, _ = days_of(tmp_path, f"date,bedtime,sleep\n{rows}")
    assert [day["bedtime"] for day in days] == [23.5, 24.5, 22, 25.25, 12.5]
    assert {day["sleep"] for day in days} == {7.5}


def test_fitbits_file_has_several_tables_and_its_nights_end_in_the_morning(tmp_path):
    _, sheet = days_of(
        tmp_path,
        'Body\nDate,Weight,BMI,Fat\n"2030-12-11","70.5","22.1","0"\n\n'
        "Activities\nDate,Calories Burned,Steps\n"
        '"2030-12-11","2,188","10,866"\n"2030-12-12","2,004","950"\n\n'
        "Sleep\nStart Time,End Time,Minutes Asleep,Minutes REM Sleep\n"
        '"2030-12-14 6:08PM","2030-12-14 7:27PM","29","N/A"\n'
        '"2030-12-13 12:20AM","2030-12-13 7:30AM","410","80"\n'
        '"2030-12-12 7:00AM","2030-12-12 8:10AM","60","N/A"\n'
        '"2030-12-11 11:45PM","2030-12-12 4:05AM","240","33"\n'
        '"2030-12-10 11:20PM","2030-12-11 7:10AM","430","91"\n\n'
        'Food Log 20301211\nDaily Totals\n"","Calories","0"\n"","Fat","0 g"\n',
    )
    assert column(sheet, "minutes asleep") == {"12-11": 430, "12-12": 240, "12-13": 410}
    assert column(sheet, "steps") == {"12-11": 10866, "12-12": 950}
    assert column(sheet, "start time") == pytest.approx(
        {"12-11": 23 + 1 / 3, "12-12": 23.75, "12-13": 24 + 1 / 3}
    )
    assert "passed over 2 naps" in " ".join(map(str, sheet.notes)) and sheet.warnings == []


def test_fitbits_sleep_scores_have_a_time_stamp_and_an_id(tmp_path):
    text = "sleep_log_entry_id,timestamp,overall_score,composition_score\n"
    text += "28000000001,2030-08-23T07:27:30Z,83,\n"
    assert days_of(tmp_path, text)[1].days == {("", date(2030, 8, 23)): {"overall_score": 83}}


def test_oura_names_a_column_twice_and_has_days_without_a_night(tmp_path):
    days, sheet = days_of(
        tmp_path,
        "date,Total Sleep Time,Sleep Timing,Sleep Timing,Bedtime Start,Bedtime End,Steps\n"
        "2030-03-25,,,,,,282\n"
        "2030-03-26,22380,13200,None,2030-03-25T23:30:00+02:00,2030-03-26T07:15:00+02:00,6973\n",
    )
    night = {
        "total sleep time": 22380,
        "sleep timing": 13200,
        "bedtime start": 23.5,
        "bedtime end": 7.25,
    }
    assert days == [{"steps": 282}, {**night, "steps": 6973}]
    assert column(sheet, "steps") == {"03-25": 282, "03-26": 6973} and sheet.warnings == []


def test_garmin_heads_its_dates_with_a_title_and_gives_them_no_year(tmp_path):
    days, sheet = days_of(
        tmp_path,
        "\ufeffSleep Score 4 Weeks,Score,Pulse Ox,Duration,Bedtime\n"
        "Jan 2,86,--,8h 15min,12:30 AM\nJan 1,--,--,--,--\nDec 31,79,--,45min,9:00 PM\n",
    )
    assert list(sheet.days) == [("", date(2031, 1, 2)), ("", date(2030, 12, 31))]
    assert days == [
        {"score": 86, "duration": 8.25, "bedtime": 24.5},
        {"score": 79, "duration": 0.75, "bedtime": 21},
    ]
    assert "no year" in str(sheet.notes[0])


def test_a_day_that_lasts_until_midnight_keeps_its_date(tmp_path):
    _, sheet = days_of(tmp_path, "start,end,steps\n2030-12-11 00:00,2030-12-12 00:00,5000\n")
    assert column(sheet, "steps") == {"12-11": 5000}


@pytest.mark.parametrize(
    "table",
    [
        "Start Time,End Time,Asleep\n47830.9722222222,47831.2986111111,430\n",
        "Times,,Values\nStart Time,End Time,Asleep\n2030-12-13 23:20,2030-12-14 07:10,430\n",
    ],
    ids=["numbers of days", "a row above the header"],
)
def test_a_night_ends_in_the_morning_after_a_spreadsheet_too(tmp_path, table):
    assert column(days_of(tmp_path, table)[1], "asleep") == {"12-14": 430}
