"""Makes models.png: all handling models on the same steps, from mild to the limit."""

from pathlib import Path

import matplotlib.pyplot as plt

import slipangle as sa

car = sa.load_vehicle("sedan")
figure, axes = plt.subplots(2, 3, figsize=(12, 5.6), layout="constrained", sharex=True)
for column, angle in zip(axes.T, (15, 50, 120), strict=True):
    step = sa.StepSteer(speed="80 km/h", hand_wheel=f"{angle} deg", start=0.2, duration=2.5)
    runs = [sa.simulate(car, step, model=model) for model in ("2dof", "3dof", "7dof", "8dof", "14dof")]
    sa.plot(runs, ["yaw_rate", "ay"], ax=column)
    column[0].set(title=f"{angle}° of hand wheel", xlabel="")
for panel in axes.flat[1:]:
    if legend := panel.get_legend():
        legend.remove()
figure.savefig(Path(__file__).with_suffix(".png"), dpi=80)
