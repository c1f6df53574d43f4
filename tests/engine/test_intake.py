from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import coursekit as ck

X = [3, 1, 4, 1, 5, 9, 2, 6]


@pytest.mark.parametrize(
    "data",
    [
        tuple(X),
        np.array(X, "uint8"),
        np.array(X, "float32"),
        np.array(X, object),
        np.array(X)[:, None],
        pd.Series(X, index=list("abcdefgh")),
        pd.Series(X, dtype="Int64"),
        pd.Series(X, dtype=object),
        pd.DataFrame({"x": X}),
        list(map(Decimal, X)),
        pd.Series(map(Decimal, X)),
        pd.DataFrame({"x": map(Decimal, X)}),
    ],
)
def test_every_container_gives_the_same_answer(data):
    expected = ck.bootstrap(X, reps=200, rng=1).replicates
    np.testing.assert_array_equal(ck.bootstrap(data, reps=200, rng=1).replicates, expected)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[1, None, 3, None]], "2 missing values"),
        ([["a", np.nan, "b"]], "1 missing value"),
        ([pd.Series([1, pd.NA, 3], dtype="Int64")], "1 missing value"),
        ([np.ma.masked_equal([1, 2, -99], -99)], "1 missing value"),
        ([pd.DataFrame({"a": [1, 2], "b": [1, np.inf]})], "1 infinite value in 'b'"),
        ([[]], "0 observations"),
        ([[1, 2, "n/a"]], "'n/a'"),
        ([X, "mean"], "statistic="),
        ([X, np.mean], "statistic="),
        ([X, 1000], "not a column"),
        ([{"a": X}], "dict"),
        ([[[1, 2, 3], [1, 2]]], "separate arguments"),
        ([X, X], "one sample"),
        ([pd.DataFrame({"a": X, "b": X})], "one column"),
        ([], "No data"),
    ],
)
def test_bad_data_are_named(data, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ck.bootstrap(*data, statistic="mean")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reps": 0}, "at least 2"),
        ({"reps": 10.5}, "whole number"),
        ({"reps": "100"}, "not a number"),
        ({"rng": -1}, "not a seed"),
        ({"scheme": ck.Wild}, "brackets"),
        ({"statistic": 2.5}, "without calling"),
        ({"statistic": "prop"}, "0s and 1s"),
        ({"statistic": lambda x: None}, "return"),
        ({"statistic": lambda x, y: 0}, "1 argument"),
        ({"statistic": np.unique}, "different lengths"),
        ({"statistic": lambda x: x.mean(), "vectorized": True}, "each row"),
        ({"paired": True}, "two samples"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ck.bootstrap(X, **options)


def test_pairs_must_line_up():
    x = pd.Series(X)
    with pytest.raises(ValueError, match="same length"):
        ck.bootstrap(x, x[1:], paired=True)
    with pytest.raises(ValueError, match="different orders"):
        ck.bootstrap(x, x.sort_values(), paired=True)
    with pytest.raises(ValueError, match="different orders"):
        ck.bootstrap(x.sort_values(), scheme=ck.Clusters(x % 3))


def test_editing_the_data_later_does_not_change_a_result():
    x = np.array(X, float)
    fit = ck.bootstrap(x, rng=1)
    expected = ck.bootstrap(X, rng=1).interval(method="bca")
    x[0] = 1000
    assert fit.interval(method="bca") == expected


def test_a_decimal_predictor_has_one_slope():
    table = pd.DataFrame({"x": [Decimal(value) / 2 for value in X], "y": X})
    assert ck.specify(table, "y ~ x").fit()["x"] == pytest.approx(2)


@pytest.mark.parametrize("labels", [list("abcde"), range(5)])
def test_columns_that_lost_different_rows_are_not_matched_by_position(labels):
    table = pd.DataFrame({"pre": [1, None, 3, 4, 6], "post": [2, 3, 5, None, 9]}, index=labels)
    pre, post = table["pre"].dropna(), table["post"].dropna()
    with pytest.raises(ValueError, match="dropna"):
        ck.bootstrap(post, pre, paired=True)
    with pytest.raises(ValueError, match="dropna"):
        ck.bootstrap(post, scheme=ck.Strata(pre > 3))


def test_pairs_from_the_two_halves_of_a_long_table_are_matched_by_position():
    long = pd.Series(X)
    for before in (long[::2], long[::2].reset_index(drop=True)):
        assert ck.bootstrap(long[1::2], before, paired=True, reps=99).estimate == 0.75


def test_a_function_may_return_the_same_array_each_time():
    out = np.zeros(2)

    def refilled(x):
        out[:] = x.mean(), x.max()
        return out

    for method, options in [(ck.bootstrap, {"reps": 200, "rng": 1}), (ck.jackknife, {})]:
        expected = method(X, statistic=lambda x: [x.mean(), x.max()], **options).replicates
        np.testing.assert_array_equal(method(X, statistic=refilled, **options).replicates, expected)
