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


def test_a_count_of_one_is_singular():
    words = text._("{count} features fit in {bundles} bundles, with {rows:,} rows left.")
    assert (
        words.format(count=21, bundles=1, rows=1) == "21 features fit in 1 bundle, with 1 row left."
    )


@pytest.mark.parametrize("plain", ["Break it: a rate (too large)", "bill_length_mm", "−0.25, 1/6?"])
def test_a_screen_reader_gets_no_needless_backslashes(plain):
    assert text.literal(plain) == plain


def test_long_names_that_differ_at_the_end_stay_apart():
    names = [text.shorten(f"soil_moisture_sensor_at_depth_{cm}cm") for cm in (10, 20)]
    assert names == ["soil_moisture_sen…h_10cm", "soil_moisture_sen…h_20cm"]
    assert text.shorten("Iris-versicolor", 8) == "Iris-ve…"
