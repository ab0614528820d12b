"""Real worker processes on loopback, and sweeps that are killed half way."""

import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest
import xarray as xr
from distributed import Client, LocalCluster

import slipangle as sa

SWEEP = """sa.sweep(
    sa.load_vehicle("heavy-sedan"),
    sa.StepSteer(speed=20, road_wheel=0.03, duration=30),
    grid={"mass": np.linspace(1400, 2000, 1600)},
    chunk_size=32,
    **options,
)"""


def sweep(**options):
    return eval(SWEEP, {"sa": sa, "np": np, "options": options})


@pytest.fixture(scope="module")
def expected():
    return sweep()


def chunks_once_there_are_some(folder):
    deadline = time.monotonic() + 120
    while len(list(folder.glob("chunk*"))) < 3:
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return {file: file.stat().st_ino for file in folder.glob("chunk*")}


def test_a_cluster_that_loses_a_worker_gives_the_same_result(expected, tmp_path):
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        victim, finished = psutil.Process(cluster.workers[0].pid), {}

        def kill():
            finished.update(chunks_once_there_are_some(tmp_path))
            victim.kill()

        killer = threading.Thread(target=kill)
        killer.start()
        result = sweep(client=client, folder=tmp_path)
        killer.join()
    xr.testing.assert_equal(result, expected)
    assert 3 <= len(finished) < 50
    assert {file: file.stat().st_ino for file in finished} == finished


def test_a_killed_sweep_resumes_without_redoing_a_chunk_and_another_is_refused(expected, tmp_path):
    program = f"import sys, numpy as np, slipangle as sa; options = dict(folder=sys.argv[1], threads=1); {SWEEP}"
    with subprocess.Popen([sys.executable, "-W", "ignore", "-c", program, tmp_path]) as process:
        finished = chunks_once_there_are_some(tmp_path)
        process.kill()
    assert len(list(tmp_path.glob("chunk*"))) < 50
    xr.testing.assert_equal(sweep(folder=tmp_path), expected)
    assert {file: file.stat().st_ino for file in finished} == finished
    with pytest.raises(sa.InputError, match="different sweep"):
        sweep(folder=tmp_path, solver="rk4")
