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


def figure(rates: Rates) -> str:
    spread = f" ({rates.low:.0f}–{rates.high:.0f})" if rates.low != rates.high else ""
    return f"{rates.median:.0f}{spread}"


def table_line(row: Row) -> str:
    goal = (
        "" if row.goal is None else f"{row.goal:g}" + (", missed" if row.ratio < row.goal else "")
    )
    cells = [row.name, figure(row.ours), row.peer, figure(row.theirs), f"{row.ratio:.2f}", goal]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="configured with -DRANDGRID_BENCH=ON")
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--folder", type=Path, default=Path(), help="on the disk to be measured")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--chart", type=Path, help="a PNG or SVG to draw; needs matplotlib")
    parser.add_argument("--save", type=Path, help="adds each row as a line of JSON, for chart.py")
    arguments = parser.parse_args()
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    bench = Bench(arguments.build.resolve(), arguments.folder, arguments.repeats)
    rows: list[Row] = []
    for name in arguments.only:
        for number, row in enumerate(SUITES[name](bench)):
            if number == 0:
                print(f"\n| {name}: {row.unit} | randgrid | Beside | Its rate | Ratio | Goal |")
                print("|---|--:|---|--:|--:|---|")
            print(table_line(row), flush=True)
            rows.append(row)
            if arguments.save:
                with arguments.save.open("a") as saved:
                    print(json.dumps(asdict(row)), file=saved)
    if arguments.chart:
        draw_chart(rows, arguments.chart)


if __name__ == "__main__":
    main()
