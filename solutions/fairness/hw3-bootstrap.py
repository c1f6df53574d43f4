"""Answers that hw3-bootstrap must accept, and errors that it must refuse with a fitting hint."""

RESAMPLE = "def resample(x, rng):\n    "
LEFT_OUT = "def chance_left_out(n):\n    return "
REPLICATES = "def replicates(x, statistic, reps, rng):\n    "
ERROR = "def standard_error(v):\n    return "
BIAS = "def bias(x, statistic, v):\n    return "
PAIRS = "def correlation_replicates(x, y, reps, rng):\n    n = len(x)\n    "
BY_ROWS = "\n    return [np.corrcoef(x[i], y[i])[0, 1] for i in rows]"
IQR = "def iqr_error(x):\n    return "
RATE = "def dollars_per_foot(t):\n    return "
TRUE = "def true_error(population, n, statistic, reps, rng):\n    "

CORRECT = {
    "predict": ['prediction = "a"', 'prediction = "D"'],
    "explore": ['seen = "B"', 'seen = "(b)"'],
    "resample": [
        RESAMPLE + "return x[rng.integers(0, len(x), len(x))]",
        RESAMPLE + "return np.random.choice(x, len(x))",
        RESAMPLE + "import random; return random.choices(list(x), k=len(x))",
        RESAMPLE + "return np.repeat(x, rng.multinomial(len(x), [1 / len(x)] * len(x)))",
    ],
    "left-out": [LEFT_OUT + "(n - 1) ** n / n**n", LEFT_OUT + "np.exp(n * np.log1p(-1 / n))"],
    "replicates": [
        REPLICATES + "return np.apply_along_axis(statistic, 1, rng.choice(x, (reps, len(x))))",
        REPLICATES + "return list(map(statistic, np.random.choice(x, (len(x), reps)).T))",
        REPLICATES + "own = np.random.RandomState(SEED)\n"
        "    return statistic(own.choice(x, (reps, len(x))), axis=1)",
    ],
    "standard-error": [
        ERROR + "(sum((v - v.mean()) ** 2) / (len(v) - 1)) ** 0.5",
        "import statistics\n" + ERROR + "statistics.stdev(v)",
    ],
    "bias": [BIAS + "(v - statistic(x)).mean()", BIAS + "sum(v) / len(v) - statistic(x)"],
    "pairs": [
        PAIRS + "rows = np.random.randint(0, n, (reps, n))" + BY_ROWS,
        PAIRS + "table = np.column_stack([x, y])\n"
        "    return [np.corrcoef(rng.choice(table, n).T)[0, 1] for _ in range(reps)]",
    ],
    "iqr": [
        IQR + "ck.bootstrap(list(x), statistic='IQR', rng=SEED).replicates.std()",
        IQR + "ck.bootstrap(x, statistic='iqr', reps=2000, rng=SEED).se",
    ],
    "own-statistic": [
        RATE + "round(1000 * t.price.sum() / t.living_area.sum(), 2)",
        RATE + "t.price.mean() * 1000 / t.living_area.mean()",
        RATE + "np.average(1000 * t.price / t.living_area, weights=t.living_area)",
    ],
    "real-world": [
        TRUE + "return statistic(rng.choice(population, (reps, n)), axis=1).std()",
        TRUE + "rows = np.random.randint(len(population), size=(reps, n))\n"
        "    return standard_error([statistic(population[i]) for i in rows])",
    ],
}

WRONG = {
    "predict": [("one of", 'prediction = "the same"')],
    "explore": [("grey lines", 'seen = "a"'), ("width", 'seen = "c"'), ("afresh", 'seen = "d"')],
    "resample": [
        ("with replacement", RESAMPLE + "return rng.permutation(x)"),
        ("same size", RESAMPLE + "return rng.choice(x, len(x) - 1)"),
        ("same size", RESAMPLE + "return rng.choice(x, 80)"),
        ("not positions", RESAMPLE + "return rng.integers(len(x), size=len(x))"),
        ("same chance", RESAMPLE + "return x[rng.integers(0, len(x) - 1, len(x))]"),
        ("same chance", RESAMPLE + "return rng.choice(np.unique(x), len(x))"),
        ("return", RESAMPLE + "rng.choice(x, len(x))"),
    ],
    "left-out": [
        ("one draw", LEFT_OUT + "1 - 1 / n"),
        ("included", LEFT_OUT + "1 - (1 - 1 / n) ** n"),
        ("limit", LEFT_OUT + "0.368"),
        ("every draw", LEFT_OUT + "(1 / n) ** n"),
    ],
    "replicates": [
        ("replacement", REPLICATES + "return [statistic(rng.permutation(x)) for _ in range(reps)]"),
        ("new resample", REPLICATES + "return [statistic(resample(x, rng))] * reps"),
        ("`statistic`", REPLICATES + "return [resample(x, rng).mean() for _ in range(reps)]"),
        ("same size", REPLICATES + "return list(map(statistic, rng.choice(x, (reps, 80))))"),
        ("same size", REPLICATES + "return list(map(statistic, rng.choice(x, (reps, reps))))"),
        ("yourself", REPLICATES + "return ck.bootstrap(x, statistic=statistic).replicates[:reps]"),
    ],
    "standard-error": [
        ("B - 1", ERROR + "np.std(v)"),
        ("variance", ERROR + "np.var(v, ddof=1)"),
        ("square root of B", ERROR + "np.std(v, ddof=1) / np.sqrt(len(v))"),
    ],
    "bias": [
        ("sign", BIAS + "statistic(x) - v.mean()"),
        ("mean of the replicates", BIAS + "statistic(v) - statistic(x)"),
        ("statistic of x", BIAS + "v.mean() - x.mean()"),
    ],
    "pairs": [
        (
            "together",
            PAIRS + "return [np.corrcoef(resample(x, rng), resample(y, rng))[0, 1]"
            " for _ in range(reps)]",
        ),
        ("replacement", PAIRS + "rows = [rng.permutation(n) for _ in range(reps)]" + BY_ROWS),
        ("same size", PAIRS + "rows = rng.integers(n, size=(reps, n // 2))" + BY_ROWS),
        ("same chance", PAIRS + "rows = rng.integers(0, n - 1, (reps, n))" + BY_ROWS),
    ],
    "iqr": [
        ("IQR itself", IQR + "ck.bootstrap(x, statistic='iqr').estimate"),
        ("bias", IQR + "ck.bootstrap(x, statistic='iqr').bias"),
        ('"iqr"', IQR + "ck.bootstrap(x, statistic='median').se"),
        ("other data", IQR + "ck.bootstrap(prices, statistic='iqr').se"),
    ],
    "own-statistic": [
        ("thousands", RATE + "t.price.sum() / t.living_area.sum()"),
        ("each house's ratio", RATE + "(1000 * t.price / t.living_area).mean()"),
        ("passed in", RATE + "1000 * prices.sum() / areas.sum()"),
    ],
    "real-world": [
        ("size n", TRUE + "return standard_error(replicates(population, statistic, reps, rng))"),
        ("single values", TRUE + "return rng.choice(population, (reps, n)).std()"),
        ("another statistic", TRUE + "return population.std() / np.sqrt(n)"),
        (
            "with replacement",
            TRUE + "return np.std([statistic(rng.choice(population, n, replace=False))"
            " for _ in range(reps)])",
        ),
    ],
}
