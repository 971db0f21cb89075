"""Writes seeded tables, and holds fits to textbook formulas: make, or check MODEL TABLE LABEL [RIDGE]."""

import csv
import math
import random
import statistics
import sys


def solve(matrix, vector):
    """Gaussian elimination with pivoting."""
    rows = [[*row, entry] for row, entry in zip(matrix, vector, strict=True)]
    for k in range(len(rows)):
        best = max(range(k, len(rows)), key=lambda i, k=k: abs(rows[i][k]))
        rows[k], rows[best] = rows[best], rows[k]
        rows[k] = [entry / rows[k][k] for entry in rows[k]]
        for i, row in enumerate(rows):
            if i != k:
                rows[i] = [a - row[k] * b for a, b in zip(row, rows[k], strict=True)]
    return [row[-1] for row in rows]


def dot(a, b):
    return math.fsum(x * y for x, y in zip(a, b, strict=True))


def sigmoid(score):
    return (1 + math.tanh(score / 2)) / 2


def fit(model, xs, ys, ridge):
    """The weights and their standard errors, by short steps of iteratively reweighted least squares."""
    columns = list(zip(*xs, strict=True))
    size = range(len(columns))
    penalties = [ridge * statistics.pvariance(column) for column in columns]
    weights = [0.0] * len(columns)
    for _ in range(70):
        fitted = [dot(weights, x) if model == "linreg" else sigmoid(dot(weights, x)) for x in xs]
        residuals = [y - p for y, p in zip(ys, fitted, strict=True)]
        scaled = [
            [x * (1 if model == "linreg" else p * (1 - p)) for x, p in zip(c, fitted, strict=True)]
            for c in columns
        ]
        hessian = [[dot(a, b) for b in columns] for a in scaled]
        penalised = [[hessian[i][j] + (i == j) * penalties[i] for j in size] for i in size]
        step = solve(penalised, [dot(residuals, columns[j]) - penalties[j] * weights[j] for j in size])
        weights = [w + d / 2 for w, d in zip(weights, step, strict=True)]
    inverse = [solve(penalised, [i == j for i in size]) for j in size]
    freedom = len(xs) - sum(map(dot, inverse, hessian))
    variance = dot(residuals, residuals) / freedom if model == "linreg" else 1
    return weights, [math.sqrt(variance * dot(row, [dot(row, line) for line in hessian])) for row in inverse]


def check(model, table, label, ridge="0"):
    """Holds the fit on standard input to 0.02 standard errors, and those to 1%."""
    with open(table) as file:
        rows = list(csv.DictReader(file))
    (found,) = csv.DictReader(sys.stdin)
    names = [name for name in found if not name.endswith("_se")]

    def value(row, name):
        if name == "intercept":
            return 1.0
        return float(row[name]) if name in row else float(row[name.split("_")[0]] == name.split("_")[1])

    cells = [row[label] for row in rows]
    ys = [float(cell) if model == "linreg" else float(cell == max(cells)) for cell in cells]
    weights, errors = fit(model, [[value(row, name) for name in names] for row in rows], ys, float(ridge))
    for name, weight, error in zip(names, weights, errors, strict=True):
        if (
            abs(float(found[name]) - weight) > 0.02 * error
            or abs(float(found[name + "_se"]) / error - 1) > 0.01
        ):
            sys.exit(f"{name}: expected {weight} and {error}, found {found[name]} and {found[name + '_se']}")


def write(name, header, rows):
    with open(f"{name}.csv", "w") as file:
        print(header, *(",".join(map(str, row)) for row in rows), sep="\n", file=file)


def make():
    random.seed(3)
    trial = []
    for _ in range(2700):
        year, dose, site = random.randint(2000, 2020), round(random.uniform(0, 5), 2), random.choice("abc")
        score = 0.1 * (year - 2010) - 0.8 * dose + 1.5 + (site == "b")
        trial.append((year, dose, site, 4 if random.random() < sigmoid(score) else 2))
    write("trial", "year,dose,site,grade", trial)
    write("few", "year,dose,site,grade", trial[:700])
    incomes = [round(min(random.lognormvariate(0, 1.3), 95), 3) for _ in range(300)] + [99]
    write("far", "x,y", [(x, "yes" if random.random() < sigmoid(1.5 * x - 2) else "no") for x in incomes])
    write("rare", "x,y", [(x, int(x in (2, 150) or x > 900)) for x in (*range(60), 150, 200, 990)])
    points = [(round(random.gauss(0, 1), 2), round(random.gauss(0, 1), 2)) for _ in range(80)]
    write("apart", "a,b,y", [(a, b, int(a + b > 0)) for a, b in points])
    write("partly", "a,b,y", [(a, int(b > 1), int(b > 1 or random.random() < 0.5)) for a, b in points])
    write("twice", "a,b,c,y", [(a, b, round(a - 2 * b, 2), int(random.random() < 0.5)) for a, b in points])


if __name__ == "__main__":
    {"make": make, "check": check}[sys.argv[1]](*sys.argv[2:])
