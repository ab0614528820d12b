"""One step of exported C."""

import subprocess
import tempfile
from pathlib import Path

from baseline import show

import slipangle as sa


def main():
    car = sa.load_vehicle("sedan").replace(tire=sa.load_tire("example"))
    with tempfile.TemporaryDirectory() as folder:
        sa.export_c(car, folder, model="14dof", controllers=[sa.ABS()])
        timer = Path(__file__).resolve().with_name("exported_step.c")
        subprocess.run(["gcc", "-O2", "-I.", "car.c", timer, "-lm", "-o", "timer"], cwd=folder, check=True)
        median, worst, slowest = map(float, subprocess.check_output([Path(folder, "timer")]).split())
    what = 'One exported step of "14dof" with MF 6.1 and ABS, 99.9th percentile'
    show(what, f"{worst:.0f} µs (median {median:.0f} µs)", "50 µs")
    show("The slowest step, without the system's interruptions", f"{slowest:.0f} µs")


if __name__ == "__main__":
    main()
