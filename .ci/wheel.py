"""Build the wheel, install it with no extras outside the checkout, and run the main job with no compiler in reach.

With an argument, such as git+file:///path/to/a/clone, that is installed in place of the wheel.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UV = [sys.executable, "-m", "uv", "--quiet"]
JOBS = (
    "run step-steer --vehicle heavy-sedan --speed 80km/h --road-wheel 0.01rad --out run.csv --plot run.png --json",
    "tire example",
    "export sedan --out c",
    "report heavy-sedan --model 2dof",
)
"""Together they need every kind of file that the package carries besides its code."""

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([*UV, "build", "--out-dir", folder, ROOT], check=True)
    subprocess.run([*UV, "venv", "--python", sys.executable, folder / "env"], check=True)
    package = sys.argv[1:] or folder.glob("*.whl")
    subprocess.run([*UV, "pip", "install", "--python", folder / "env", *package], check=True, cwd=folder)
    bare = os.environ | {"PATH": str(programs), "SLIPANGLE_CACHE": str(folder / "cache")}
    printed = [
        subprocess.run([programs / "slipangle", *job.split()], check=True, cwd=folder, env=bare, stdout=subprocess.PIPE)
        for job in JOBS
    ]
    steady = json.loads(printed[0].stdout)["metrics"]["yaw_rate_steady"]
    assert math.isclose(steady, 0.0339, rel_tol=0.005), f"the yaw rate is {steady}, and theory says 0.0339 rad/s"
    assert all((folder / file).stat().st_size for file in ("run.csv", "run.png", "c/car.c", "report.html"))
    print("The installed package runs.")
