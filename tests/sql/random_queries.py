"""Random queries on a table t, a table one of a single row, and a public table notes."""

from decimal import Decimal

from random_tables import literal

COMPARISONS = ["=", "<>", "<", "<=", ">", ">="]


class Queries:
    def __init__(self, random, columns):
        self.random, self.columns = random, columns

    def choose(self, *makers):
        return self.random.choice(makers)()

    def column(self, *kinds):
        return self.random.choice([column for column in self.columns if not kinds or column.kind in kinds])

    def constant(self, column):
        return "NULL" if self.random.random() < 0.04 else literal(self.random.choice(column.values))

    def small_number(self):
        return literal(self.random.choice([0, 1, 2, -3, 7, Decimal("0.5"), Decimal("-1.25")]))

    def number(self, depth):
        if depth == 0:
            return self.column("integer", "decimal").name

        def inner():
            return self.number(self.random.randrange(depth))

        return self.choose(
            inner,
            lambda: f"({inner()} {self.random.choice('+-*')} {self.choose(inner, self.small_number)})",
            lambda: f"(-{inner()})",
            lambda: f"abs({inner()})",
            lambda: f"coalesce({inner()}, {self.choose(inner, self.small_number)})",
            lambda: f"nullif({inner()}, {self.small_number()})",
            lambda: f"{self.random.choice(['least', 'greatest'])}({inner()}, {inner()})",
            lambda: f"CASE WHEN {self.condition(depth - 1)} THEN {inner()} END",
            lambda: (
                f"CASE WHEN {self.condition(0)} THEN {inner()} "
                f"WHEN {self.condition(0)} THEN NULL ELSE {self.small_number()} END"
            ),
            lambda: f"({self.date()} - {self.constant(self.column('date'))}::date)",
            self.date_field,
            self.rounded,
        )

    def rounded(self):
        whole, decimal = self.column("integer").name, self.column("decimal").name
        divisor = literal(self.random.choice([1, 2, 7, -3, 100, 1024]))
        places = self.random.choice(["", ", 1", ", -1"])
        choices = [f"({whole} / {divisor})", f"({whole} % {divisor})", f"({decimal} % 0.7)"]
        return self.random.choice(
            [*choices, f"round({decimal}{places})", f"floor({decimal})", f"ceil({decimal})"]
        )

    def date_field(self):
        field = self.random.choice(["year", "quarter", "month", "day", "dow"])
        return f"extract({field} FROM {self.column('date').name})"

    def date(self):
        name, count = self.column("date").name, self.random.choice([1, 3, 14])
        unit = self.random.choice(["DAY", "MONTH", "YEAR"])
        return self.random.choice(
            [name, name, f"({name} + {count})", f"CAST({name} - INTERVAL '{count}' {unit} AS DATE)"]
        )

    def condition(self, depth):
        column, sign, negation = (
            self.column(),
            self.random.choice(COMPARISONS),
            self.random.choice(["", "NOT "]),
        )
        if depth == 0:
            return self.choose(
                lambda: f"{column.name} {sign} {self.constant(column)}",
                lambda: f"{column.name} {sign} {self.column(column.kind).name}",
                lambda: f"{column.name} IS {negation}NULL",
                lambda: f"{column.name} {negation}IN ({self.constant(column)}, {self.constant(column)})",
                lambda: (
                    f"{column.name} {negation}BETWEEN {self.constant(column)} AND {self.constant(column)}"
                ),
                lambda: f"{column.name} IS {negation}DISTINCT FROM {self.constant(column)}",
                lambda: self.column("bool").name,
            )

        def inner():
            return self.condition(self.random.randrange(depth))

        return self.choose(
            inner,
            lambda: f"({inner()} {self.random.choice(['AND', 'OR'])} {inner()})",
            lambda: f"(NOT ({inner()}))",
            lambda: f"(({inner()}) IS {negation}{self.random.choice(['TRUE', 'FALSE', 'NULL'])})",
            lambda: (
                f"{self.number(depth - 1)} {sign} {self.choose(self.small_number, lambda: self.number(0))}"
            ),
            lambda: f"{self.date()} {sign} {self.constant(self.column('date'))}",
        )

    def key(self):
        few = self.random.choice([column for column in self.columns if column.has_few_values]).name
        return self.choose(
            lambda: few,
            lambda: few,
            self.date_field,
            lambda: f"({self.condition(0)})",
            lambda: f"CASE WHEN {self.condition(0)} THEN 'yes' WHEN {self.condition(0)} THEN 'maybe' END",
        )

    def ranked(self):
        column = self.column("integer", "decimal", "date", "text").name
        share, order = self.random.choice(["0", "0.25", "0.5", "1"]), self.random.choice(["", "", " DESC"])
        return self.random.choice(
            [
                f"min({column})",
                f"max({column})",
                f"percentile_disc({share}) WITHIN GROUP (ORDER BY {column}{order})",
            ]
        )

    def aggregate(self):
        """Its text, and whether DuckDB computes it exactly."""
        spread = self.random.choice(["var_pop", "var_samp", "stddev_pop", "stddev_samp"])
        few = self.random.choice([column for column in self.columns if column.has_few_values]).name
        text, is_exact = self.choose(
            lambda: ("count(*)", True),
            lambda: (f"count({self.column().name})", True),
            lambda: (f"count(DISTINCT {few})", True),
            lambda: (f"sum({self.number(2)})", True),
            lambda: (f"avg({self.number(1)})", False),
            lambda: (f"{spread}({self.number(0)})", False),
            lambda: (
                f"{self.random.choice(['corr', 'covar_samp'])}({self.number(0)}, {self.number(0)})",
                False,
            ),
            lambda: (f"{self.random.choice(['bool_and', 'bool_or'])}({self.condition(0)})", True),
            lambda: (self.ranked(), True),
        )
        return text + (f" FILTER (WHERE {self.condition(0)})" if self.random.random() < 0.2 else ""), is_exact

    def source(self):
        """Its FROM and WHERE, and a further column that they give."""
        conditions = [self.condition(2) for _ in range(self.random.choice([0, 1, 1, 2]))]
        tables, further = "t", []
        if self.random.random() < 0.1:
            tables = "t, one"
            conditions.append(f"c0 {self.random.choice(COMPARISONS)} one.wanted")
        elif self.random.random() < 0.1:
            tables, further = (
                f"t {self.random.choice(['', 'LEFT '])}JOIN notes ON c3 = notes.word",
                ["notes.rate"],
            )
        return f" FROM {tables}" + (" WHERE " + " AND ".join(conditions) if conditions else ""), further

    def ending(self, exact):
        """An order over all the columns that are exact settles every tie that matters."""
        if not all(exact) or self.random.random() < 0.3:
            return ""
        positions = self.random.sample(range(1, len(exact) + 1), len(exact))
        ways = ["", " DESC", " NULLS FIRST", " DESC NULLS LAST"]
        cut = self.random.choice(["", "", " LIMIT 2", " LIMIT 0", " LIMIT 3 OFFSET 1", " OFFSET 2"])
        return (
            " ORDER BY " + ", ".join(f"{position}{self.random.choice(ways)}" for position in positions) + cut
        )

    def query(self):
        """Its text, and whether its rows have an order."""
        source, items = self.source()
        if self.random.random() < 0.25:
            makers = (
                lambda: self.column().name,
                lambda: self.number(2),
                self.date,
                lambda: self.condition(1),
            )
            items += [self.choose(*makers) for _ in range(self.random.randint(1, 3))]
            exact = [True] * len(items)
        else:
            items += [self.key() for _ in range(self.random.choice([0, 1, 1, 2]) - len(items))]
            if items:
                source += " GROUP BY " + ", ".join(str(index + 1) for index in range(len(items)))
            aggregates = [self.aggregate() for _ in range(self.random.randint(1, 3))]
            exact = [True] * len(items) + [is_exact for _, is_exact in aggregates]
            items += [text for text, _ in aggregates]
            if self.random.random() < 0.2:
                source += " HAVING " + self.random.choice(["count(*) > 1", f"sum({self.number(0)}) >= 1"])
        ending = self.ending(exact)
        return f"SELECT {', '.join(items)}{source}{ending}", bool(ending)
