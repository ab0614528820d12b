"""Fit a car to a log. The log is made here, with noise and a late gyro, so the true values are known."""

import numpy as np
import pandas as pd

import slipangle as sa

true = sa.load_vehicle("compact-hatchback").replace({"steering.ratio": 16})
run = sa.simulate(true, sa.SweepSteer(speed="90 km/h", hand_wheel="25 deg", duration=20))
noise = np.random.default_rng(0).normal(size=(2, len(run.time)))
columns = {
    "Time [s]": run.time,
    "SWA [deg]": np.degrees(run["hand_wheel"]),
    "Speed [km/h]": 3.6 * run["vx"],
    "Gyro [deg/s]": -np.degrees(np.interp(run.time - 0.04, run.time, run["yaw_rate"])) + 0.3 * noise[0],
    "LatAcc [g]": run["ay"] / 9.81 + 0.02 * noise[1],
}
pd.DataFrame(columns).to_csv("test_drive.csv", sep=";", decimal=",", index=False)

log = sa.read_log("test_drive.csv", channels={"yaw_rate": "-Gyro"})
guess = true.replace({"tire.cornering_stiffness": 45e3, "yaw_inertia": 2500})
print(sa.compare(guess, log), end="\n\n")

fit = sa.fit(guess, log, ["front.tire.cornering_stiffness", "rear.tire.cornering_stiffness", "yaw_inertia"])
print(fit)
print("True values: 60000 and 60000 N/rad, 1536 kg·m², and 0.04 s for the gyro")
fit.save("fitted.toml")
fit.plot(path="fit_a_log.png")
