#!/usr/bin/env python3
"""Usage: scripts/netlist.py NETLIST ROWS INPUT.csv EXPECTED.csv

Draws rows for a netlist and evaluates it on them, sharing nothing with hetool. It takes Bristol, flat BLIF
and AIGER, and trusts the file. A wire is an integer with a bit for each row.
"""

import random
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

Wire = int | str
Columns = dict[str, list[Wire]]


@dataclass
class Netlist:
    inputs: Columns = field(default_factory=dict)
    outputs: Columns = field(default_factory=dict)
    # For each wire: its operands, and rows of 0, 1 and - of which one has to match them.
    covers: dict[Wire, tuple[list[Wire], list[str]]] = field(default_factory=dict)


def into_columns(named: list[tuple[str, Wire]]) -> Columns:
    indexed: dict[str, dict[int, Wire]] = {}
    for name, wire in named:
        match = re.fullmatch(r"(.+)\[(\d+)\]", name)
        indexed.setdefault(match[1] if match else name, {})[int(match[2]) if match else 0] = wire
    return {name: [bits[index] for index in sorted(bits)] for name, bits in indexed.items()}


def words_by_line(data: bytes) -> list[list[str]]:
    lines = (line.split("#")[0].split() for line in data.decode().replace("\\\n", " ").splitlines())
    return [words for words in lines if words]


def read_bristol(data: bytes) -> Netlist:
    lines = words_by_line(data)
    is_fashion = lines[2][-1].isdigit()
    sides = (lines[1][1:], lines[2][1:]) if is_fashion else (lines[1][:2], lines[1][2:])

    def columns(prefix: str, widths: list[str], first: int) -> Columns:
        wires = iter(range(first, int(lines[0][1])))
        return {
            f"{prefix}{index}": [next(wires) for _ in range(int(width))] for index, width in enumerate(widths)
        }

    netlist = Netlist(
        columns("in", sides[0], 0), columns("out", sides[1], int(lines[0][1]) - sum(map(int, sides[1])))
    )
    cubes = {
        "XOR": ["01", "10"],
        "AND": ["11"],
        "MAND": ["11"],
        "LOR": ["1-", "-1"],
        "INV": ["0"],
        "EQW": ["1"],
    }
    for *numbers, kind in lines[3 if is_fashion else 2 :]:
        reads, writes, *wires = map(int, numbers)
        for index in range(writes):
            netlist.covers[wires[reads + index]] = (list(wires[index:reads:writes]), cubes[kind])
    return netlist


def read_blif(data: bytes) -> Netlist:
    ports: dict[str, list[tuple[str, Wire]]] = {".inputs": [], ".outputs": []}
    covers: dict[Wire, tuple[list[Wire], list[str]]] = {}
    for first, *rest in words_by_line(data):
        if first in ports:
            ports[first] += [(name, name) for name in rest]
        elif first == ".names":
            wire = rest[-1]
            covers[f"{wire} listed"] = (list(rest[:-1]), [])
            covers[wire] = ([f"{wire} listed"], ["1"])
        elif not first.startswith("."):
            covers[f"{wire} listed"][1].append(first if rest else "")
            covers[wire][1][0] = rest[0] if rest else first
    return Netlist(into_columns(ports[".inputs"]), into_columns(ports[".outputs"]), covers)


def read_aiger(data: bytes) -> Netlist:
    stream = iter(data)

    def line() -> list[str]:
        return bytes(iter(lambda: next(stream, 10), 10)).decode("latin-1").split()

    def difference() -> int:
        byte = next(stream)
        return byte if byte < 128 else byte - 128 + (difference() << 7)

    kind, *counts = line()
    largest, inputs, _, outputs, ands = map(int, counts)
    sides = {"i": [2 * index + 2 if kind == "aig" else int(line()[0]) for index in range(inputs)]}
    sides["o"] = [int(line()[0]) for _ in range(outputs)]
    covers: dict[Wire, tuple[list[Wire], list[str]]] = {
        2 * v + 1: ([2 * v], ["0"]) for v in range(largest + 1)
    }
    covers[0] = ([], [])
    for index in range(ands):
        if kind == "aig":
            result = 2 * (inputs + index + 1)
            left = result - difference()
            right = left - difference()
        else:
            result, left, right = map(int, line())
        covers[result] = ([left, right], ["11"])
    symbols = {}
    while (words := line()) and words[0][0] in "io":
        symbols[words[0]] = words[1]

    def columns(side: str, prefix: str) -> Columns:
        return into_columns(
            [(symbols.get(f"{side}{k}", f"{prefix}{k}"), wire) for k, wire in enumerate(sides[side])]
        )

    return Netlist(columns("i", "in"), columns("o", "out"), covers)


def evaluate(netlist: Netlist, table: dict[str, list[int]], rows: int) -> dict[str, list[int]]:
    values = {
        wire: sum((cell >> bit & 1) << row for row, cell in enumerate(table[name]))
        for name, wires in netlist.inputs.items()
        for bit, wire in enumerate(wires)
    }

    def value_of(wire: Wire) -> int:
        if wire not in values:
            operands, cubes = netlist.covers[wire]
            values[wire] = 0
            for cube in cubes:
                match = -1
                for operand, wanted in zip(operands, cube, strict=True):
                    match &= -1 if wanted == "-" else value_of(operand) ^ (int(wanted) - 1)
                values[wire] |= match
        return values[wire]

    return {
        name: [
            sum((value_of(wire) >> row & 1) << bit for bit, wire in enumerate(wires)) for row in range(rows)
        ]
        for name, wires in netlist.outputs.items()
    }


def draw_cells(bits: int, name: str) -> Iterator[int]:
    """Random values. In some rows all columns have the same one, or an end of their range."""
    own, common = random.Random(name), random.Random(0)
    while True:
        yield from (own.getrandbits(bits), common.getrandbits(bits), own.choice((0, 1, (1 << bits) - 1)))


def write_table(path: str, table: dict[str, list[int]]) -> None:
    Path(path).write_text(
        "".join(",".join(map(str, row)) + "\n" for row in [table, *zip(*table.values(), strict=True)])
    )


def main(path: str, row_count: str, input_path: str, expected_path: str) -> None:
    sys.setrecursionlimit(100_000)
    readers: dict[str, Callable[[bytes], Netlist]] = {
        ".blif": read_blif,
        ".aig": read_aiger,
        ".aag": read_aiger,
    }
    netlist = readers.get(Path(path).suffix, read_bristol)(Path(path).read_bytes())
    rows = int(row_count)
    table = {
        name: [cell for cell, _ in zip(draw_cells(len(wires), name), range(rows), strict=False)]
        for name, wires in netlist.inputs.items()
    }
    write_table(input_path, table)
    write_table(expected_path, evaluate(netlist, table, rows))


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
