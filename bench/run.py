"""Measure randgrid beside its peers, and print a Markdown table for each suite."""

import argparse
import os
from pathlib import Path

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


def draw_chart(rows: list[Row], path: Path) -> None:
    """The ratios that have goals, on a scale where a gain and a loss of one size look alike."""
    from matplotlib.figure import Figure

    shown = [row for row in reversed(rows) if row.goal is not None]
    chart = Figure(figsize=(9, 1 + 0.26 * len(shown)), layout="constrained")
    axes = chart.subplots()
    places = range(len(shown))
    axes.barh(places, [row.ratio - 1 for row in shown], left=1, color="#3b78b5", label="measured")
    goals = [row.goal or 0 for row in shown]
    axes.plot(goals, places, "|", color="black", markersize=13, label="goal")
    axes.set_yticks(places, [f"{row.name} / {row.peer}" for row in shown], fontsize=8)
    axes.set_xscale("log")
    axes.set_xticks([0.5, 1, 2, 4, 8, 16], ["0.5", "1", "2", "4", "8", "16"])
    axes.minorticks_off()
    axes.margins(y=0.01)
    axes.grid(axis="x", alpha=0.3)
    axes.set_xlabel("randgrid's rate over the peer's")
    axes.legend(loc="lower right")
    chart.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="configured with -DRANDGRID_BENCH=ON")
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--folder", type=Path, default=Path(), help="on the disk to be measured")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--chart", type=Path, help="a PNG or SVG to draw; needs matplotlib")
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
    if arguments.chart:
        draw_chart(rows, arguments.chart)


if __name__ == "__main__":
    main()
