"""Random schemas, and rows that reach the ends of their types."""

import datetime
from decimal import Decimal
from typing import NamedTuple

WORDS = ["north", "south", "east", "Zürich", "a, b", "=1+1", "x", "it's"]
TEXTS = [*WORDS, "NA", "a,b", 'say "', "X", "xx", "-"]


class Column(NamedTuple):
    name: str
    kind: str
    declaration: str
    # Those that rows and constants are drawn from, so that there are ties and matches.
    values: list
    nullable: bool
    has_few_values: bool


def literal(value):
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, datetime.date):
        return f"DATE '{value}'"
    text = (
        str(value).upper()
        if isinstance(value, bool)
        else format(value, "f" if isinstance(value, Decimal) else "")
    )
    return f"({text})" if text.startswith("-") else text


def ranged_values(random, kind, is_small):
    size = random.choice([1, 2, 5, 12] + ([40, 300] if is_small else [40, 300, 70000, 4 * 10**9]))
    if kind == "date":
        size = min(size, 1500)
    lowest = random.choice([0, 0, 1, -(size // 2), -size, 1000 if size < 10**9 else 0])
    numbers = [lowest, lowest + size, *(lowest + random.randint(0, size) for _ in range(4))]
    if kind == "date":
        start = random.choice(
            [datetime.date(1999, 12, 25), datetime.date(2024, 2, 27), datetime.date(1969, 12, 30)]
        )
        return "DATE", [start + datetime.timedelta(number) for number in numbers], size
    if kind == "decimal":
        places = random.randint(1, 3)
        return f"DECIMAL(14,{places})", [Decimal(number).scaleb(-places) for number in numbers], size
    return "BIGINT" if size > 10**9 else "INTEGER", numbers, size


def random_column(random, name, kind, is_small):
    nullable = random.random() < 0.5
    presence = "" if nullable else " NOT NULL"
    if kind == "bool":
        return Column(name, kind, f"{name} BOOLEAN{presence}", [False, True], nullable, True)
    if kind == "word":
        words = random.sample(WORDS, random.randint(1, 5))
        check = f"CHECK ({name} IN ({', '.join(map(literal, words))}))"
        return Column(name, "text", f"{name} VARCHAR(8){presence} {check}", words, nullable, True)
    if kind == "text":
        most = random.choice([2, 3] if is_small else [2, 7, 12])
        texts = [text for text in TEXTS if len(text.encode()) <= most]
        return Column(name, kind, f"{name} VARCHAR({most}){presence}", texts, nullable, False)
    declared, values, size = ranged_values(random, kind, is_small)
    check = f"CHECK ({name} BETWEEN {literal(values[0])} AND {literal(values[1])})"
    return Column(name, kind, f"{name} {declared}{presence} {check}", values, nullable, size <= 12)


def random_columns(random, is_small):
    kinds = [
        "integer",
        "decimal",
        "date",
        "word",
        "text",
        "bool",
        random.choice(["integer", "decimal", "word"]),
    ]
    return [random_column(random, f"c{index}", kind, is_small) for index, kind in enumerate(kinds)]


def random_rows(random, columns, count):
    """A column may be missing in no row, in some or in all."""
    shares = [random.choice([0, 0.3, 0.3, 1]) if column.nullable else 0 for column in columns]
    return [
        [
            None if random.random() < share else random.choice(column.values)
            for column, share in zip(columns, shares, strict=True)
        ]
        for _ in range(count)
    ]


def csv_text(names, rows):
    def cell(value):
        if isinstance(value, str):
            return '"' + ("'NA" if value == "NA" else value.replace('"', '""')) + '"'
        return "NA" if value is None else format(value, "f") if isinstance(value, Decimal) else str(value)

    return "".join(",".join(line) + "\n" for line in [names, *(map(cell, row) for row in rows)])
