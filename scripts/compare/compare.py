"""Times hetool beside other libraries, on one thread, and prints the ratios of the best medians."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from cases import GROUPS, Case, all_cases
from peers import PEERS, CompareError, install, note
from race import Race
from ratio_chart import chart_lines
from ratio_table import as_json, table_lines


def one_of(names: Iterable[str]) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text not in names:
            raise argparse.ArgumentTypeError(f'expected one of {", ".join(names)}, found "{text}"')
        return text

    return read


def read_peers(text: str) -> list[str]:
    return [one_of(PEERS)(name) for name in text.split(",")]


def read_count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f'expected a positive integer, found "{text}"')
    return int(text)


def read_chart_path(text: str) -> Path:
    path = Path(text)
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise argparse.ArgumentTypeError(f'cannot write a file at "{text}"')
    return path


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/compare.sh",
        description=__doc__,
        epilog="Example: scripts/compare.sh schemes --peers lattigo --ring-dim 16384 --passes 1",
    )
    add = parser.add_argument
    add("groups", nargs="*", type=one_of(GROUPS), metavar="GROUP", help=f"{', '.join(GROUPS)} (default: all)")
    add("--peers", type=read_peers, default=list(PEERS), metavar="A,B", help=f"default: {','.join(PEERS)}")
    add("--passes", type=read_count, default=3, metavar="K", help="default: 3")
    add("--ring-dim", type=read_count, metavar="N", help="only the rows of this dimension")
    add("--suite", type=one_of(("bfv", "bgv", "ckks")), help="only the rows of bfv, bgv or ckks")
    add("--json", action="store_true", help="print JSON in place of the table")
    add("--chart", type=read_chart_path, metavar="FILE.svg", help="also draw the ratios")
    return parser.parse_intermixed_args()


def choose_cases(arguments: argparse.Namespace) -> list[Case]:
    cases = [
        case
        for case in all_cases()
        if case.group in (arguments.groups or GROUPS)
        and arguments.ring_dim in (None, case.task.dimension)
        and arguments.suite in (None, case.task.suite)
        and any(peer in case.targets for peer in arguments.peers)
    ]
    if not cases:
        raise CompareError("no row matches all of these arguments")
    return cases


def main() -> None:
    arguments = read_arguments()
    if "HETOOL" not in os.environ:
        raise CompareError("HETOOL is not set; run this through scripts/compare.sh")
    cases = choose_cases(arguments)
    peers = [
        peer for peer in PEERS if peer in arguments.peers and any(peer in case.targets for case in cases)
    ]
    race = Race(cases, {peer: install(peer) for peer in peers})
    for number in range(1, arguments.passes + 1):
        note(f"pass {number} of {arguments.passes}")
        race.run_pass()
    results = race.results()
    if not results:
        raise CompareError("every row was skipped")

    passes = (
        f"the best median of {arguments.passes} passes" if arguments.passes > 1 else "medians of one pass"
    )
    caption = f"{race.machine}, one thread, {passes}"
    if arguments.json:
        report = {"machine": race.machine, "passes": arguments.passes, "results": list(map(as_json, results))}
        print(json.dumps(report, indent=2))
    else:
        print("\n".join(table_lines(results, caption)))
    if arguments.chart:
        arguments.chart.write_text("\n".join(chart_lines(results, caption)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except (CompareError, OSError) as error:
        note(f"error: {error}")
        sys.exit(1)
