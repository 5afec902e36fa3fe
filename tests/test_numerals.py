import pytest

from linclass_gui import LinclassError
from linclass_gui.base import numerals


@pytest.mark.parametrize(
    ("form", "value", "text"),
    [
        (numerals.fixed, -0.0001, "−1e−4"),
        (numerals.fixed, 0.3 - 0.2 - 0.1, "0.000"),
        (numerals.fixed, -1.5, "−1.500"),
        (numerals.fixed, 1.234e12, "1.23e12"),
        (numerals.fixed, float("nan"), "–"),
        (numerals.short, -0.0, "0"),
        (numerals.operand, 3.0, "3"),
        (numerals.operand, 0.0123456, "0.0123"),
        (numerals.operand, -1.23456e-7, "−1.23e−7"),
        (numerals.percent, 0.99999, "99.9%"),
        (numerals.round_number, 0.3, 0.2),
        (numerals.round_number, 0.001, 0.001),
        (numerals.parse, "0,05", 0.05),
        (numerals.parse, " −2 ", -2),
        (numerals.parse, "0,050", 0.05),
        (numerals.parse, "1.500", 1.5),
        (numerals.parse, "2/5", 0.4),
        (numerals.parse, " −1,5 / 6", -0.25),
        (numerals.parse, "50%", 0.5),
        (numerals.parse, "62,1 %", 0.621),
        (numerals.parse, "1,234.5", 1234.5),
        (numerals.parse, "-1.234,5", -1234.5),
        (numerals.parse, "1,000,000", 1e6),
        (numerals.parse, "12 000", 12000),
        *(
            (numerals.parse_count, text, 4500)
            for text in ("4,500", "4.500", "4 500", "4'500", "4.5e3")
        ),
    ],
)
def test_forms(form, value, text):
    assert form(value) == text


@pytest.mark.parametrize(
    "text", ["", "nan", "inf", "1,2,3", "abc", "1/0", "1/2/3", "1 1/2", "%", "1/2%"]
)
def test_what_is_no_number_is_refused(text):
    with pytest.raises(LinclassError, match="not a number"):
        numerals.parse(text)


@pytest.mark.parametrize(
    ("value", "shown"),
    [(27_667, "27667"), (-9999.7, "−10000"), (12.3456, "12.35"), (2_766_700, "2.767e6")],
)
def test_a_number_below_a_million_keeps_its_whole_part(value, shown):
    assert numerals.short(value, 4) == shown


@pytest.mark.parametrize(("share", "text"), [(0.9963, "99%"), (1.0, "100%"), (0.474, "47%")])
def test_a_whole_percentage_is_100_only_for_the_whole(share, text):
    assert numerals.percent(share, 0) == text
