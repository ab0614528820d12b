"""The unit of time, P: one 10 s run of the hand-written C in plain7dof.c, measured here and now."""

import contextlib
import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from unittest import mock

import slipangle as sa

warnings.simplefilter("ignore", sa.EstimateWarning)

CAR = sa.Vehicle(
    mass=1412,
    yaw_inertia=1536,
    cg_to_front=1.015,
    cg_to_rear=1.895,
    cg_height=0.54,
    track=1.55,
    wheel_radius=0.31,
    wheel_inertia=0.9,
    tire=sa.Dugoff(cornering_stiffness=60000, slip_stiffness=30000, friction=0.8),
)
STEP = sa.StepSteer(speed=80 / 3.6, road_wheel=0.05, duration=10, coast=True)
"""The car and the run of plain7dof.c."""


@functools.cache
def baseline():
    """P in seconds."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "plain7dof"
        source = Path(__file__).with_name("plain7dof.c")
        subprocess.run(["gcc", "-O3", "-march=native", source, "-o", program, "-lm"], check=True)
        return float(subprocess.run([program], check=True, capture_output=True, text=True).stdout.split()[0])


def best_time(call, repeats=30, clock=time.process_time):
    """The least time of a warm call, in seconds. Like the baseline it is CPU time, unless `clock` differs."""
    call()
    times = []
    for _ in range(repeats):
        start = clock()
        call()
        times.append(clock() - start)
    return min(times)


def time_ratio(first, second, rounds, clock=time.process_time):
    """The median ratio of two calls' times. They take turns, so that a change in the machine's speed meets both."""
    return statistics.median(best_time(first, 1, clock) / best_time(second, 1, clock) for _ in range(rounds))


@contextlib.contextmanager
def empty_cache():
    """For this process and those that it starts."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, SLIPANGLE_CACHE=folder):
        yield folder


def command_time(*arguments):
    """Seconds on the wall clock for a whole command, start-up included."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "slipangle", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start


def show(what, figure, target=""):
    print(f"| {what} | {figure} | {target} |", flush=True)


def show_ratio(what, seconds, target=""):
    show(what, f"{seconds / baseline():.3g} P ({seconds * 1e3:.3g} ms)", target)
