"""Time and peak memory of each method, at its usual size and at ten times that, each in a fresh
process. Linux and macOS only."""

import argparse
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import page
import pandas as pd
from scipy import stats

import coursekit as ck

USUAL = 1000


def interval(x, statistic="mean", method="auto", **options):
    return ck.bootstrap(x, statistic=statistic, rng=1, **options).interval(method=method)


def pairs(x):
    return np.column_stack([x, x + x[::-1]])


def labels(x, count):
    return np.arange(len(x)) % count


def pipeline(x):
    table = pd.DataFrame({"y": x, "group": np.where(labels(x, 2), "a", "b")})
    null = ck.specify(table, "y ~ group").hypothesize("independence").generate(rng=1)
    return null.calculate("diff in means", order=("a", "b")).get_p_value()


# For each method: its usual n, and the call on a skewed sample.
METHODS = {
    "Mean, BCa, large": (100_000, lambda x: interval(x, method="bca")),
    "Mean": (USUAL, interval),
    "Median, BCa": (USUAL, lambda x: interval(x, "median", "bca")),
    "Correlation": (USUAL, lambda x: interval(pairs(x), "correlation")),
    "Trimmed mean": (USUAL, lambda x: interval(x, ck.trimmed_mean(0.1))),
    "Own function": (USUAL, lambda x: interval(x, lambda x: x.std() / x.mean())),
    "Nested bootstrap-t of a median": (100, lambda x: interval(x, "median", "t")),
    "Parametric": (USUAL, lambda x: interval(x, scheme=ck.Parametric(stats.gamma))),
    "Smoothed": (USUAL, lambda x: interval(x, scheme=ck.Smoothed(0.1))),
    "Residuals": (USUAL, lambda x: interval(pairs(x), "slope", scheme=ck.Residuals())),
    "Wild": (USUAL, lambda x: interval(pairs(x), "slope", scheme=ck.Wild())),
    "Moving blocks": (USUAL, lambda x: interval(x, scheme=ck.MovingBlocks(10))),
    "Stationary blocks": (USUAL, lambda x: interval(x, scheme=ck.StationaryBlocks(10))),
    "Strata": (USUAL, lambda x: interval(x, scheme=ck.Strata(labels(x, 5)))),
    "Clusters, median": (USUAL, lambda x: interval(x, "median", scheme=ck.Clusters(labels(x, 50)))),
    "Jackknife, own function": (USUAL, lambda x: ck.jackknife(x, statistic=np.std).se),
    "Jackknife-after-bootstrap, 1,000n resamples": (
        100,
        lambda x: ck.bootstrap(x, reps=1000 * len(x), rng=1).jackknife_after_bootstrap(),
    ),
    "Permutation test, two means": (USUAL, lambda x: ck.permutation_test(*np.split(x, 2))),
    "Permutation test, four groups": (USUAL, lambda x: ck.permutation_test(*np.split(x, 4))),
    "Permutation test, correlation": (USUAL, lambda x: ck.permutation_test(pairs(x))),
    "Bootstrap test": (USUAL, lambda x: ck.bootstrap_test(*np.split(x, 2))),
    "Simulation test": (
        USUAL,
        lambda x: ck.simulation_test(x, model=stats.expon(), statistic="sd"),
    ),
    "Silverman's test": (500, lambda x: ck.multimodality_test(x, method="silverman", rng=1)),
    "Pipeline, test": (USUAL, pipeline),
    "Sampling distribution": (100, lambda x: ck.sampling_distribution(x, len(x), "median")),
    "Coverage study": (30, lambda x: ck.coverage_study(stats.expon(), len(x), rng=1)),
}


def measure(name, n):
    """CPU seconds, and the process's peak memory in MB."""
    x = np.random.default_rng(0).lognormal(0, 0.5, n)
    start = time.process_time()
    METHODS[name][1](x)
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def in_a_fresh_process(name, n):
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, name, n).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="rewrite the table in the guide")
    options = parser.parse_args()
    header = "Method", "n", "CPU seconds", "MB", "CPU seconds at 10n", "MB at 10n"
    lines = [page.row(*header), page.row("---", *["--:"] * 5)]
    print(*lines, sep="\n")
    for name, (n, _) in METHODS.items():
        cells = []
        for size in n, 10 * n:
            seconds, megabytes = in_a_fresh_process(name, size)
            cells += [f"{seconds:.2f}" if seconds >= 0.005 else "<0.01", f"{megabytes:.0f}"]
        lines.append(page.row(name, f"{n:,}", *cells))
        print(lines[-1], flush=True)
    if options.write:
        page.write("scale table", [page.machine(), "", *lines])


if __name__ == "__main__":
    main()
