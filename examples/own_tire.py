"""A tire law of your own, with a state: it warms as it slides, and grips best when warm."""

from typing import Annotated

import matplotlib.pyplot as plt

import slipangle as sa
from slipangle import math
from slipangle.units import deg, g


class WarmingTire(sa.Tire):
    stiffness: Annotated[float, sa.Unit("N/rad")] = 70e3
    friction: float = 1.0
    start_temperature: Annotated[float, sa.Unit("K")] = 293.0

    def initial_state(self):
        return {"temperature": self.start_temperature}

    def steady_forces(self, contact):
        grip = 1 - 0.3 * math.tanh((contact.state["temperature"] - 353) / 60) ** 2
        limit = grip * self.friction * contact.friction_scale * contact.fz
        slip = math.hypot(contact.slip_ratio, contact.lateral_slip)
        force = limit * math.tanh(self.stiffness * slip / limit)
        return sa.TireForces(fx=force * contact.slip_ratio / slip, fy=-force * contact.lateral_slip / slip)

    def state_rates(self, contact, forces):
        heat = math.hypot(forces.fx, forces.fy) * contact.sliding_speed
        return {"temperature": heat / 2500 - (contact.state["temperature"] - 293) / 15}


step = sa.StepSteer(speed="80 km/h", road_wheel=7 * deg, duration=40)
figure, (upper, lower) = plt.subplots(2, sharex=True)
for start, dashes in (("20 degC", "-"), ("80 degC", "--")):
    car = sa.load_vehicle("compact-hatchback").replace(tire=WarmingTire(start_temperature=start))
    run = sa.simulate(car, step)
    upper.plot(run.time, run["ay"] / g, dashes, label=f"From {start}")
    lower.plot(run.time, run["tire_temperature_fr"] - 273.15, dashes)
upper.set(ylabel="Lateral acceleration [g]")
lower.set(xlabel="Time [s]", ylabel="Outer front tire [°C]")
upper.legend()
figure.savefig("own_tire.png")
