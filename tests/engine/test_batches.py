import io
import multiprocessing
import os
import signal
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import coursekit as ck
from coursekit.engine import batches as engine

X = np.random.default_rng(0).lognormal(size=1500)
XY = np.column_stack([X, X[::-1]])
JOBS = {
    "mean": lambda: ck.bootstrap(X, reps=5000, rng=1).replicates,
    "correlation": lambda: ck.bootstrap(XY, statistic="correlation", reps=5000, rng=1).replicates,
    "median": lambda: ck.bootstrap(X, statistic="median", reps=60_000, rng=1).replicates,
    "plain": lambda: ck.bootstrap(X, statistic=ck.trimmed_mean(0.1), reps=500, rng=1).replicates,
    "blocks": lambda: ck.bootstrap(X, scheme=ck.StationaryBlocks(9), reps=2000, rng=1).replicates,
    "split": lambda: ck.permutation_test(X[:700], X[700:], reps=5000, rng=1).null_distribution,
    "pairing": lambda: ck.permutation_test(XY, reps=1000, rng=1).null_distribution,
}


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setenv("COURSEKIT_THREADS", "3")


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_one_seed_gives_one_answer_on_any_number_of_threads(job, monkeypatch):
    threaded = job()
    monkeypatch.setenv("COURSEKIT_THREADS", "1")
    with threadpool_limits(1):
        np.testing.assert_array_equal(job(), threaded)


@pytest.mark.parametrize("total", [1, 7, 8, 9, 15, 57, 100])
@pytest.mark.parametrize("batch", [1, 7, 8])
def test_batches_cover_the_job_once_in_order_and_within_their_size(total, batch):
    def work(start, stop):
        assert 0 < stop - start <= batch
        return np.arange(start, stop)

    assert engine.in_batches(work, total, batch).tolist() == list(range(total))


def test_every_batch_has_its_own_random_stream():
    assert len(np.unique(JOBS["mean"]())) == 5000


def test_batches_run_at_the_same_time():
    together = threading.Barrier(3, timeout=60)
    arrivals = engine.in_batches(lambda start, stop: np.array([together.wait()]), 6, 1)
    assert sorted(arrivals) == [0, 0, 1, 1, 2, 2]


def test_a_users_function_is_called_from_the_users_thread_alone():
    threads = set()
    ck.bootstrap(X, statistic=lambda x: threads.add(threading.get_ident()) or x[0], reps=1000)
    assert threads == {threading.get_ident()}


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_an_interrupt_or_an_error_stops_every_thread(error):
    calls, others = [], set()

    def work(start, stop):
        calls.append(start)
        is_main = threading.current_thread() is threading.main_thread()
        if not is_main:
            others.add(threading.current_thread())
        if error is KeyboardInterrupt and is_main and others:
            signal.raise_signal(signal.SIGINT)
        if error is ZeroDivisionError and not is_main:
            raise error
        return np.sort(X)[:1]

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(error):
            engine.in_batches(work, 10**6, 1)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert len(calls) < 10**5
    assert not any(thread.is_alive() for thread in others)


@pytest.mark.parametrize("batch", [1, 4])
def test_the_matrix_library_is_held_to_one_thread_and_then_let_go(batch):
    with threadpool_limits(2):
        before = blas_threads()
        during = engine.in_batches(lambda *_: np.array([blas_threads() <= {1}]), 4, batch)
        assert during.all() and blas_threads() == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_process_forked_after_use_gives_the_same_answer():
    expected, context = JOBS["correlation"](), multiprocessing.get_context("fork")
    child = context.Process(
        target=lambda: np.testing.assert_array_equal(JOBS["correlation"](), expected), daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_memory_does_not_grow_with_the_number_of_resamples_times_n():
    x = np.random.default_rng(0).normal(size=50_000)
    tracemalloc.start()
    ck.bootstrap(x, reps=4000, rng=1).interval(method="bca")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6  # the counts alone would be 200 MB


def test_a_job_past_the_limit_is_refused_before_any_work():
    with pytest.raises(ValueError, match="more than the limit"):
        ck.bootstrap(np.arange(20_000), reps=10_000_000)


@pytest.mark.parametrize("setting", ["0", "two", "-1"])
def test_a_bad_thread_setting_is_named(setting, monkeypatch):
    monkeypatch.setenv("COURSEKIT_THREADS", setting)
    with pytest.raises((TypeError, ValueError), match="COURSEKIT_THREADS"):
        JOBS["mean"]()


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_shown_on_a_terminal_and_kept_out_of_logs(monkeypatch, is_terminal):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    sys.stderr.isatty = lambda: is_terminal
    with engine.progress(10, "resamples") as bar:
        assert bar.disable != is_terminal


def test_another_thread_can_still_limit_the_matrix_library():
    def limited():
        with threadpool_limits(1):
            return blas_threads()

    ck.bootstrap([1, 2, 4])
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(limited).result() <= {1}
