"""One rear-steering controller three ways: as a Python function, as a compiled block, and in your own loop."""

from typing import ClassVar

import slipangle as sa

car = sa.load_vehicle("sedan")
step = sa.StepSteer(speed="130 km/h", road_wheel="1 deg", duration=3)


class YawDamper(sa.Block):
    """Steers the rear wheels with the changes of yaw rate, and leaves a steady turn alone."""

    outputs: ClassVar = {"slow": "rad/s"}
    period: float = 0.01
    gain: float = 0.04
    washout: float = 0.2

    def initial_state(self, signals, car):
        return {"slow": 0.0}

    def equations(self, state, signals, car):
        change = signals["yaw_rate"] - state["slow"]
        return {"slow": state["slow"] + change * self.period / self.washout}, {"rear_road_wheel": self.gain * change}


def plain_gain(signals):
    return {"rear_road_wheel": 0.04 * signals["yaw_rate"]}  # a debugger can stop here


chains = {"No control": [], "Function": [sa.Callback(plain_gain, period=0.01)], "Block": [YawDamper()]}
sa.plot(
    {name: sa.simulate(car, step, controllers=each) for name, each in chains.items()},
    ["yaw_rate", "rear_road_wheel"],
    path="own_controller.png",
)

gains = sa.sweep(car, step, controllers=[YawDamper()], grid={"yaw_damper.gain": [0, 0.02, 0.04, 0.08]})
print(gains["yaw_rate_overshoot"].to_pandas())

simulator = sa.Simulator(car, speed="130 km/h", period=0.01)
while simulator.time < 2:
    simulator.step(road_wheel="1 deg", **plain_gain(simulator.signals))
print(simulator.signals)
