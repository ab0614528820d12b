"""Makes tires.png: the example tire, and two simpler laws fitted to it."""

from pathlib import Path

import slipangle as sa

tire = sa.load_tire("example")
fitted = {"Simple Magic Formula": sa.fit_tire("magic_formula", tire).tire, "Dugoff": sa.fit_tire("dugoff", tire).tire}
sa.plot_tires({"MF 6.1": tire, **fitted}).savefig(Path(__file__).with_suffix(".png"), dpi=85)
