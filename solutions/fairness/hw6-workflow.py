"""Answers that hw6-workflow must accept, and errors that it must refuse with a fitting hint."""

Z = "def z_statistic(k, n, p):\n    return "
DRAW = "def drawn_p_value(k, n, p, reps, rng):\n    "
COUNTS = DRAW + "c = rng.binomial(n, p, reps)\n    return "
T = "def t_statistic(x, mu):\n    return "
NULL = "def null_t(x, mu, reps, rng):\n    n, world = len(x), x - x.mean() + mu\n    rows = "
ROWS_T = "\n    return (rows.mean(axis=1) - mu) / stats.sem(rows, axis=1)"
ERROR = "def difference_error(z, y):\n    m, n = len(z), len(y)\n    return "
EXPECTED = "def expected_counts(c):\n    r, k, n = c.sum(1), c.sum(0), c.sum()\n    return "
GAP = "def price_gap(t):\n    return ck.specify(t, 'price ~ fireplace')"
MEANS = ".calculate('diff in means', order=(True, False))"
TWINS = (
    "def both_p_values(t, formula, stat):\n"
    "    h = ck.specify(t, formula).hypothesize('independence')\n"
    "    null, curve = h.generate(reps=2000, rng=SEED).calculate(stat), h.assume(stat)\n"
    "    return "
)
ALARMS = "def false_alarms(pop, n, test, reps, rng):\n    rows = "
SHARE = "\n    return sum(test(x, pop.mean()) <= 0.05 for x in rows) / reps"
DRAWN = ALARMS + "rng.choice(pop, (reps, n))"

CORRECT = {
    "predict": ['prediction = "a"', 'prediction = "B"'],
    "explore": ['seen = "C"', 'seen = "(c)"'],
    "z": [Z + "(k - n * p) / (n * p * (1 - p)) ** 0.5"],
    "draw": [
        DRAW + "c = (np.random.rand(reps, n) < p).sum(axis=1)\n"
        "    return (1 + (c >= k).sum()) / (1 + reps)",
        DRAW + "shares = rng.choice([0, 1], (n, reps), p=[1 - p, p]).mean(axis=0)\n"
        "    return np.mean(np.append(shares, k / n) >= k / n)",
        COUNTS + "(np.sum(z_statistic(c, n, p) >= z_statistic(k, n, p)) + 1) / (reps + 1)",
    ],
    "t": [
        T + "(x.mean() - mu) / (x.var() / (len(x) - 1)) ** 0.5",
        T + "(x - mu).mean() / stats.sem(x)",
    ],
    "null-t": [
        NULL + "world[np.random.randint(0, n, (reps, n))]" + ROWS_T,
        NULL + "np.random.RandomState(SEED).choice(x, (n, reps)).T\n"
        "    return list((rows.mean(axis=1) - x.mean()) / stats.sem(rows, axis=1))",
    ],
    "two-means": [
        ERROR + "(z.var() / (m - 1) + y.var() / (n - 1)) ** 0.5",
        ERROR + "np.hypot(stats.sem(z), stats.sem(y))",
    ],
    "expected": [
        EXPECTED + "[[a * b / n for b in k] for a in r]",
        EXPECTED + "pd.DataFrame(r[:, None] * (k / n))",
    ],
    "gap": [
        GAP + ".generate(rng=SEED)" + MEANS,
        GAP + ".generate(reps=2000).calculate(stat='Diff in Means', order=[True, False])",
    ],
    "twins": [
        TWINS + "[null.get_p_value(), curve.test().p_value]",
        TWINS + "null.get_p_value('two-sided'), curve.get_p_value()",
        TWINS + "np.array([null.test().p_value, curve.curve.sf(null.observed)])",
    ],
    "large-survey": ['conclusion = "B"'],
    "false-alarms": [
        DRAWN + SHARE,
        ALARMS + "pop[np.random.randint(len(pop), size=(reps, n))]" + SHARE,
    ],
}

WRONG = {
    "predict": [("one of", "prediction = 30")],
    "explore": [
        ("too few", 'seen = "a"'),
        ("negative t", 'seen = "b"'),
        ("two tails", 'seen = "d"'),
    ],
    "z": [
        ("null value p", Z + "(k / n - p) / np.sqrt(k / n * (1 - k / n) / n)"),
        ("sign", Z + "(p - k / n) / np.sqrt(p * (1 - p) / n)"),
        ("keep the sign", Z + "abs(k / n - p) / np.sqrt(p * (1 - p) / n)"),
        ("square root", Z + "(k / n - p) / (p * (1 - p) / n)"),
        ("proportions", Z + "(k - p) / np.sqrt(p * (1 - p) / n)"),
    ],
    "draw": [
        ("ties", COUNTS + "(np.sum(c > k) + 1) / (reps + 1)"),
        ("lower tail", COUNTS + "(np.sum(c <= k) + 1) / (reps + 1)"),
        ("one tail", COUNTS + "2 * (np.sum(c >= k) + 1) / (reps + 1)"),
        ("(b + 1)", COUNTS + "np.mean(c >= k)"),
        ("(b + 1)", COUNTS + "stats.binom(n, p).sf(k - 1)"),
        ("null value", COUNTS + "(np.sum(rng.binomial(n, k / n, reps) >= k) + 1) / (reps + 1)"),
    ],
    "t": [
        ("n - 1", T + "(x.mean() - mu) / (x.std() / np.sqrt(len(x)))"),
        ("standard error", T + "(x.mean() - mu) / x.std(ddof=1)"),
        ("sign", T + "abs(x.mean() - mu) / stats.sem(x)"),
    ],
    "null-t": [
        ("Shift", NULL + "rng.choice(x, (reps, n))" + ROWS_T),
        ("Shift", NULL + "rng.choice(x + x.mean() - mu, (reps, n))" + ROWS_T),
        ("each t", NULL + "rng.choice(world, (reps, n))\n    return rows.mean(axis=1)"),
        ("replacement", NULL + "np.array([rng.permutation(world) for _ in range(reps)])" + ROWS_T),
        ("same size", NULL + "rng.choice(world, (reps, 60))" + ROWS_T),
        ("same size", NULL + "rng.choice(world, (reps, n // 2))" + ROWS_T),
        ("shape", NULL + "rng.normal(mu, x.std(), (reps, n))" + ROWS_T),
        (
            "own standard",
            NULL + "rng.choice(world, (reps, n))\n    return (rows.mean(1) - mu) / stats.sem(x)",
        ),
    ],
    "two-means": [
        ("two variances", ERROR + "stats.sem(z) + stats.sem(y)"),
        ("square root", ERROR + "stats.sem(z) ** 2 + stats.sem(y) ** 2"),
        ("n - 1", ERROR + "np.sqrt(z.var() / m + y.var() / n)"),
        ("pooled", ERROR + "np.sqrt((m * z.var() + n * y.var()) / (m + n - 2) * (1 / m + 1 / n))"),
        ("even for a difference", ERROR + "np.sqrt(stats.sem(z) ** 2 - stats.sem(y) ** 2)"),
    ],
    "expected": [
        ("same shape", EXPECTED + "np.outer(k, r) / n"),
        ("cells equal", EXPECTED + "np.full(c.shape, c.mean())"),
        ("probability", EXPECTED + "np.outer(r / n, k / n)"),
        ("fractions", EXPECTED + "np.outer(r, k) // n"),
    ],
    "gap": [
        ("no hypothesis", GAP + ".hypothesize('independence').generate()" + MEANS),
        ("`order`", GAP + ".generate().calculate('diff in means', order=(False, True))"),
        ("Stop at", GAP + ".generate()" + MEANS + ".get_confidence_interval()"),
        ("2,000", GAP + ".generate(reps=200)" + MEANS),
        ("mean price", GAP + ".generate()" + MEANS.replace("means", "medians")),
        ("passed in", GAP.replace("(t, ", "(survey, ") + ".generate()" + MEANS),
    ],
    "twins": [
        ("simulation first", TWINS + "curve.get_p_value(), null.get_p_value()"),
        ("`assume`", TWINS + "null.get_p_value(), null.get_p_value()"),
        ("upper tail", TWINS + "2 * null.get_p_value('greater'), curve.get_p_value()"),
        ("upper tail", TWINS + "null.get_p_value('less'), curve.get_p_value()"),
        ("two p-values", TWINS + "[null.get_p_value()]"),
    ],
    "large-survey": [
        ("wrong together", 'conclusion = "a"'),
        ("all 1,057", 'conclusion = "c"'),
        ("10% condition", 'conclusion = "d"'),
    ],
    "false-alarms": [
        ("population's mean", DRAWN + SHARE.replace("pop.mean()", "x.mean()")),
        ("population's mean", DRAWN + SHARE.replace("pop.mean()", "40")),
        ("exactly 0.05", DRAWN + SHARE.replace("<=", "<")),
        ("should be 0.4", DRAWN + SHARE + " * 100"),
        ("size n", ALARMS + "rng.choice(pop, (reps, len(pop)))" + SHARE),
        ("new sample", ALARMS + "[rng.choice(pop, n)] * reps" + SHARE),
        ("with replacement", ALARMS + "[rng.permutation(pop)[:n] for _ in range(reps)]" + SHARE),
    ],
}
