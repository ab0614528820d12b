"""One 7-DOF run: warm, from the command line, an hour long, and in another Python package."""

import resource
from pathlib import Path

import numpy as np
from baseline import CAR, STEP, baseline, best_time, command_time, empty_cache, show, show_ratio

import slipangle as sa


def commonroad():
    """Its single-track drift model, with spinning wheels and Magic Formula tires, solved as its own examples do."""
    from scipy.integrate import odeint
    from vehiclemodels.init_std import init_std
    from vehiclemodels.parameters_vehicle2 import parameters_vehicle2
    from vehiclemodels.vehicle_dynamics_std import vehicle_dynamics_std

    car = parameters_vehicle2()
    start = init_std([0, 0, 0, 80 / 3.6, 0, 0, 0], car)

    def rates(x, t):
        return vehicle_dynamics_std(list(x), [0.4 * (1 <= t < 1.1), 0], car)

    return lambda: odeint(rates, start, np.linspace(0, 10, 1001), hmax=0.05)


def main():
    show("P: the hand-written C", f"{baseline() * 1e3:.2f} ms")
    short = best_time(lambda: sa.simulate(CAR, STEP), 200)
    show_ratio('Warm 10 s run, "7dof", Dugoff', short, "0.75 P")
    show_ratio("The same, with its metrics", best_time(lambda: sa.simulate(CAR, STEP).metrics, 200))

    held = [STEP.replace(duration=duration, coast=False) for duration in (10, 3600)]
    brief, hour = (best_time(lambda x=x: sa.simulate(CAR, x), 3) for x in held)
    show("An hour of driving at a held speed", f"{hour / brief:.0f} times the 10 s run", "400")
    assert sa.simulate(CAR, held[1]).metrics
    show(
        "Its peak memory, with metrics", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB", "500 MB"
    )

    script = Path(__file__).parent.parent / "tests" / "samples" / "canshu.m"
    with empty_cache() as folder:
        line = ["run", "step-steer", "--vehicle", script, "--speed", "80km/h", "--road-wheel", "2deg"]
        line += ["--out", Path(folder, "run.csv"), "--plot", Path(folder, "run.png")]
        show("From a MATLAB script to a CSV and a plot, empty cache", f"{command_time(*line):.1f} s", "8 s")
        show("The same, warm", f"{command_time(*line):.1f} s", "4 s")
    show_ratio("commonroad-vehicle-models, drift model, 10 s", best_time(commonroad(), 5))


if __name__ == "__main__":
    main()
