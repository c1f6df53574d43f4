"""Measure the coverage of the default intervals and the true size of the default tests.

Run `python tests/benchmarks/calibration.py --write`. It rewrites the tables of the guide's
calibration page. All of the data are simulated.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor

import calibrate_intervals
import calibrate_tests
import page

PARTS = calibrate_intervals.PARTS | calibrate_tests.PARTS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--samples", type=int, default=2000, help="for each cell")
    parser.add_argument("--reps", type=int, default=999, help="resamples of each sample")
    parser.add_argument("--seed", type=int, default=2027, help="choose rules on other seeds")
    parser.add_argument("--write", action="store_true", help="rewrite the tables in the guide")
    options = parser.parse_args()
    settings = options.samples, options.reps, options.seed
    with ProcessPoolExecutor() as pool:
        runs = {part: pool.submit(measure, part, settings) for part in options.parts}
        for part, run in runs.items():
            lines, seconds = run.result()
            print(f"## {part}, in {seconds:.0f} s of CPU\n", *lines, "", sep="\n", flush=True)
            if options.write:
                page.write(part, lines, "calibration.md")


def measure(part, settings):
    started = time.process_time()
    return PARTS[part](*settings), time.process_time() - started


if __name__ == "__main__":
    main()
