import numpy as np
import pandas as pd
import pytest
from scipy import stats

import coursekit as ck
from coursekit.engine.intake import as_sample
from coursekit.statistics import NAMED, prepare

rng = np.random.default_rng(5)
Z, Y, W = rng.gamma(2, size=14), rng.gamma(3, size=11), rng.gamma(3, size=9)
A, B = np.arange(14) % 3 == 0, np.arange(11) % 2 == 0
XY = np.column_stack([Z, Z + rng.normal(size=14)])


def counts(a, b):
    return np.array([[a.sum(), (1 - a).sum()], [b.sum(), (1 - b).sum()]])


def chi_square(a, b):
    return stats.chi2_contingency(counts(a, b), correction=False).statistic


def lag_one(x):
    return np.linalg.lstsq((x - x.mean())[:-1, None], (x - x.mean())[1:])[0][0]


def auc(xy):
    ones, zeros = xy[xy[:, 1] == 1, 0], xy[xy[:, 1] == 0, 0]
    return np.mean(np.sign(ones[:, None] - zeros) / 2 + 0.5)


DEFINITIONS = {
    "mean": ([Z], lambda x: x.mean()),
    "sum": ([Z], np.sum),
    "prop": ([A], lambda x: x.mean()),
    "count": ([A], np.sum),
    "median": ([Z], lambda x: np.median(x)),
    "iqr": ([Z], stats.iqr),
    "sd": ([Z], lambda x: x.std(ddof=1)),
    "var": ([Z], lambda x: x.var(ddof=1)),
    "autocorrelation": ([Z], lag_one),
    "diff in means": ([Z, Y], lambda z, y: z.mean() - y.mean()),
    "diff in medians": ([Z, Y], lambda z, y: np.median(z) - np.median(y)),
    "ratio of means": ([Z, Y], lambda z, y: z.mean() / y.mean()),
    "diff in props": ([A, B], lambda z, y: z.mean() - y.mean()),
    "ratio of props": ([A, B], lambda z, y: z.mean() / y.mean()),
    "odds ratio": ([A, B], lambda z, y: stats.fisher_exact(counts(z, y)).statistic),
    "z": ([A, B], lambda z, y: np.sign(z.mean() - y.mean()) * chi_square(z, y) ** 0.5),
    "t": ([Z, Y], lambda z, y: stats.ttest_ind(z, y, equal_var=False).statistic),
    "pooled t": ([Z, Y], lambda z, y: stats.ttest_ind(z, y).statistic),
    "F": ([Z, Y, W], lambda *groups: stats.f_oneway(*groups).statistic),
    "Chisq": ([A, B], chi_square),
    "slope": ([XY], lambda xy: np.polyfit(*xy.T, 1)[0]),
    "correlation": ([XY], lambda xy: np.corrcoef(xy.T)[0, 1]),
    "spearman": ([XY.round()], lambda xy: stats.spearmanr(xy).statistic),
    "auc": ([np.column_stack([Z.round(), A])], auc),
    "ratio of sums": ([XY], lambda xy: xy[:, 0].sum() / xy[:, 1].sum()),
}


@pytest.mark.parametrize("name", NAMED)
def test_a_named_statistic_matches_its_definition(name):
    data, definition = DEFINITIONS[name]
    sample, statistic = prepare(as_sample(data), name.upper())
    assert statistic.of(sample) == pytest.approx(definition(*data), rel=1e-12)


@pytest.mark.parametrize("name", sorted(set(NAMED) - {"autocorrelation"}))
def test_its_leave_one_out_values_do_too(name):
    data, definition = DEFINITIONS[name]
    named, plain = (ck.jackknife(*data, statistic=s) for s in (name, definition))
    np.testing.assert_allclose(named.replicates, plain.replicates, rtol=1e-10)


def test_quantiles_and_trimmed_means():
    assert ck.jackknife(Z, statistic=ck.quantile(0.3)).estimate == pytest.approx(
        np.quantile(Z, 0.3)
    )
    trimmed = ck.jackknife(Z, statistic=ck.trimmed_mean(0.2))
    assert trimmed.estimate == pytest.approx(stats.trim_mean(Z, 0.2))
    with pytest.raises(ValueError, match="0.9"):
        ck.quantile(90)


def test_numpy_functions_take_the_path_of_their_names():
    by_function, by_name = (ck.bootstrap(Z, statistic=s, rng=1) for s in (np.median, "median"))
    np.testing.assert_array_equal(by_function.replicates, by_name.replicates)


def test_a_function_sees_whole_rows_of_a_table_with_text():
    def intact(table):
        assert table.index.is_unique
        return (table.label == table.x.astype(str)).mean()

    table = pd.DataFrame({"x": range(9), "label": list("012345678")})
    assert set(ck.bootstrap(table, statistic=intact, reps=30).replicates) == {1}


def test_several_numbers_are_matched_by_label():
    colours = pd.Series(["red"] * 21 + ["blue"] * 19)
    fit = ck.bootstrap(colours, statistic=lambda s: s.value_counts(), reps=300, rng=1)
    red = ck.bootstrap(colours, statistic=lambda s: (s == "red").sum(), reps=300, rng=1)
    np.testing.assert_array_equal(fit.replicates[:, 0], red.replicates)
    assert fit.interval().low[0] == red.interval().low
    assert "For blue" in str(fit)


def test_a_vectorized_function_gets_the_same_resamples():
    one = ck.bootstrap(Z, statistic=lambda x: x.std(), reps=300, rng=1)
    many = ck.bootstrap(Z, statistic=np.std, vectorized=True, reps=300, rng=1)
    np.testing.assert_allclose(many.replicates, one.replicates)
    np.testing.assert_allclose(many.interval(), one.interval())
