"""Export the sedan with ABS as C and as an FMU, and run the FMU beside slipangle. It needs the fmu extra."""

import fmpy
import matplotlib.pyplot as plt
import numpy as np

import slipangle as sa

car, options = sa.load_vehicle("sedan"), {"model": "14dof", "controllers": [sa.ABS()]}
print(*sa.export_c(car, "sedan_c", name="sedan", **options))
sa.export_fmu(car, "sedan.fmu", platforms=["here"], **options)

held = {"road_wheel": 0.04, "total_brake_torque": 9000.0}
result = fmpy.simulate_fmu("sedan.fmu", stop_time=3, start_values={"initial_speed": 25.0, **held}, output_interval=0.01)
run = sa.simulate(car, sa.Replay({"time": [0, 3], **held}, speed=25), **options)
print(f"Largest difference in vx: {np.abs(result['vx'] - run['vx']).max():.1e} m/s")

figure, axes = plt.subplots(layout="constrained")
axes.plot(run.time, np.degrees(run["yaw_rate"]), label="slipangle")
axes.plot(result["time"][::10], np.degrees(result["yaw_rate"][::10]), "o", label="FMU")
axes.set(xlabel="Time [s]", ylabel="Yaw rate [deg/s]")
axes.legend()
figure.savefig("export.png")
