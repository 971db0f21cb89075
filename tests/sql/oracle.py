"""Usage: oracle.py SCHEMA.sql TABLE.csv QUERY.sql ANSWER.csv

Compares an answer with DuckDB's, which is set to PostgreSQL's meaning.
"""

import csv
import datetime
import io
import math
import sys
from decimal import Decimal
from pathlib import Path

import duckdb


def connect(schema):
    database = duckdb.connect(config={"threads": 1})
    database.execute("SET integer_division = true")
    database.execute("SET default_null_order = 'nulls_last_on_asc_first_on_desc'")
    database.execute(schema)
    return database


def load(database, path):
    """Fills the schema's one table from a file, which may have further columns."""
    (name,) = database.execute("SHOW TABLES").fetchone()
    columns = ", ".join(f'"{row[0]}"' for row in database.execute(f'DESCRIBE "{name}"').fetchall())
    source = "read_csv(?, all_varchar = true, header = true, nullstr = ['NA', ''])"
    database.execute(f'INSERT INTO "{name}" SELECT {columns} FROM {source}', [str(path)])


def is_missing(value):
    return value is None or (isinstance(value, float) and math.isnan(value))


def agrees(value, cell):
    # The text NA has its apostrophe only in a column that may be missing.
    if value == cell == "NA":
        return True
    if is_missing(value) or cell == "NA":
        return is_missing(value) and cell == "NA"
    if isinstance(value, str):
        return cell == ("'" + value if value == "NA" or value.startswith(("=", "+", "-", "@")) else value)
    if isinstance(value, datetime.date):
        return cell == value.isoformat()[:10]
    if isinstance(value, float):
        return math.isclose(float(cell), value, rel_tol=1e-9, abs_tol=1e-9)
    return Decimal(cell) == value


def difference(expected, answer, is_ordered):
    """What is wrong with an answer in CSV, or None."""
    rows = list(csv.reader(io.StringIO(answer)))[1:]
    if len(rows) != len(expected):
        return f"expected {len(expected)} rows, found {len(rows)}"
    for wanted in expected:
        for index, row in enumerate(rows[:1] if is_ordered else rows):
            if all(agrees(*pair) for pair in zip(wanted, row, strict=True)):
                del rows[index]
                break
        else:
            return f"expected the row {wanted}"
    return None


if __name__ == "__main__":
    schema, table, query, answer = map(Path, sys.argv[1:])
    oracle = connect(schema.read_text())
    load(oracle, table)
    is_ordered = "order by" in " ".join(query.read_text().lower().split()).rpartition(" from ")[2]
    sys.exit(difference(oracle.execute(query.read_text()).fetchall(), answer.read_text(), is_ordered))
