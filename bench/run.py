"""Measure randgrid beside its peers, and print a Markdown table for each suite."""

import argparse
import json
import os
from dataclasses import asdict
from pathlib import Path

from chart import draw_chart

from contenders import Bench
from measure import Rates, Row
from suites import SUITES


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def figure(rates: Rates) -> str:
    spread = f" ({number(rates.low)}–{number(rates.high)})" if rates.low != rates.high else ""
    return number(rates.median) + spread


def table_line(row: Row) -> str:
    beside = [row.peer, figure(row.theirs), f"{row.ratio:.2f}"] if row.theirs else ["", "", ""]
    return f"| {' | '.join([row.name, figure(row.ours), *beside])} |"


def check_floors(rows: list[Row]) -> None:
    missed = [
        f"{row.name}, beside {row.peer}: {row.ratio:.2f} is below {row.floor:g}"
        for row in rows
        if row.floor and row.ratio is not None and row.ratio < row.floor
    ]
    missed += [
        f"{row.name}: {row.ours.median:.2f} {row.unit} is above {row.ceiling:g}"
        for row in rows
        if row.ceiling and row.ours.median > row.ceiling
    ]
    if missed:
        raise SystemExit("\n".join(missed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="configured with -DRANDGRID_BENCH=ON")
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--folder", type=Path, default=Path(), help="on the disk to be measured")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--chart", type=Path, help="a PNG or SVG to draw; needs matplotlib")
    parser.add_argument("--save", type=Path, help="adds each row as a line of JSON, for chart.py")
    parser.add_argument(
        "--check-floors", action="store_true", help="for maintainers: fail if a ratio is too low"
    )
    arguments = parser.parse_args()
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    bench = Bench(arguments.build.resolve(), arguments.folder, arguments.repeats)
    rows: list[Row] = []
    for name in arguments.only:
        unit = None
        for row in SUITES[name](bench):
            if row.unit != unit:
                unit = row.unit
                print(f"\n| {name}: {row.unit} | randgrid | Beside | Its rate | Ratio |")
                print("|---|--:|---|--:|--:|")
            print(table_line(row), flush=True)
            rows.append(row)
            if arguments.save:
                with arguments.save.open("a") as saved:
                    print(json.dumps(asdict(row) | {"floor": None, "ceiling": None}), file=saved)
    if arguments.chart:
        draw_chart(rows, arguments.chart)
    if arguments.check_floors:
        check_floors(rows)


if __name__ == "__main__":
    main()
