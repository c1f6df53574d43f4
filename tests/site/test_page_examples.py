"""The calls that the reference pages recommend must run."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import stats

import coursekit as ck

BOOK = Path(__file__).parents[2] / "book"


@pytest.mark.parametrize("page", ["which-method.md", "from-r-and-scipy.md"])
def test_every_call_in_a_table_runs(page):
    x, z, y = np.random.default_rng(1).normal(size=(3, 30))
    names = {"ck": ck, "np": np, "stats": stats, "x": x, "z": z, "y": y}
    names |= {"table": np.column_stack([z, y]), "labels": np.arange(30) // 3}
    names |= {"arm": np.repeat(["T", "C"], 15), "blocks": np.arange(30) % 3}
    names |= {"clicks": np.arange(30) % 4, "visits": np.arange(30) % 7 + 3}
    names["gss"] = ck.datasets.load("gss")
    rows = [line.split(" | ") for line in (BOOK / page).read_text().splitlines()]
    calls = [call[1] for row in rows if row[1:] and (call := re.match("`(.+?)`", row[1]))]
    assert len(calls) > 20
    for call in calls:
        exec(call, names)
    plt.close("all")
