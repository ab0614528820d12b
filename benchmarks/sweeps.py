"""Sweeps of 10 s step steers: the whole call, metrics included, for each car and core."""

import resource
import subprocess
import sys
import time
from functools import partial

import numpy as np
from baseline import CAR, STEP, baseline, best_time, show, time_ratio

import slipangle as sa


def sweep(car, count, **options):
    rng = np.random.default_rng(0)
    cases = {"mass": rng.uniform(0.9, 1.2, count) * car.mass, "maneuver.speed": rng.uniform(15, 35, count)}
    result = sa.sweep(car, STEP, cases=cases, **({"threads": 1} | options))
    assert (result.status == "ok").all()
    return result


def per_car(what, car, count, target, **options):
    seconds = best_time(lambda: sweep(car, count, **options), repeats=3) / count
    ratio = seconds / baseline()
    figure = f"P/{1 / ratio:.1f}" if ratio < 0.5 else f"{ratio:.2f} P"
    if options.get("time_step") == "auto":
        what += f", which is {sweep(car, count, **options).time_step * 1e3:g} ms"
    show(what, f"{figure} ({seconds * 1e6:.0f} µs)", target)


def in_own_process(count):
    """CPU time for each run in seconds, and the process's peak memory in MB."""
    output = subprocess.run([sys.executable, __file__, str(count)], check=True, capture_output=True, text=True)
    return map(float, output.stdout.split())


def main():
    per_car("Sweep, 7dof, float64", CAR, 2048, "P/4.5")
    per_car("Sweep, 7dof, float32", CAR, 2048, "P/10", precision="float32")
    per_car("Sweep, 7dof, float64, automatic step", CAR, 8192, "", time_step="auto")
    per_car("Sweep, 7dof, float32, automatic step", CAR, 8192, "", time_step="auto", precision="float32")
    full = CAR.replace(tire=sa.load_tire("example"))
    per_car("Sweep, 14dof with MF 6.1, float64", full, 256, "2 P", model="14dof")
    per_car("Sweep, 14dof with MF 6.1, float32", full, 256, "1 P", model="14dof", precision="float32")

    one, two = (partial(sweep, CAR, 4096, threads=n) for n in (1, 2))
    show("Sweep, two threads against one", f"{time_ratio(one, two, 7, time.perf_counter):.2f} times as fast", "1.7")

    (few, _), (many, memory) = in_own_process(10_000), in_own_process(100_000)
    show("Sweep, time for each of 100,000 runs against 10,000", f"{many / few:.2f}", "no growth")
    show("Sweep, peak memory of 100,000 runs", f"{memory:.0f} MB", "500 MB")


if __name__ == "__main__" and len(sys.argv) == 1:
    main()
elif __name__ == "__main__":
    sweep(CAR, 16)
    start = time.process_time()
    sweep(CAR, int(sys.argv[1]), threads=None)
    print((time.process_time() - start) / int(sys.argv[1]), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3)
