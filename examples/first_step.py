"""A first step steer, and how far the car stays with the linear theory as the angle grows."""

import matplotlib.pyplot as plt
import numpy as np

import slipangle as sa
from slipangle.units import deg

car = sa.load_vehicle("compact-hatchback")
figure, (history, gain) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")

run = sa.simulate(car, sa.StepSteer(speed="80 km/h", road_wheel="2 deg"))
print(run)
run.plot("yaw_rate", ax=history)

angles = np.linspace(0.2, 6, 30)
for model, dashes in (("7dof", "-"), ("2dof", "--")):
    runs = [sa.simulate(car, run.maneuver.replace(road_wheel=angle * deg), model=model) for angle in angles]
    gain.plot(angles, [each.metrics["yaw_rate_steady"] / deg for each in runs], dashes, label=model)
gain.set(xlabel="Road-wheel angle [deg]", ylabel="Steady yaw rate [deg/s]")
gain.legend()
figure.savefig("first_step.png")
