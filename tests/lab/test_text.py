import pytest

from lab import text


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.04206, "0.0421"),
        (-1536.2, "−1,536"),
        (2.1e-7, "2.1×10⁻⁷"),
        (999.6, "1,000"),
        (-0.0, "0"),
        (2.5, "2.5"),
    ],
)
def test_number(value, shown):
    assert text.number(value) == shown


def test_close_numbers_get_the_digits_that_tell_them_apart():
    assert text.apart(1.03612, 1.03608) == ("1.03612", "1.03608")
