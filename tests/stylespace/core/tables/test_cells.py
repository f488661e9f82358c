from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylespace.core.tables import dates, numbers
from stylespace.core.tables.writing import guard, unguard


def read_numbers(*column):
    return [numbers.parse_number(text, lambda: numbers.decimal_mark(column)) for text in column]


def read_dates(*column):
    return [dates.parse_moment(text, lambda: dates.date_order(column)) for text in column]


@given(
    st.decimals(0, 10**9, places=2),
    st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), ("\u202f", ","), ("’", ".")]),
    st.sampled_from(["{}", "${}", "{} €", "{} KES", "CHF {}", "{} kr"]),
)
def test_an_amount_reads_the_same_in_every_spelling(amount, marks, form):
    spelled = f"{amount:,.2f}".translate({ord(","): marks[0], ord("."): marks[1]})
    assert read_numbers(form.format(spelled)) == [amount]


@pytest.mark.parametrize(
    ("column", "first"),
    [
        (["1,234", "9.50"], "1234"),
        (["1,234", "9,50"], "1.234"),
        (["1,234", "95"], "1234"),
        (["$1,299"], "1299"),
        (["590.000 ₫"], "590000"),
        (["1,23,456"], "123456"),
        (["0,125"], "0.125"),
        (["(3)"], "-3"),
        (["−3"], "-3"),
        (["12,-"], "12"),
        (["１２"], "12"),
    ],
)
def test_the_column_settles_what_a_cell_leaves_open(column, first):
    assert read_numbers(*column)[0] == Decimal(first)


@pytest.mark.parametrize("text", ["1.234", "12k", "1,2,3", "10-20", "inf", "1 2"])
def test_what_is_unclear_is_refused(text):
    with pytest.raises(ValueError, match=r"could mean|not a number"):
        read_numbers(text)


@given(st.text("0123456789.,-+() eE$/:TZ", max_size=14) | st.text(max_size=8))
def test_no_text_crashes_a_cell_reader(text):
    for read, kinds in ((read_numbers, Decimal | None), (read_dates, datetime)):
        try:
            assert isinstance(read(text)[0], kinds)
        except ValueError as error:
            assert "“" in str(error)


@given(
    st.dates(date(1990, 1, 1), date(2060, 1, 1)),
    st.sampled_from(
        [
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%d.%m.%Y",
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d %b %Y",
            "%B %d, %Y",
            "%Y%m%d",
        ]
    ),
)
def test_a_date_reads_the_same_in_every_spelling(day, form):
    assert read_dates(f"{day:{form}}", f"{date(2026, 12, 31):{form}}")[0].date() == day


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-01T14:00+02:00",
        "1 March 2026 2:00 PM GMT+2",
        "1772366400",
        "1772366400000",
        "46082.5",
    ],
)
def test_zones_epochs_and_serials_give_one_moment(text):
    assert read_dates(text) == [datetime(2026, 3, 1, 12, tzinfo=UTC)]


@pytest.mark.parametrize("column", [["01/02/2026"], ["01/02/2026", "13/01/2026", "01/13/2026"]])
def test_day_and_month_are_never_guessed(column):
    with pytest.raises(ValueError, match="day or the month first"):
        read_dates(*column)


@pytest.mark.parametrize("text", ["March", "2026", "May 2026", "2026-03-01 10:00 CST"])
def test_part_of_a_date_is_refused(text):
    with pytest.raises(ValueError, match="not a"):
        read_dates(text)


@given(st.text("'=+-@\ta1", max_size=5))
def test_formula_guards_come_off_exactly(text):
    assert not guard(text).startswith(tuple("=+-@\t"))
    assert unguard(guard(text)) == text
