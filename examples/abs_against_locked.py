"""A full stop on a wet road: locked wheels, threshold ABS and slip control."""

import slipangle as sa

car = sa.load_vehicle("sedan")
stop = sa.Braking(speed="100 km/h", brake_torque=3000)
brakes = {"Locked": [], "Threshold ABS": [sa.ABS(mode="threshold")], "Slip control": [sa.ABS()]}

runs = {name: sa.simulate(car, stop, road=sa.Road(friction="wet"), controllers=each) for name, each in brakes.items()}
for name, run in runs.items():
    print(f"{name}: {run.metrics['stopping_distance']:.1f} m")
sa.plot(runs, ["speed", "slip_ratio_fl", "brake_torque_fl"], path="abs_against_locked.png")
