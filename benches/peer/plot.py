"""Plots frame time against crowd size, for crowdsense, the peer and the scalar reference."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from race import common_parser, positive, race_from

SIZES = [1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000]


def draw(lines: dict[str, dict[int, float]], title: str, out: Path) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for (label, times), marker in zip(lines.items(), "os^", strict=True):
        if times:
            axes.loglog(list(times), list(times.values()), marker=marker, label=label)
    axes.set(xlabel="Agents", ylabel="Frame time (ms)", title=title)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.grid(alpha=0.3)
    axes.legend()
    # Text stays text, and the same times give the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "crowdsense"}):
        figure.savefig(out, metadata={"Date": None})


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("out", type=Path, help="the SVG file to write")
    parser.add_argument("--dataset", default="plaza", help="a name without a size; default: plaza")
    parser.add_argument("--sizes", type=positive, nargs="+", default=SIZES, help="default: 1000 to 1000000")
    parser.add_argument("--reference-up-to", type=int, default=10_000, metavar="AGENTS", help="default: 10000")
    args = parser.parse_args()
    if not args.out.parent.is_dir():
        parser.error(f"there is no folder {args.out.parent}")

    race = race_from(args)
    ours, theirs, scalar = dict[int, float](), dict[int, float](), dict[int, float]()
    for agents in sorted(args.sizes):
        with race.written(f"{args.dataset}-{agents}") as files:
            ours[agents], theirs[agents] = (side.frame_ms for side in race.in_turns(files))
            if agents <= args.reference_up_to:
                scalar[agents] = race.ours(files, "--reference").frame_ms
        print(f"{agents} agents: {ours[agents]:.2f} ms, and the peer {theirs[agents]:.2f} ms", flush=True)
    lines = {"crowdsense": ours, "Grid + Embree": theirs, "Scalar loop, one thread": scalar}
    draw(lines, f"{args.dataset}, {args.threads} threads", args.out)


if __name__ == "__main__":
    main()
