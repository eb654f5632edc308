#!/usr/bin/env python3
"""Draws the plots of docs/performance.md from that page's tables. It needs matplotlib."""
import pathlib
import re

from matplotlib import pyplot, ticker

DOCS = pathlib.Path(__file__).resolve().parent.parent / "docs"
COLOURS = {"Coil": "#d1495b", "Node": "#3c873a", "Deno": "#8d99ae", "Bun": "#edae49"}


def table(heading: str) -> tuple[list[str], list[list[str]]]:
    """The column names and rows of the first table under a heading."""
    section = (DOCS / "performance.md").read_text().split(f"## {heading}\n")[1]
    lines = re.search(r"(^\|.*\n)+", section, re.M)[0].splitlines()
    names, _, *rows = ([cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines)
    return names, rows


def loop_times() -> None:
    names, rows = table("The loop")
    figure, axes = pyplot.subplots(figsize=(8, 3.4), layout="constrained")
    for slot, runtime in enumerate(("Coil", "Deno", "Bun")):
        ratios = [float(row[names.index(runtime)]) / float(row[names.index("Node")]) for row in rows]
        places = [index + (slot - 1) * 0.27 for index in range(len(rows))]
        axes.bar(places, [ratio - 1 for ratio in ratios], 0.27, bottom=1, color=COLOURS[runtime], label=runtime)
    axes.axhline(1, color=COLOURS["Node"], label="Node")
    axes.set_yscale("log", base=2)
    axes.yaxis.set_major_formatter(ticker.FormatStrFormatter("%.2g"))
    axes.set_xticks(range(len(rows)), [row[0] for row in rows], fontsize=8)
    axes.set_ylabel("time over Node's (lower is faster)")
    axes.legend(ncols=4, frameon=False)
    figure.savefig(DOCS / "loop-times.png", dpi=110)


def staircase() -> None:
    names, rows = table("The pool's staircase")
    figure, axes = pyplot.subplots(figsize=(8, 3.2), layout="constrained")
    for label, *times in rows:
        style = {"color": COLOURS[label.split(",")[0]], "linestyle": "-" if label.endswith("2") else "--"}
        axes.step(names[1:], list(map(float, times)), where="mid", label=label, **style)
    axes.set(xlabel="simultaneous requests", ylabel="ms until the last answer", ylim=0)
    axes.legend(frameon=False)
    figure.savefig(DOCS / "pool-staircase.png", dpi=110)


if __name__ == "__main__":
    loop_times()
    staircase()
