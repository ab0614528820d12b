"""A lane change on snow spins the rear-drive coupe, unless ESC steps in. It does so on noisy sensors too."""

import slipangle as sa
from slipangle.units import deg

car = sa.load_vehicle("coupe")
swerve = sa.LaneChange(speed="100 km/h", hand_wheel="60 deg", coast=True, pause=0)
chains = {
    "No control": [],
    "ESC": [sa.ESC(), sa.ABS()],
    "ESC on sensors": [sa.Sensors(), sa.KalmanFilter(), sa.ESC(), sa.ABS(), sa.BrakeActuator()],
}

runs = {
    name: sa.simulate(car, swerve, road=sa.Road(friction="snow"), controllers=each) for name, each in chains.items()
}
for name, run in runs.items():
    print(f"{name}: up to {abs(run['sideslip']).max() / deg:.1f}° of sideslip")
sa.plot(runs, ["hand_wheel", "yaw_rate", "sideslip", "brake_torque_fr"], path="esc_on_snow.png")
