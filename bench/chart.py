"""Draw the rates of the default normals beside the peers', from rows that run.py saved."""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from measure import Rates, Row

NORMALS = re.compile(r"(philox|mrg32k3a|sobol) normal (float\d\d)(?: \((\w+)\))?")
PLACES = {None: "One GPU", "avx512": "One core, AVX-512", "avx2": "One core, AVX2"}


def draw_chart(rows: Iterable[Row], path: Path) -> None:
    from matplotlib.figure import Figure

    panels: dict[tuple[str, str], dict[str, Row]] = defaultdict(dict)
    for row in rows:
        found = NORMALS.fullmatch(row.name)
        if found and re.match(r"MKL (philox|mrg)|cuRAND", row.peer):
            generator, kind, isa = found.groups()
            panels[PLACES[isa], kind][generator] = row
    if not panels:
        raise SystemExit("the chart needs the suite cpu or gpu")
    places = [place for place in PLACES.values() if (place, "float32") in panels]
    chart = Figure(figsize=(9, 2.2 * len(places)), layout="constrained")
    for place, pair in zip(places, chart.subplots(len(places), 2, squeeze=False), strict=True):
        for kind, axes in zip(("float32", "float64"), pair, strict=True):
            shown = panels[place, kind]
            first = next(iter(shown.values()))
            peer = "MKL" if first.peer.startswith("MKL") else "cuRAND"
            for shift, label, colour, rates in [
                (-0.2, "randgrid", "#2a6fb0", [row.ours.median for row in shown.values()]),
                (0.2, peer, "#b5b5b5", [row.theirs.median for row in shown.values() if row.theirs]),
            ]:
                heights = [k + shift for k in range(len(shown))]
                bars = axes.barh(heights, rates, 0.4, color=colour, label=label)
                axes.bar_label(bars, fmt="%.0f", padding=2, fontsize=8)
            axes.set_yticks(range(len(shown)), list(shown))
            axes.invert_yaxis()
            axes.margins(x=0.65)
            axes.set_xticks([])
            axes.spines[["top", "right", "bottom"]].set_visible(False)
            axes.set_title(f"{place}: {kind}, {first.unit}", fontsize=10, loc="left")
            axes.legend(loc="lower right", frameon=False, fontsize=8)
    chart.savefig(path, dpi=100)


def saved_rows(path: Path) -> Iterable[Row]:
    for line in path.read_text().splitlines():
        fields = json.loads(line)
        yield Row(
            **fields | {key: Rates(**fields[key]) for key in ("ours", "theirs") if fields[key]}
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart", type=Path, help="a PNG or SVG to draw")
    parser.add_argument("saved", type=Path, nargs="+", help="from one or more machines")
    arguments = parser.parse_args()
    draw_chart([row for path in arguments.saved for row in saved_rows(path)], arguments.chart)
