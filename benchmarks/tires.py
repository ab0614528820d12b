"""What each tire law costs: in a run, in its first compilation, and on arrays."""

import functools
import time

import numpy as np
from baseline import CAR, STEP, best_time, empty_cache, show, show_ratio

import slipangle as sa


def main():
    dugoff = CAR.front.tire
    magic_formula = dugoff.replace(law="magic_formula", nominal_load=4000)
    tires = {
        "Dugoff": (dugoff, ""),
        "brush": (dugoff.replace(law="brush"), ""),
        "simple Magic Formula": (magic_formula, "2.5 P"),
        "table": (sa.TableTire.from_tire(magic_formula), ""),
        "MF 6.1": (sa.load_tire("example"), "5 P"),
    }
    random = np.random.default_rng(0)
    points = random.uniform([1000, -1, -0.3, -0.05], [8000, 1, 0.3, 0.05], (1_000_000, 4)).T.copy()
    for name, (tire, target) in tires.items():
        run = functools.partial(sa.simulate, CAR.replace(tire=tire), STEP)
        with empty_cache():
            start = time.process_time()
            run()
        show(f"First 7-DOF run with an empty cache, {name}", f"{time.process_time() - start:.2f} s", "5 s")
        show_ratio(f"Warm 10 s 7-DOF run, {name}", best_time(run), target)
        seconds = best_time(functools.partial(tire.forces, *points), 3)
        show(f"A million points of forces, {name}", f"{seconds:.3f} s", "0.5 s")


if __name__ == "__main__":
    main()
