import multiprocessing
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from distributed import Client, LocalCluster
from scipy import stats

import coursekit as ck


def answers(executor):
    # As in a notebook, these functions belong to a __main__ that no worker can import.
    notebook = {"__name__": "__main__", "ck": ck, "shift": 0.5}
    walk = eval("lambda n, rng: rng.normal(shift, size=n).cumsum()", notebook)
    own_test = eval("lambda z, y, rng: ck.bootstrap_test(z, y, reps=99, rng=rng)", notebook)
    options = {"rng": 5, "executor": executor}
    small = options | {"samples": 50, "reps": 99}
    means = ck.sampling_distribution(walk, 10, lambda x: x.mean(), reps=1200, **options)
    coverage = ck.coverage_study(stats.expon(), [8, 12], "sd", methods=["auto", "bca"], **small)
    power = ck.power_study([walk, range(9)], (7, 9), own_test, **small)
    return means.estimates, coverage.intervals("bca", n=12), coverage.table, power.p_values()


def assert_same_as_serial(executor):
    for found, expected in zip(answers(executor), answers(None), strict=True):
        np.testing.assert_array_equal(found, expected)


def test_threads_give_the_serial_answer():
    with ThreadPoolExecutor(2) as pool:
        assert_same_as_serial(pool)


def test_a_process_pool_gives_the_serial_answer():
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as pool:
        assert_same_as_serial(pool)


def test_a_dask_cluster_gives_the_serial_answer():
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1"}
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(**options, **quiet) as cluster, Client(cluster) as client:
        assert_same_as_serial(client.get_executor())


def test_an_interrupt_cancels_the_waiting_work():
    futures = []

    class Interrupted:
        def submit(self, *task):
            futures.append(Future())
            if len(futures) == 1:
                futures[0].set_exception(KeyboardInterrupt())
            return futures[-1]

    with pytest.raises(KeyboardInterrupt):
        ck.coverage_study(stats.norm(), 5, executor=Interrupted())
    assert len(futures) > 1
    assert all(future.cancelled() for future in futures[1:])
