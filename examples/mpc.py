"""Four drivers take the 14-DOF sedan through a lane change at about 0.6 g."""

import slipangle as sa

car = sa.load_vehicle("sedan")
path = sa.Path.lane_change(offset=3.5, length=45, left=0.3, right=0.3)
drivers = {
    "PID": sa.PIDDriver(),
    "Preview": sa.PreviewDriver(),
    "LQR": sa.LQRDriver(),
    "MPC": sa.MPCDriver(horizon=1.0),
}

runs = {
    name: sa.simulate(car, sa.FollowPath(path=path, speed="96 km/h", driver=driver), model="14dof")
    for name, driver in drivers.items()
}
for name, run in runs.items():
    print(f"{name}: at most {abs(run.metrics['path_error_peak']):.2f} m from the path")
sa.plot(runs, ["path_error", "hand_wheel", "ay"], path="mpc.png")
