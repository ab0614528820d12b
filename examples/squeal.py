"""Quick steering with light braking: which tire gives up first, and what that depends on."""

import slipangle as sa

car = sa.load_vehicle("compact-hatchback").replace({"steering.ratio": 17, "brakes.front_share": 0.7})

run = sa.simulate(car, sa.Squeal())
print(run)
run.plot(path="squeal.png")
print(sa.squeal_threshold(car).verdict.english)

paths = ["cg_height", "cg_to_front", "yaw_inertia", "steering.ratio", "brakes.front_share", "tire.cornering_stiffness"]
found = sa.sensitivity(car, sa.Squeal(), paths, metrics=["utilization_peak", "yaw_rate_peak"])
print(found)
found.plot(path="squeal_sensitivity.png")
