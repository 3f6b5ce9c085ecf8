"""What choosing a method costs where Hashlife is the right one: `python -m benchmarks.choosing [REPEATS]`."""

import statistics
import sys

from benchmarks.jumps import compete, print_row
from benchmarks.workloads import CLASSIC, FURTHER

CHOOSING, FORCED = "hashlife default auto", "hashlife default hashlife"


def main(repeats=5):
    print_row("Workload", "Default", "Forced to Hashlife", "Ratio")
    print_row("---", "--:", "--:", "--:")
    ratios = []
    for workload in CLASSIC + FURTHER:
        if workload.name != "loafer-gun":  # whose streams pass each other
            best = compete(workload, [CHOOSING, FORCED], repeats, patience=120)
            chosen, forced = best[CHOOSING].seconds, best[FORCED].seconds
            ratios.append(chosen / forced)
            print_row(workload.name, f"{chosen:.3f} s", f"{forced:.3f} s", f"{ratios[-1]:.2f}")
    print_row("Geometric mean", "", "", f"{statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
