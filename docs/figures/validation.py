"""Prints the figures of validation.md and makes validation.png, from the folder of data that is named."""

import sys
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import slipangle as sa

warnings.simplefilter("ignore", sa.SlipangleWarning)
data = Path(sys.argv[1])
STIFFNESSES = ["front.tire.cornering_stiffness", "rear.tire.cornering_stiffness"]
FRICTIONS = ["front.tire.friction", "rear.tire.friction"]


def scored(title, comparison):
    errors = ", ".join(f"{name} {comparison.metrics[f'{name}_rms_error']:.1%}" for name in comparison.signals)
    print(f"{title}: {errors}; sideslip {np.degrees(comparison.metrics['sideslip_rms_difference']):.2f}°")
    return title, comparison


def on_the_other_half(title, car, log, paths, model, *, backward=False):
    """Open loop from the start of the log to its end, against the signals as they were measured."""
    half = log.time[-1] / 2
    fitted = sa.fit(car, log.between(half) if backward else log.between(0, half), paths, model=model).vehicle
    return scored(
        title,
        sa.compare(fitted, log.between(0, half), model=model)
        if backward
        else sa.compare(fitted, log, model=model).since(half),
    )


run = data / "carsim" / "cclass_dlc120"
carsim = scored("CarSim", sa.compare(sa.load_vehicle(run / "LastRun_echo.par"), run / "LastRun.vs", model="14dof"))

car = sa.Vehicle(
    mass=982,
    cg_to_front=1.33,
    cg_to_rear=1.07,
    track=1.35,
    yaw_inertia=1605,
    front={"wheel_radius": 0.298},
    rear={"wheel_radius": 0.32},
    driveline={"layout": "rear"},
    tire=sa.Dugoff(cornering_stiffness=40e3, slip_stiffness=80e3, friction=1.3),
)
log, paths = (
    sa.read_log(data / "logs" / "ferrari_250lm.csv"),
    [*STIFFNESSES, *FRICTIONS, "yaw_inertia", "steering.offset"],
)
ferrari = on_the_other_half("Ferrari 250 LM", car, log, paths, "7dof")
on_the_other_half("Ferrari, laps swapped", car, log, paths, "7dof", backward=True)

car = sa.Vehicle(
    mass=2010.5,
    cg_to_front=1.291,
    cg_to_rear=1.65,
    cg_height=0.57,
    track=1.617,
    wheel_radius=0.35,
    yaw_inertia=3089,
    steering={"ratio": 16.3},
    tire=sa.Linear(cornering_stiffness=70e3, slip_stiffness=100e3),
)
channels = {"yaw_rate": "-YawRate", "ay": "ALat1", "sideslip": "Slip_COG", "roll": None}
log = sa.read_log(data / "logs" / "volvo_s90_sweep.vbo", channels)
volvo = on_the_other_half("Volvo S90", car, log, STIFFNESSES, "2dof")
limited = car.replace({"tire.law": "dugoff", "tire.friction": 1.0})
on_the_other_half("Volvo S90, 7-DOF", limited, log, [*STIFFNESSES, "tire.friction"], "7dof")

figure, axes = plt.subplots(3, 2, figsize=(12, 8), layout="constrained")
for row, (title, comparison), second in zip(
    axes, (carsim, ferrari, volvo), ("roll", "sideslip", "sideslip"), strict=True
):
    for panel, name in zip(row, ("yaw_rate", second), strict=True):
        measured, simulated = np.degrees(comparison.pair(name))
        time = np.where(np.isnan(measured), np.nan, comparison.log.time)
        panel.plot(time, measured, color="0.6", linewidth=2.5, label="Measured" if title != "CarSim" else title)
        panel.plot(time, simulated, color="#0b3c7a", linewidth=1, label="slipangle")
        unit = "deg/s" if name == "yaw_rate" else "deg"
        panel.set(title=title, xlabel="Time [s]", ylabel=f"{name.replace('_', ' ').capitalize()} [{unit}]")
    row[0].legend(fontsize=8)
figure.savefig(Path(__file__).with_suffix(".png"), dpi=80)
