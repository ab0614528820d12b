"""One warm 10 s run on each model, and the first compilation of the largest."""

import subprocess
import sys

from baseline import CAR, STEP, best_time, empty_cache, show, show_ratio

import slipangle as sa

FIRST_RUN = """
import time, warnings, slipangle as sa
warnings.simplefilter("ignore")
car = sa.load_vehicle("sedan").replace(tire=sa.load_tire("example"))
step, simulate = sa.StepSteer(speed=20, road_wheel=0.02, duration=2), sa.simulate
start = time.process_time()
simulate(car, step, model="14dof")["ay"]
print(time.process_time() - start)
"""


def first_compilation():
    with empty_cache():
        return float(subprocess.check_output([sys.executable, "-c", FIRST_RUN]))


def main():
    rough = sa.Road(heights="C")
    for what, car, maneuver, options, target in [
        ('"8dof", Dugoff', CAR, STEP, {"model": "8dof"}, "1.2 P"),
        ('"14dof", Dugoff', CAR, STEP, {"model": "14dof"}, "2 P"),
        ('"14dof", Magic Formula 6.1', CAR.replace(tire=sa.load_tire("example")), STEP, {"model": "14dof"}, "6 P"),
        ('"14dof", the sedan with its steering system', sa.load_vehicle("sedan"), STEP, {"model": "14dof"}, ""),
        ('"ride", class C road', CAR, sa.Replay({"time": [0, 10]}, speed=20), {"model": "ride", "road": rough}, ""),
    ]:
        show_ratio(what, best_time(lambda: sa.simulate(car, maneuver, **options)), target)  # noqa: B023
    show('First "14dof" run with Magic Formula 6.1, empty cache', f"{first_compilation():.1f} s", "8 s")


if __name__ == "__main__":
    main()
