"""What a stiffer front anti-roll bar does to the 14-DOF sedan, in three standard tests."""

import slipangle as sa
from slipangle.units import deg, g, kmh

sedan = sa.load_vehicle("sedan")
cars = {
    f"Front bar {bar / 1000:g} kN·m/rad": sedan.replace({"front.suspension.anti_roll_bar": bar}) for bar in (5e3, 60e3)
}

circles = {name: sa.simulate(car, sa.ConstantRadius(), model="14dof") for name, car in cars.items()}
for name, car in cars.items():
    metrics = circles[name].metrics
    print(name)
    print(f"  understeer {metrics['understeer_gradient'] * g / deg:.2f} deg/g")
    print(f"  roll {metrics['roll_gradient'] * g / deg:.2f} deg/g, limit {metrics['limit_ay'] / g:.2f} g")
    print(f"  lane change up to {sa.highest_entry_speed(car, model='14dof').metrics['entry_speed'] / kmh:.0f} km/h")
    print(f"  sine with dwell: {sa.sine_with_dwell_series(car, model='14dof').verdict.english}")
sa.plot(circles, path="handling_tests.png")
