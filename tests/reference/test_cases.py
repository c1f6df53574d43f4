"""Values computed with R, and small awkward inputs with exact answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coursekit as ck

HERE = Path(__file__).parent
CASES = [
    case
    for name in ("reference.json", "hard_inputs.json", "designs.json")
    for case in json.loads((HERE / name).read_text())
]


def run(call):
    tables = {name: ck.datasets.load(name) for name in ck.datasets.names() if name in call}
    return eval(call, {"ck": ck, "np": np, "pd": pd, **tables})


@pytest.mark.parametrize("case", CASES, ids=[f"{c['topic']}-{i}" for i, c in enumerate(CASES)])
def test_case(case):
    if "raises" in case:
        with pytest.raises((ValueError, TypeError), match=f"(?i){case['raises']}"):
            run(case["call"])
    else:
        value = np.asarray(run(case["call"]), dtype=float)
        np.testing.assert_allclose(value, case["value"], rtol=0, atol=case["tolerance"])
