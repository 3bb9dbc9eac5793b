from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from strooplab.data.readers.core.problems import Ambiguous
from strooplab.data.wearables.dates import read_dates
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
