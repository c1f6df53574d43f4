"""Answers that hw8-modes must accept, and errors that it must refuse with a fitting hint."""

DENSITY = "def density(x, h, grid):\n    d = grid[:, None] - x\n    return "
COUNT = "def count_modes(x, h):\n    f = density(x, h, np.linspace({}, 301))\n    return "
ON_GRID = COUNT.format("min(x) - h, max(x) + h")
PEAKS = "sum(f[i - 1] < f[i] > f[i + 1] for i in range(1, 300))"
SEARCH = """def critical_bandwidth(x, k):
    low, high = 0, max(x) - min(x)
    while high - low > {}:
        h = (low + high) / 2
        low, high = (h, high) if count_modes(x, h) {} else (low, h)
    return (low + high) / 2"""
FINE = "np.ptp(x) / 1e5"
NULL = (
    "def null_sample(x, h, rng):\n"
    "    n, m, c = len(x), x.mean(), np.sqrt(1 + h**2 / x.var())\n"
    "    y, e = rng.choice(x, n), rng.normal(size=n)\n"
    "    return "
)
P = "def mode_p_value(xs, h, k):\n    c = np.array([count_modes(x, h) for x in xs])\n    return "
STOP = (
    "def first_not_rejected(x):\n"
    "    test = lambda k: ck.multimodality_test(x, k, method='silverman', reps=999, rng=SEED)\n"
    "    p = lambda k: test(k).p_value\n"
    "    return "
)
FIRST = STOP + "next(k for k in range(1, 20) if p(k) > 0.05)"
SIZES = "def mode_sizes(x, h):\n    m = ck.kernel_density(x, h).modes\n    return "
SHELF = "def shelf_sample(n, share, rng):\n    "
PARTS = "\n    return np.append(rng.uniform(90, 100, k), rng.uniform(0, 90, n - k))"
BINOMIAL = SHELF + "k = rng.binomial(n, share)"

SEEDS = 6

CORRECT = {
    "predict": ['prediction = "a"', 'prediction = "D"'],
    "explore": ['seen = "D"', 'seen = "(d)"'],
    "density": [
        DENSITY + "[np.mean(stats.norm.pdf(t, x, h)) for t in grid]",
        DENSITY + "sum(stats.norm.pdf((grid - v) / h) for v in x) / (len(x) * h)",
    ],
    "count": [ON_GRID + PEAKS, ON_GRID + "int(np.sum(np.diff(np.sign(np.diff(f))) == -2))"],
    "critical": [
        SEARCH.format("high / 200", "> k"),
        "def critical_bandwidth(x, k):\n    h = np.ptp(x)\n"
        "    for step in (0.5, 0.9, 0.995):\n"
        "        while count_modes(x, h * step) <= k:\n            h *= step\n    return h",
    ],
    "null-world": [
        NULL + "np.random.normal(m + (np.random.choice(x, n) - m) / c, h / c)",
        NULL
        + "list(m + (x[rng.integers(n, size=n)] - m + h * e) * x.std() / np.hypot(x.std(), h))",
        NULL + "m + (y - m + h * e) / np.sqrt(1 + h**2 / x.var(ddof=1))",
    ],
    "p-value": [P + "np.mean(np.append(c, k + 1) >= k + 1)", P + "1 - sum(c <= k) / (len(c) + 1)"],
    "stopping": [FIRST, FIRST.replace("method='silverman', ", "")],
    "sizes": [
        SIZES + "np.histogram(x, [-np.inf, *(m[1:] + m[:-1]) / 2, np.inf])[0]",
        SIZES + "[sum(min(m, key=lambda t: abs(t - v)) == mode for v in x) for mode in m]",
    ],
    "outlier": ['verdict = "A"'],
    "shelf": [
        BINOMIAL + PARTS,
        SHELF + "return np.interp(np.random.rand(n), [0, 1 - share, 1], [0, 90, 100])",
        SHELF
        + "return [rng.uniform(*((90, 100) if u < share else (0, 90))) for u in rng.random(n)]",
    ],
}

WRONG = {
    "predict": [("one of", "prediction = 10")],
    "explore": [("far left", 'seen = "a"'), ("heights", 'seen = "b"'), ("staircase", 'seen = "c"')],
    "density": [
        ("Divide by h", DENSITY + "stats.norm.pdf(d / h).mean(axis=1)"),
        ("by n", DENSITY + "stats.norm.pdf(d, scale=h).sum(axis=1)"),
        ("twice", DENSITY + "stats.norm.pdf(d, scale=h).mean(axis=1) / h"),
        ("variance", DENSITY + "stats.norm.pdf(d, scale=h**0.5).mean(axis=1)"),
        ("each point", DENSITY + "stats.norm.pdf(d, scale=h).mean(axis=0)"),
        ("yourself", DENSITY + "ck.kernel_density(x, h)(grid)"),
    ],
    "count": [
        ("Extend the grid", COUNT.format("min(x), max(x)") + PEAKS),
        ("grid from x", COUNT.format("0, 100") + PEAKS),
        ("dips too", ON_GRID + "np.count_nonzero(np.diff(np.sign(np.diff(f))))"),
        ("dips", ON_GRID + "sum(f[i - 1] > f[i] < f[i + 1] for i in range(1, 300))"),
    ],
    "critical": [
        ("Exactly k", SEARCH.format(FINE, ">= k")),
        ("ran to", SEARCH.format(FINE, "<= k")),
        ("Use k", SEARCH.format(FINE, "> 1")),
        ("other units", SEARCH.format("0.01", "> k")),
    ],
    "null-world": [
        ("Shrink it", NULL + "y + h * e"),
        ("noise", NULL + "y"),
        ("fresh noise", NULL + "m + (y - m + h * rng.normal()) / c"),
        ("towards the mean", NULL + "(y + h * e) / c"),
        ("square root", NULL + "m + (y - m + h * e) / c**2"),
        ("with replacement", NULL + "m + (rng.permutation(x) - m + h * e) / c"),
        ("same size", NULL + "(m + (y - m + h * e) / c)[:164]"),
        ("shape", NULL + "m + x.std() * e"),
    ],
    "p-value": [
        ("exactly k", P + "(sum(c >= k) + 1) / (len(c) + 1)"),
        ("wrong tail", P + "(sum(c <= k) + 1) / (len(c) + 1)"),
        ("Add 1", P + "np.mean(c > k)"),
        ("another k", P + "(sum(c > 1) + 1) / (len(c) + 1)"),
        ("another k", P + "(sum(c == k + 1) + 1) / (len(c) + 1)"),
    ],
    "stopping": [
        ("Start at", STOP + "next(k for k in range(2, 20) if p(k) > 0.05)"),
        ("should give 1", STOP + "next(k - 1 for k in range(1, 20) if p(k) > 0.05)"),
        ("Go on", STOP + "1 if p(1) > 0.05 else 2"),
    ],
    "sizes": [
        ("never negative", SIZES + "np.bincount((x[:, None] - m).argmin(1), minlength=len(m))"),
        ("each mode", SIZES + "abs(x[:, None] - m).argmin(1)"),
        ("left to right", SIZES + "sorted(np.bincount(abs(x[:, None] - m).argmin(1)))[::-1]"),
    ],
    "outlier": [
        ("How many men", 'verdict = "b"'),
        ("smaller mode", 'verdict = "c"'),
        ("steady", 'verdict = "d"'),
    ],
    "shelf": [
        ("should vary", SHELF + "k = round(n * share)" + PARTS),
        ("not of the shelf", SHELF + "k = rng.binomial(n, 1 - share)" + PARTS),
        ("separately", SHELF + "k = n * (rng.random() < share)" + PARTS),
        ("stops at 90", BINOMIAL + PARTS.replace("(0, 90", "(0, 100")),
        ("evenly", BINOMIAL + PARTS.replace("(90, 100", "(100, 100")),
    ],
}
