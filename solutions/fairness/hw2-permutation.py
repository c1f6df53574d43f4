"""Answers that hw2-permutation must accept, and errors that it must refuse with a fitting hint."""

COUNTS = "def simulate_counts(n, chance, reps, rng):\n    return "
P = "def p_value(v, t, side):\n    b = sum({} if side == 'greater' else {})\n    return {}"
PLUS_ONE = "(b + 1) / (len(v) + 1)"
TWO = (
    "def two_sided(v, t):\n"
    "    low, high = p_value(v, t, 'less'), p_value(v, t, 'greater')\n    return "
)
RATE = "def rejection_rate(n, chance, cutoff, reps, rng):\n    return "
FLIP = "def flipped_means(d, reps, rng):\n    shape = reps, len(d)\n    return "
SHUFFLE = "def shuffle(z, y, rng):\n    pool, n = np.append(z, y), len(z)\n    "
MANY = "def shuffled_statistics(z, y, f, reps, rng):\n    pool, n = np.append(z, y), len(z)\n    "
EACH = " for _ in range(reps)]"
EXACT = (
    "def exact_p(z, y):\n"
    "    totals = np.array([sum(c) for c in combinations([*z, *y], len(z))])\n    return "
)
LINK = "def link_p(x, y):\n    table = np.column_stack([x, y])\n    return "

SEEDS = 5

CORRECT = {
    "predict": ['prediction = "a"', 'prediction = "D"'],
    "explore": ['seen = "D"', 'seen = "(d)"'],
    "hypotheses": ['setup = "B"'],
    "model": [
        COUNTS + "np.random.RandomState(SEED).binomial(n, chance, reps)",
        COUNTS + "[sum(rng.random(n) < chance)" + EACH,
        COUNTS + "np.random.choice([1, 0], (n, reps), p=[chance, 1 - chance]).sum(axis=0)",
    ],
    "p-value": [
        P.format("v >= t - 1e-9", "v <= t + 1e-9", PLUS_ONE),
        P.format("v < t", "v > t", "1 - b / (len(v) + 1)"),
    ],
    "two-sided": [TWO + "2 * min(low, high, 0.5)", TWO + "np.clip(2 * min(low, high), 0, 1)"],
    "tails": ['noticed = "A"'],
    "power": [
        RATE + "np.mean(np.random.binomial(n, chance, reps) > cutoff - 1)",
        RATE + "sum(sum(rng.random(n) < chance) >= cutoff for _ in range(reps)) / reps",
    ],
    "pairs": [
        FLIP + "np.where(np.random.rand(*shape) < 0.5, d, -d).mean(axis=1)",
        FLIP + "(2 * rng.integers(2, size=shape) - 1) @ abs(d) / len(d)",
    ],
    "shuffle": [
        SHUFFLE + "np.random.shuffle(pool)\n    return [list(pool[-n:]), list(pool[:-n])]",
        SHUFFLE + "i = rng.choice(len(pool), n, replace=False)\n"
        "    return pool[i], np.delete(pool, i)",
        SHUFFLE + "is_z = rng.permutation(len(pool)) < n\n    return pool[is_z], pool[~is_z]",
    ],
    "null-distribution": [
        MANY + "return [f(*np.split(np.random.permutation(pool), [n]))" + EACH,
        MANY + "rows = rng.permuted(np.tile(pool, (reps, 1)), axis=1)\n"
        "    return [f(row[:n], row[n:]) for row in rows]",
    ],
    "exact": [
        EXACT + "np.mean(totals >= sum(z))",
        "from itertools import permutations\n"
        "def exact_p(z, y):\n"
        "    return np.mean([sum(p[: len(z)]) >= sum(z) for p in permutations([*z, *y])])",
    ],
    "association": [
        LINK + "ck.permutation_test(table[:, ::-1], alternative='greater').p_value",
        LINK + "ck.permutation_test(table, alternative='greater', exact=False, rng=SEED).p_value",
        LINK + "ck.permutation_test(x, y, statistic='correlation', paired=True,"
        " alternative='greater').p_value",
    ],
}

WRONG = {
    "predict": [("one of", 'prediction = "rarely"')],
    "explore": [("zero", 'seen = "a"'), ("once", 'seen = "b"'), ("width", 'seen = "c"')],
    "hypotheses": [("tail", 'setup = "a"'), ("estimate", 'setup = "c"'), ("sample", 'setup = "d"')],
    "model": [
        ("`chance`", COUNTS + "rng.choice([0, 1], (reps, n)).sum(axis=1)"),
        ("`reps` trials", COUNTS + "(rng.random((reps, n)) < chance).sum(axis=0)"),
        ("not shares", COUNTS + "rng.binomial(n, chance, reps) / n"),
        ("no fall", COUNTS + "(rng.random((reps, n)) > chance).sum(axis=1)"),
        ("new coins", COUNTS + "[rng.binomial(n, chance)] * reps"),
        ("own toss", COUNTS + "rng.binomial(20, chance, reps)"),
    ],
    "p-value": [
        ("wrong tail", P.format("v <= t", "v >= t", PLUS_ONE)),
        ('wrong tail for "less"', P.format("v >= t", "v >= t", PLUS_ONE)),
        ("tie", P.format("v > t", "v < t", PLUS_ONE)),
        ("add 1", P.format("v >= t", "v <= t", "b / len(v)")),
        ("Add 1 to B", P.format("v >= t", "v <= t", "(b + 1) / len(v)")),
        ("signs", P.format("abs(v) >= abs(t)", "abs(v) <= abs(t)", PLUS_ONE)),
    ],
    "two-sided": [
        ("Double", TWO + "min(low, high)"),
        ("Absolute", TWO + "p_value(abs(v), abs(t), 'greater')"),
        ("larger tail", TWO + "min(1, 2 * low)"),
        ("at most 1", TWO + "2 * min(low, high)"),
        ("Either tail", TWO + "min(1, 2 * high)"),
    ],
    "tails": [("lower", 'noticed = "b"'), ("each", 'noticed = "c"'), ("blind", 'noticed = "d"')],
    "power": [
        ("equal to", RATE + "np.mean(simulate_counts(n, chance, reps, rng) > cutoff)"),
        ("wrong tail", RATE + "np.mean(simulate_counts(n, chance, reps, rng) < cutoff)"),
        ("`chance`", RATE + "np.mean(simulate_counts(n, 0.5, reps, rng) >= cutoff)"),
    ],
    "pairs": [
        ("flip signs", FLIP + "[rng.permutation(d).mean()" + EACH),
        ("exactly once", FLIP + "rng.choice(d, shape).mean(axis=1)"),
        ("exactly once", FLIP + "rng.choice(np.append(d, -d), shape).mean(axis=1)"),
        ("only its sign", FLIP + "(rng.integers(-1, 2, shape) * d).mean(axis=1)"),
        ("own coin", FLIP + "rng.choice([-1, 1], reps) * d.mean()"),
        ("one half", FLIP + "(rng.choice([-1, 1], shape, p=[0.35, 0.65]) * d).mean(axis=1)"),
    ],
    "shuffle": [
        ("without replacement", SHUFFLE + "return np.split(rng.choice(pool, len(pool)), [n])"),
        ("exactly once", SHUFFLE + "return rng.permutation(pool)[:n], rng.permutation(pool)[n:]"),
        ("own size", SHUFFLE + "return np.array_split(rng.permutation(pool), 2)"),
        ("Pool", SHUFFLE + "return rng.permutation(z), rng.permutation(y)"),
        ("two arrays", SHUFFLE + "return rng.permutation(pool)"),
        ("afresh", SHUFFLE + "return np.split(np.random.default_rng(1).permutation(pool), [n])"),
    ],
    "null-distribution": [
        ("`statistic`", MANY + "return [np.mean(shuffle(z, y, rng)[0])" + EACH),
        ("z first", MANY + "return [f(*shuffle(y, z, rng))" + EACH),
        ("same shuffle", MANY + "return [f(shuffle(z, y, rng)[0], shuffle(z, y, rng)[1])" + EACH),
        ("replacement", MANY + "return [f(rng.choice(pool, n), rng.choice(pool, len(y)))" + EACH),
        ("new shuffle", MANY + "return [f(*shuffle(z, y, rng))] * reps"),
        ("passed in", MANY + "return [f(*shuffle(some, little, rng))" + EACH),
    ],
    "exact": [
        ("tie", EXACT + "np.mean(totals > sum(z))"),
        ("already", EXACT + "p_value(totals, sum(z), 'greater')"),
        ("wrong tail", EXACT + "np.mean(totals <= sum(z))"),
        ("yourself", EXACT + "ck.permutation_test(z, y, alternative='greater').p_value"),
    ],
    "association": [
        ("two-sided", LINK + "ck.permutation_test(table).p_value"),
        ("two-sided", LINK + "ck.permutation_test(table, statistic='correlation').p_value"),
        ("wrong tail", LINK + "ck.permutation_test(table, alternative='less').p_value"),
        ("two groups", LINK + "ck.permutation_test(x, y, alternative='greater').p_value"),
        ("not its p-value", LINK + "ck.permutation_test(table, statistic='correlation').statistic"),
        ("upper tail", LINK + "ck.permutation_test(table).p_value / 2"),
    ],
}
