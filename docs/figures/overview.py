"""Makes overview.png, the README's picture."""

from pathlib import Path

import matplotlib.pyplot as plt

import slipangle as sa

figure, axes = plt.subplots(1, 3, figsize=(12, 3.3), layout="constrained")
sedan, coupe = sa.load_vehicle("sedan"), sa.load_vehicle("coupe")

step = sa.StepSteer(speed="80 km/h", hand_wheel="60 deg", start=0.2, duration=2)
sa.plot([sa.simulate(sedan, step, model=model) for model in ("2dof", "7dof", "14dof")], "yaw_rate", ax=axes[0])

swerve, chains = sa.SineWithDwell(hand_wheel="120 deg", start=0.3), {"No control": [], "ESC": [sa.ESC()]}
sa.plot({x: sa.simulate(coupe, swerve, model="14dof", controllers=chains[x]) for x in chains}, "sideslip", ax=axes[1])

sa.simulate(sedan, sa.DoubleLaneChange(), model="14dof").plot("fz", ax=axes[2])
axes[2].set_ylim(0, 10_500)
for panel, title in zip(axes, ("One car, every model", "Sine with dwell", "ISO 3888-2 with a driver"), strict=True):
    panel.set_title(title)
figure.savefig(Path(__file__).with_suffix(".png"), dpi=85)
