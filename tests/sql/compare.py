"""Usage: compare.py clear|encrypted FIRST_SEED TABLES QUERIES

Asks so many random queries of each of so many random tables, and compares $HETOOL with DuckDB.
"""

import itertools
import os
import random
import re
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path

import duckdb
import oracle
from random_queries import Queries
from random_tables import csv_text, literal, random_columns, random_rows

HETOOL = os.environ["HETOOL"]
# Stated limits, which a random query may pass. Under the toy ring a summary has only 1,024 cells.
LIMITS = re.compile("too many values|opens more than|--schema SCHEMA.sql --query")


def hetool(*arguments):
    subprocess.run([HETOOL, "--quiet", *arguments], check=True, stderr=subprocess.DEVNULL)


def write_tables(generator, columns, rows):
    """Leaves the files, and returns DuckDB with the same tables."""
    wanted = columns[0].declaration.replace("c0", "wanted")
    declarations = ", ".join(column.declaration for column in columns)
    schema = f"CREATE TABLE t ({declarations}); CREATE TABLE one ({wanted});"
    Path("schema.sql").write_text(schema)
    database = oracle.connect(schema + "CREATE TABLE notes (word VARCHAR, rate DECIMAL(3,2));")
    notes = [
        [word, Decimal(generator.randint(-200, 200)).scaleb(-2)]
        for word in [*columns[3].values[1:], "other", "more"]
    ]
    for name, names, own in (
        ("t", [column.name for column in columns], rows),
        ("one", ["wanted"], random_rows(generator, columns[:1], 1)),
        ("notes", ["word", "rate"], notes),
    ):
        Path(f"{name}.csv").write_text(csv_text(names, own))
        database.execute(
            f"INSERT INTO {name} VALUES " + ", ".join(f"({', '.join(map(literal, row))})" for row in own)
        )
    return database


def encrypt_tables(columns, rows, seed):
    """The seeds take turns: one part; several that are stacked; and several that are packed."""
    scheme = ["bfv", "bgv"][seed // 3 % 2]
    hetool(
        "paramgen",
        "--schema",
        "schema.sql",
        "--security",
        "1",
        "--ring-dim",
        "1024",
        "--scheme",
        scheme,
        "-o",
        "p.json",
    )
    hetool("keygen", "--params", "p.json", "--allow-weak", "--force", "-o", ".")
    hetool("encrypt", "--allow-weak", "--key", "public.key", "one.csv", "-o", "one.ct")
    ends = sorted({0, 1, min(9, len(rows)), len(rows) // 3, len(rows)} if seed % 3 else {0, len(rows)})
    for part, (first, last) in enumerate(itertools.pairwise(ends)):
        Path("part.csv").write_text(csv_text([column.name for column in columns], rows[first:last]))
        key = ["secret.key", "public.key"][(seed + part) % 2]
        hetool("encrypt", "--allow-weak", "--key", key, "--table", "t", "part.csv", "-o", f"{part}.ct")
    packing = ["--key", "eval.key"] if seed % 3 == 2 else []
    hetool("merge", *packing, *(f"{part}.ct" for part in range(len(ends) - 1)), "-o", "t.ct")


def command_for(query, is_clear):
    job = ["eval", "--quiet", "--sql", query, "--public", "notes.csv"]
    if is_clear:
        return [HETOOL, *job, "--clear", "--schema", "schema.sql", "t.csv", "one.csv"]
    inputs = ["--key", "eval.key", "t.ct", "one.ct", "--state", "-", "-o", "-"]
    return [HETOOL, "ask", "--quiet", "--key", "secret.key", "--", HETOOL, *job, *inputs]


def outcomes(seed, count, is_clear):
    generator = random.Random(seed)
    columns = random_columns(generator, not is_clear)
    rows = random_rows(
        generator, columns, generator.choice([1, 2, 7, 30, 70] if is_clear else [12, 40, 700, 1700])
    )
    database = write_tables(generator, columns, rows)
    if not is_clear:
        encrypt_tables(columns, rows, seed)
    queries = Queries(generator, columns)
    for _ in range(count):
        query, is_ordered = queries.query()
        try:
            expected = database.execute(query).fetchall()
        except (duckdb.OutOfRangeException, duckdb.ConversionException):
            yield "too large for DuckDB"
            continue
        run = subprocess.run(command_for(query, is_clear), capture_output=True, text=True)
        if run.returncode in (2, 4) and LIMITS.search(run.stderr):
            yield "past a limit"
            continue
        problem = (
            f"exit {run.returncode}"
            if run.returncode
            else oracle.difference(expected, run.stdout, is_ordered)
        )
        if problem:
            print(f"seed {seed}: {query}\n{problem}\n{run.stderr}{run.stdout[:300]}", file=sys.stderr)
        yield "wrong" if problem else "equal"


mode, first_seed, tables, queries = sys.argv[1], *map(int, sys.argv[2:])
counts = Counter()
for seed in range(first_seed, first_seed + tables):
    counts.update(outcomes(seed, queries, mode == "clear"))
print(dict(counts))
sys.exit(counts["wrong"] > 0 or counts["equal"] < 0.75 * counts.total())
