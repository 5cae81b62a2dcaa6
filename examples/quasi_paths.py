"""Draws what quasi_paths.c prints:  ./quasi_paths | python quasi_paths.py chart.png"""

import csv
import sys
from itertools import groupby

from matplotlib.figure import Figure


def main() -> None:
    chart = Figure(figsize=(6, 3.6), layout="constrained")
    axes = chart.subplots()
    for method, rows in groupby(csv.DictReader(sys.stdin), lambda row: row["method"]):
        points = [(int(row["paths"]), float(row["error_of_one_replicate"])) for row in rows]
        axes.loglog(*zip(*points, strict=True), "o-", label=method)
    axes.set_xscale("log", base=2)
    axes.set(xlabel="paths", ylabel="error of the price", title="An Asian call with 64 dates")
    axes.grid(alpha=0.3)
    axes.legend()
    chart.savefig(sys.argv[1])


if __name__ == "__main__":
    main()
