import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

import coursekit as ck

QUICK = {"samples": 40, "reps": 200, "rng": 1}


def z_interval(x, level):
    margin = stats.norm.ppf((1 + level) / 2) / np.sqrt(len(x))
    return x.mean() - margin, x.mean() + margin


def test_an_exact_interval_covers_at_each_level():
    study = ck.coverage_study(stats.norm(3), 4, methods=z_interval, level=[0.5, 0.9], rng=1)
    for row in study.table.itertuples():
        assert row.coverage == pytest.approx(row.level, abs=3 * row.mc_error)
        assert row.mc_error == pytest.approx(np.sqrt(row.level * (1 - row.level) / 1000), rel=0.15)
        assert row.width == pytest.approx(stats.norm.ppf((1 + row.level) / 2))


def test_misses_are_counted_by_side():
    methods = {"below": lambda x: (-2, -1), "above": lambda x: (1, 2), "end": lambda x: (0, 1)}
    table = ck.coverage_study(stats.norm(), 5, methods=methods, **QUICK).table
    np.testing.assert_array_equal(table[["too_low", "too_high", "coverage"]], np.eye(3))


def test_a_refusal_is_a_miss_and_is_explained():
    study = ck.coverage_study(stats.bernoulli(0.1), 5, methods="percentile", samples=400, rng=1)
    (row,) = study.table.itertuples()
    assert row.refused == pytest.approx(0.9**5, abs=0.08)
    assert row.coverage + row.too_low + row.too_high + row.refused == pytest.approx(1)
    assert "same in every resample" in " ".join(study.summary())


def test_adding_methods_sizes_or_samples_changes_no_other_interval():
    def vandal(x, rng):
        x[:] = rng.random()
        return 0, 1

    alone = ck.coverage_study(stats.expon(), 10, methods="bca", **QUICK)
    more = QUICK | {"samples": 50}
    among = ck.coverage_study(stats.expon(), [5, 10], methods=[vandal, "t", "bca"], **more)
    assert alone.intervals().equals(among.intervals("bca", n=10).head(40))


def test_schemes_can_be_compared_and_made_from_the_sample():
    def twins(n, rng):
        return np.repeat(rng.normal(size=n // 4), 4)

    schemes = {"rows": None, "clusters": lambda x: ck.Clusters(x)}
    study = ck.coverage_study(twins, 80, scheme=schemes, truth=0, samples=100, reps=400, rng=1)
    assert study.coverage(scheme="rows") < 0.8 < study.coverage(scheme="clusters")


def test_results_cannot_be_changed_and_escape_their_labels():
    study = ck.coverage_study({"<b>": stats.norm()}, 5, methods={"<i>": "t"}, **QUICK)
    table, intervals = study.table, study.intervals()
    table["coverage"], intervals["low"] = -1, 99
    assert study.table.coverage[0] == study.coverage() > 0.5
    assert "<b>" not in study._repr_html_() and "&lt;i&gt;" in study._repr_html_()


def test_plots_show_the_table_and_the_intervals():
    study = ck.coverage_study(stats.expon(), [5, 20], methods=["t", "basic"], **QUICK)
    ax = study.plot(Figure().subplots())
    lines, names = ax.get_legend_handles_labels()
    assert names == ["t", "basic", "nominal"]
    assert list(lines[1].get_ydata()) == [study.coverage("basic", n=n) for n in (5, 20)]
    ax = study.plot_intervals("basic", count=30, n=5, ax=Figure().subplots())
    covers = study.intervals("basic", n=5).covers[:30].sum()
    assert f"{covers} cover" in ax.get_legend_handles_labels()[1]
    with pytest.raises(ValueError, match="Say which"):
        study.coverage("t")
    with pytest.raises(ValueError, match="It has 5 and 20"):
        study.coverage("t", n=6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": 95}, "0.95"),
        ({"methods": "precentile"}, "percentile"),
        ({"methods": []}, "empty"),
        ({"methods": lambda x: x.mean()}, "two numbers"),
        ({"methods": lambda x: (1, 0)}, "low end first"),
        ({"methods": lambda x: (0, 1), "level": [0.9, 0.95]}, "called level"),
        ({"methods": [lambda x: (0, 1), lambda x: (0, 2)]}, "same name"),
        ({"statistic": np.std}, "truth="),
        ({"scheme": ck.Wild}, "brackets"),
        ({"scheme": ck.MovingBlocks(10)}, "whole series"),
        ({"samples": 10**7}, "limits"),
        ({"executor": 4}, "not an executor"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ck.coverage_study(stats.norm(), 10, **QUICK | options)
