"""Ride on a class C road, with and without a skyhook: a damper between each corner of the body and the sky."""

from typing import Annotated

import matplotlib.pyplot as plt

import slipangle as sa


class Skyhook(sa.Block):
    period: float = 0.002
    damping: Annotated[float, sa.Unit("N*s/m")] = 4000.0

    def equations(self, state, signals, car):
        rises = [signals["vz"] + w.y * signals["roll_rate"] - w.x * signals["pitch_rate"] for w in car.wheels]
        return {}, {"active_force": [-self.damping * rise for rise in rises]}


car, road = sa.load_vehicle("sedan"), sa.Road(heights=sa.rough_road("C", seed=1))
print(sa.ride_modes(car))

figure, axes = plt.subplots(layout="constrained")
softer = car.replace({"suspension.damper": 1000})  # the skyhook holds the body
for name, each, controllers, dashes in (("Passive", car, [], "-"), ("Skyhook", softer, [Skyhook()], "--")):
    run = sa.simulate(each, sa.Cruise(speed="60 km/h"), model="ride", road=road, controllers=controllers)
    print(f"{name}: {sa.comfort(run).metrics['az_weighted_rms']:.2f} m/s², weighted by ISO 2631-1")
    spectrum = sa.spectrum(run, "az")
    axes.loglog(spectrum.frequency[1:100], spectrum.density[1:100], dashes, label=name)
axes.set(xlabel="Frequency [Hz]", ylabel="Vertical acceleration [(m/s²)²/Hz]")
axes.legend()
figure.savefig("ride_comfort.png")
