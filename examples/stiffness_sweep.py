"""Softer rear tires take understeer away: the yaw rate rises and comes later."""

import matplotlib.pyplot as plt
import numpy as np

import slipangle as sa

car = sa.load_vehicle("heavy-sedan").replace(track=1.55)
step = sa.StepSteer(speed="80 km/h", road_wheel="2 deg", duration=4)
figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.2), layout="constrained")

few = sa.sweep(car, step, grid={"rear.tire.cornering_stiffness": [25e3, 30e3, 35e3, 40e3, 45e3]}, record=["yaw_rate"])
print(few[["yaw_rate_steady", "yaw_rate_overshoot", "yaw_rate_response_time"]].to_pandas())
sa.plot_sweep(few, "yaw_rate", ax=left)

grid = {"rear.tire.cornering_stiffness": np.linspace(25e3, 45e3, 40), "maneuver.speed": np.linspace(15, 35, 40)}
sa.plot_sweep(sa.sweep(car, step, grid=grid), "yaw_rate_overshoot", ax=right)
figure.savefig("stiffness_sweep.png")
