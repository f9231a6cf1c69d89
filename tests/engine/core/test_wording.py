import math

import pytest

from engine import InputError
from engine.core.wording import exponential, fixed, fraction, number, parse_number


@pytest.mark.parametrize("text", ["0.25", "0,25", " 1/4 ", "25%", ".25", "2.5e-1", "0,5 / 2"])
def test_a_number_is_read_as_people_type_it(text):
    assert parse_number(text) == 0.25


@pytest.mark.parametrize("text", ["", "nan", "inf", "1/0", "1e999", "1.2.3", "two"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_numbers_are_written_briefly():
    assert [number(x) for x in (-0.0, 0.004, 1234.5, 2e-7)] == ["0", "0.004", "1234", "2e-7"]
    assert [fraction(x) for x in (2 / 3, 0.25, 0.667)] == ["2/3", "0.25", "0.667"]
    assert exponential(-1000 * math.log(10) + math.log(2.6)) == "3e-1000"


def test_an_infinite_threshold_or_logarithm_is_written_as_a_sign():
    assert [number(math.inf), fixed(-math.inf), fraction(math.inf)] == ["∞", "−∞", "∞"]
