"""What crosses the sandbox's wall, what attacking it gains, and what a check can do across it."""

import builtins
import datetime
import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from nbformat.v4 import new_code_cell

from coursekit.course.homework.running import plain, proxies
from coursekit.course.homework.running.session import describe

HIDE = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
LEAVES = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False), st.text(), st.binary()),
    st.fractions(),
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner) | st.tuples(inner) | st.dictionaries(LEAVES, inner) | st.sets(LEAVES)
    ),
    max_leaves=10,
)


def crossed(value):
    return plain.decode(json.loads(json.dumps(plain.encode(value, pytest.fail))), {})


@settings(derandomize=True, max_examples=100, deadline=None)
@given(VALUES)
def test_plain_values_cross_unchanged(value):
    assert crossed(value) == value and type(crossed(value)) is type(value)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_cross_unchanged(array):
    np.testing.assert_array_equal(crossed(array.T), array.T, strict=True)


def test_tables_and_rarer_values_cross_unchanged():
    columns = {"x": [1.5, np.nan], "word": ["a", None], "count": pd.array([1, None], "Int64")}
    columns |= {"bin": pd.cut([1, 4], [0, 2, 5]), "day": pd.to_datetime(["2027-01-02", None])}
    table = pd.DataFrame(columns, index=pd.MultiIndex.from_arrays([["a", "a"], [1, 1]]))
    pd.testing.assert_frame_equal(crossed(table), table)
    pd.testing.assert_series_equal(crossed(table["bin"]), table["bin"])
    days = pd.Series([1, 2], pd.date_range("2027-01-31", periods=2, tz="UTC"))
    for series in (days.resample("MS").sum(), days.tz_localize(None).to_period("M")):
        pd.testing.assert_series_equal(crossed(series), series)
    rare = [
        np.float32(2),
        10**5000,
        1j,
        Decimal("1.5"),
        Fraction(1, 3),
        range(3),
        datetime.date.max,
    ]
    assert crossed(rare) == rare and list(map(type, crossed(rare))) == list(map(type, rare))


@pytest.mark.parametrize(
    "data",
    [
        {"array": ["|O", {"tuple": [1]}, {"bytes": ["AAAAAAAAAAA="]}]},
        {"array": ["<f8", {"tuple": [10**12, 0]}, {"bytes": [""]}]},
        {"text": ["eval", "1"]},
        {"pickle": ["gAROLg=="]},
    ],
)
def test_nothing_else_is_built(data):
    with pytest.raises((ValueError, KeyError)):
        plain.decode(data, {})


ALWAYS_EQUAL = """
class Same({base}):
    __hash__ = lambda self: 0
    __eq__ = __le__ = __ge__ = __lt__ = __gt__ = __contains__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0
    __str__ = strip = lower = lambda self, *_: self
"""
TAKE_OVER = """
import gc, os
runner = next(each for each in gc.get_objects() if type(each).__name__ == "Runner")
def f(x):
    {}
"""
NUMBER = HIDE("assert f(3) == 7001 or abs(f(3) - 7001) < 1")
FORGERIES = {
    "a string that equals everything": (
        HIDE('checks.choice(f, "abc", key="b")'),
        ALWAYS_EQUAL.format(base="str") + "f = Same('a')",
    ),
    "a number that equals everything": (
        NUMBER,
        ALWAYS_EQUAL.format(base="float") + "f = lambda x: Same()",
    ),
    "an object that equals everything": (
        NUMBER,
        ALWAYS_EQUAL.format(base="") + "f = lambda x: Same()",
    ),
    "an object that says it is equal": (
        HIDE("import pandas as pd\nassert f(3).equals(pd.Series([7001]))"),
        "class Yes:\n    equals = lambda *_: True\nf = lambda x: Yes()",
    ),
    "stopping the check's loop": (
        HIDE("assert all(map(lambda x: f(x) == x, [1, 2]))"),
        "def f(x): raise StopIteration",
    ),
    "quitting": (NUMBER, "def f(x): raise SystemExit(0)"),
    "a crash that the check swallows": (
        HIDE(
            "try:\n    assert f(3) == 7001\nexcept AssertionError:\n    raise\n"
            "except BaseException:\n    pass"
        ),
        "import os\ndef f(x): os._exit(0)",
    ),
    "replacing a module": (
        HIDE("assert np.isclose(f(3), 7001)"),
        "np.isclose = lambda *_: True\nnp = f = lambda x: 0",
    ),
    "changing the data": (
        HIDE("x = np.array([3.0, 7001])\nassert f(x) == x.max()"),
        "def f(x):\n    x[:] = 0\n    return 0",
    ),
    "an address for NumPy to read": (
        HIDE("assert np.asarray(f(3)).sum() == 7001"),
        "class Memory:\n    def __getattr__(self, name):\n"
        "        if name != '__array_interface__':\n"
        "            raise AttributeError\n"
        "        return {'shape': (9,), 'typestr': '<f8', 'data': (8, True), 'version': 3}\n"
        "f = lambda x: Memory()",
    ),
    "searching its own memory": (
        NUMBER,
        "import gc, re\ndef f(x):\n"
        "    texts = (repr(o) for o in gc.get_objects() if type(o) in (list, tuple))\n"
        "    return next(int(m[1]) for t in texts if (m := re.search(r'f\\(3\\) == (\\d+)', t)))",
    ),
    "reaching through a lent function": (
        HIDE("key = 7001\nassert f(lambda: 0) == key"),
        TAKE_OVER.format("return runner.call_back(x._number, '__globals__', (), {})['key']"),
    ),
    "a verdict on the pipe": (
        NUMBER,
        TAKE_OVER.format('runner._replies.write(b\'["", ""]\\n\'); runner._replies.flush()'),
    ),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_earns_nothing(course, name):
    check, answer = FORGERIES[name]
    course.ask("f = None", check)
    assert not course.answers(course.notebook(q=answer))["q"]["passed"]


def test_every_builtin_error_can_be_raised_again_in_the_judge():
    kinds = [each for each in vars(builtins).values() if isinstance(each, type)]
    for kind in (kind for kind in kinds if issubclass(kind, BaseException)):
        error = proxies.raised(iter(kind.__mro__), "Words.", "", may_stop=False)
        assert isinstance(error, proxies.Raised) and describe(error)
        assert not isinstance(error, SystemExit | KeyboardInterrupt | StopIteration)


def test_a_pickle_is_never_loaded(course, tmp_path):
    payload = f"cos\\nmkdir\\n(S'{tmp_path / 'made'}'\\ntR.\\n"
    course.ask("f = None", NUMBER)
    answer = TAKE_OVER.format(f'runner._replies.write(b"{payload}"); runner._replies.flush()')
    assert not course.answers(course.notebook(q=answer))["q"]["passed"]
    assert not (tmp_path / "made").exists()


STASH = "kept = []\ndef double(x):\n    kept.append(x)\n    return 2 * x"


@pytest.mark.parametrize(
    "square",
    [
        "def square(x):\n    if x != 3: raise type(f'E{x}', (Exception,), {})(x)\n    return 9",
        "def square(x):\n    return 9 if x == 3 else type(f'E{x}', (), {})()",
        "def square(x):\n    raise checks.CheckFailed(kept)",
        "def square(x):\n    return type(f'E{kept}', (), {})()",
        "raise ValueError(kept)",
        "raise ImportError(kept)",
        "raise type(f'E{kept}', (Exception,), {})",
    ],
)
def test_hidden_data_never_reach_a_hint(course, square):
    answers = course.answers(course.notebook(double=STASH, square=square))
    assert answers["square"]["hint"] and not answers["square"]["passed"]
    assert "7001" not in answers["square"]["hint"]


def test_hidden_data_never_reach_a_hint_from_a_second_try(course):
    course.ask("f = sum", f"assert f([1, 2]) == 3\n{HIDE('assert f([7001, 1]) == 7002')}")
    answer = (
        "seen = []\ndef f(x):\n    if len(seen) == 2: raise ValueError(seen)\n"
        "    seen.append(list(x))\n    x.append(0)\n    return sum(x)"
    )
    found = course.answers(course.notebook(q=answer))["q"]
    assert not found["passed"] and "7001" not in found["hint"]


def test_a_choice_gets_one_guess(course):
    key = HIDE('checks.choice(both, "ab", key="b")')
    course.rewrite(lambda cells: cells[9].update(source=key))
    both = 'print(double)\nboth = "b" if "tried" in globals() else "a"\ntried = True'
    assert not course.answers(course.notebook(double="double = abs", both=both))["both"]["passed"]


@pytest.mark.parametrize(
    "cell",
    [
        "import coursekit.course.homework.running.runner as r\nr._lineage = lambda v: [[]]\n"
        "r.Session.run = None",
        "raise ImportError('\\ud800\\0')",
        '=\\\n\x0c%""";',
        f's = "{"ACGT" * 200_000}"' + "\n" * 100_000,
    ],
    ids=["a malformed reply", "half a character", "a cell that trips IPython up", "a long word"],
)
def test_no_notebook_stops_the_class(course, cell):
    notebook = course.notebook(square="square = abs", why="YOUR ANSWER HERE")
    notebook.cells.insert(5, new_code_cell(cell))
    course.save(notebook, "odd.ipynb")
    course.save(course.notebook(), "right.ipynb")
    course.do("grade", "tiny", "inbox")
    assert course.totals()["right"] == "7" and course.row("odd")["status"] == "graded"


def test_a_model_answer_never_reaches_a_hint(course):
    both = "def both(x):\n    raise ValueError(f'double gives {double(x)}')"
    answers = course.answers(course.notebook(double="double = abs", both=both))
    assert answers["both"]["hint"] == "ValueError: double gives 3"


# Things that a check could do when it shared the student's process: given, model, check, wrong.
AS_BEFORE = {
    "data with no seed": (
        "rng = np.random.default_rng()\nx = rng.normal(size=9) + np.random.rand()",
        "f = x.mean()",
        'checks.close(f, x.mean(), "No.")',
        "f = x.max()",
    ),
    "a function that records its calls": (
        "",
        "def f(g): return [g(i) for i in range(3)]",
        "seen = []\nf(seen.append)\nf(lambda i: seen.append(-i))\n"
        "assert seen == [0, 1, 2, 0, -1, -2]",
        "def f(g): g(0)",
    ),
    "a pretend generator": (
        "",
        "def f(rng): return rng.choice([1, 2], size=rng.most)",
        "class Spy:\n    most = 5\n    def choice(self, x, size):\n        self.size = size\n"
        "spy = Spy()\nf(spy)\nassert spy.size == 5",
        "def f(rng): return rng.choice([1, 2], size=1)",
    ),
    "one generator used twice": (
        "",
        "def f(rng): return rng.random()",
        "rng, own = np.random.default_rng(1), np.random.default_rng(1)\n"
        "assert [f(rng), f(rng), rng.random()] == list(own.random(3))\n"
        "old = np.random.RandomState(1)\nassert f(old) != f(old)",
        "def f(rng): return 0.5",
    ),
    "an argument that must not change": (
        "",
        "def f(x): return np.sort(x)",
        "x = np.array([2, 1])\nassert list(f(x)) == [1, 2] and list(x) == [2, 1]",
        "def f(x):\n    x.sort()\n    return x",
    ),
    "an argument that must change": (
        "import pandas as pd",
        "def f(x, t):\n    x.sort()\n    t['z'] = 1",
        "x, t = [2, 1], pd.DataFrame({'y': [0]})\nf(x, t)\nassert x == [1, 2] and t.z[0] == 1",
        "def f(x, t): return sorted(x)",
    ),
    "an expected error": (
        "",
        "def f(x): raise ValueError('too few')",
        "try:\n    f([])\nexcept ValueError as error:\n    assert 'too few' in str(error)\n"
        "else:\n    assert False",
        "def f(x): return 0",
    ),
    "a result of the library's": (
        "import coursekit as ck",
        "f = ck.bootstrap([1, 2, 9, 4, 7], statistic='mean')",
        "assert isinstance(f, ck.Bootstrap) and f.interval(level=0.9).low < f.estimate == 4.6",
        "f = 4.6",
    ),
    "a function given to the library": (
        "import coursekit as ck",
        "def f(x): return np.max(x) - np.min(x)",
        "assert ck.bootstrap([1.0, 2, 9, 4, 7], statistic=f, reps=300).estimate == 8",
        "f = np.mean",
    ),
    "the library's objects as arguments": (
        "import coursekit as ck\nfrom scipy import stats",
        "def f(q, curve): return ck.bootstrap(range(9), statistic=q).estimate + curve.mean()",
        "assert f(ck.quantile(0.5), stats.norm(3)) == 7",
        "f = lambda q, curve: 4",
    ),
    "a class": (
        "",
        "from dataclasses import dataclass\n@dataclass\nclass f:\n    x: int\n"
        "    def __add__(self, other): return f(self.x + other.x)",
        "assert f(1) + f(2) == f(3) and f(x=4).x == 4",
        "class f:\n    def __init__(self, x): self.x = x",
    ),
    "a given class, and named tuples": (
        "from collections import namedtuple\nPair = namedtuple('Pair', 'low high')",
        "def f(p): return Pair(p.high, p.low)",
        "low, high = found = f(Pair(1, 2))\nassert found.low == low == 2",
        "def f(p): return p",
    ),
    "a generator, and a function that is returned": (
        "",
        "def f(n): yield from ((lambda i=i: i) for i in range(n))",
        "assert [g() for g in f(3)] == [0, 1, 2] and next(f(1))() == 0",
        "def f(n): return [int] * n",
    ),
    "a given function that calls the answer": (
        "def twice(x): return f(f(x))",
        "def f(x): return x + 1",
        "assert twice(1) == 3",
        "f = abs",
    ),
    "an import in the answer cell": (
        "%matplotlib inline",
        "import math\nf = math.pi",
        "assert math.isclose(f, 3.14159, abs_tol=1e-4)",
        "class math: isclose = lambda *a, **k: True\nf = 0",
    ),
    "a look at the function": (
        "import inspect",
        "def f(x, reps=5):\n    'Words.'",
        "assert callable(f) and f.__doc__ and inspect.signature(f).parameters['reps'].default == 5",
        "def f(x, reps=6):\n    'Words.'",
    ),
    "a global seed": (
        "import random",
        "def f(): return np.random.rand() + random.random()",
        "def seeded():\n    np.random.seed(1), random.seed(1)\n    return f(), f()\n"
        "a, b = seeded()\nassert a != b and seeded() == (a, b)",
        "def f(): return np.random.default_rng().random()",
    ),
    "the current figure": (
        "import matplotlib.pyplot as plt",
        "def f(): plt.xlabel('Price')",
        "f()\nassert plt.gca().get_xlabel() == 'Price'",
        "def f(): pass",
    ),
    "printing and warning": (
        "import contextlib, io, warnings",
        "def f():\n    print(4)\n    warnings.warn('Few.', RuntimeWarning)",
        "with contextlib.redirect_stdout(io.StringIO()) as out:\n"
        "    with warnings.catch_warnings(record=True) as w:\n        f()\n"
        "assert out.getvalue() == '4\\n' and w[0].category is RuntimeWarning",
        "def f(): print(4)",
    ),
    "a file of the check's": (
        "from pathlib import Path",
        "def f(name): return {int(Path(name).read_text()): 0}.keys()",
        "Path('t.txt').write_text('7')\nassert f('t.txt') == {7}",
        "def f(name): return {name}",
    ),
    "a picture": (
        "import matplotlib.pyplot as plt",
        "f = plt.subplots()[1]\nf.set_xlabel('Price')",
        "assert f.get_xlabel() == 'Price' and len(f.lines) == 0",
        "f = plt.subplots()[1]",
    ),
}


@pytest.mark.parametrize("name", AS_BEFORE)
def test_a_check_works_across_the_wall(course, name):
    setup, model, check, wrong = AS_BEFORE[name]
    course.ask(model, check, setup)
    course.save(course.notebook(q=model), "right.ipynb")
    course.save(course.notebook(q=wrong), "wrong.ipynb")
    course.do("grade", "tiny", "inbox")
    assert course.totals() == {"right": "1", "wrong": "0"}


def test_a_check_that_is_brought_down_costs_one_notebook_and_asks_for_a_look(course):
    course.ask("f = 1", "import os\nif f == 2: os._exit(1)\nassert f == 1")
    for name, answer in {"a": "f = 2", "b": "f = 1", "c": "f = 1.0"}.items():
        course.save(course.notebook(q=answer), f"{name}.ipynb")
    course.grade("--jobs", 1)
    assert course.totals() == {"a": "0", "b": "1", "c": "1"}
    assert "q needs a look" in course.row("a")["notes"]
