"""A tire's force curves and its friction ellipse."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from slipangle.core.column import Array
from slipangle.core.errors import InputError
from slipangle.core.record import Unit
from slipangle.core.units import deg
from slipangle.files.text import PathLike
from slipangle.plots.style import Labels, finish, line_style, new_figure, shown
from slipangle.tires import Tire

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CURVES = {"fx": "slip_ratio", "fy": "slip_angle", "mz": "slip_angle"}
_SLIPS = {"slip_ratio": np.linspace(-1, 1, 801), "slip_angle": np.linspace(-20, 20, 401) * deg}
_ELLIPSE_ANGLES = (2, 5, 12)  # deg


def plot_tires(
    tires: Tire | Sequence[Tire] | Mapping[str, Tire],
    loads: Sequence[float | str] | float | str | None = None,
    *,
    inclination: float | str = 0.0,
    path: PathLike | None = None,
    language: str = "en",
    ax: Any = None,
) -> "Figure":
    """Fx, Fy and Mz in pure slip, and Fy against Fx in combined slip.

    Args:
        tires: One tire, a list of them, or a dict of them by their names in the legend.
        loads: By default 0.5, 1 and 1.5 times the nominal load for one tire, and the first's for several.
        inclination: Of the wheel.
        path: Where to save the figure.
        language: "en" or "zh".
        ax: Four axes to draw into.
    """
    labels, named = Labels(language), _named(tires)
    if loads is None:
        nominal = next(iter(named.values())).reference_load()
        loads = [share * nominal for share in ((0.5, 1.0, 1.5) if len(named) == 1 else (1.0,))]
    fz = [Unit("N").number("load", load, above=0) for load in ([loads] if np.isscalar(loads) else loads)]  # type: ignore[union-attr]
    if not fz:
        raise InputError("loads is empty. Give at least one, or leave it out.")
    figure, axes = new_figure(2, 2, ax=ax, size=(10, 7.4))
    cases = [(name, tire, load) for name, tire in named.items() for load in fz]
    for index, (name, tire, load) in enumerate(cases):
        label = ", ".join([name] * (len(named) > 1) + [f"{load:.0f} N"] * (len(fz) > 1 or len(named) == 1))
        for axis, (force, slip) in zip(axes, _CURVES.items(), strict=False):
            values = getattr(tire.forces(load, inclination=inclination, **{slip: _SLIPS[slip]}), force)
            axis.plot(shown(slip, _SLIPS[slip]), values, label=label, **line_style(index))
            axis.set(xlabel=labels.signal(slip), ylabel=labels.signal(force))
        if load == fz[len(fz) // 2]:
            angles = -deg * np.array(_ELLIPSE_ANGLES)
            forces = tire.forces(load, _SLIPS["slip_ratio"][:, None], angles, inclination)
            axes[3].plot(forces.fx, forces.fy, **line_style(index))
    axes[0].set_xticks([-1, -0.5, 0, 0.5, 1])
    _limit_linear_tires(axes, list(named.values()), max(fz))
    if len(fz) == 1 and len(named) > 1:
        axes[0].set_title(f"{labels.signal('fz')}: {fz[0]:.0f}", fontsize="medium")
    listed = ", ".join(f"−{angle}°" for angle in _ELLIPSE_ANGLES)
    axes[3].set(xlabel=labels.signal("fx"), ylabel=labels.signal("fy"))
    axes[3].set_title(labels.text(f"Combined slip at {listed}", f"复合滑移：{listed}"), fontsize="medium")
    for text in axes[0].legend(fontsize="small", loc="upper left").get_texts():
        text.set_parse_math(False)
    return finish(figure, path)


def _named(tires: Any) -> dict[str, Tire]:
    listed = list(
        tires.values() if isinstance(tires, Mapping) else tires if isinstance(tires, list | tuple) else [tires]
    )
    if not listed or not all(isinstance(tire, Tire) for tire in listed):
        raise InputError(f"Expected a tire, or a list or dict of tires, not {repr(tires)[:60]}.")
    if isinstance(tires, Mapping):
        return dict(tires)
    names = [getattr(tire, "name", None) or type(tire).__name__ for tire in listed]
    return {f"{name} {index + 1}" if names.count(name) > 1 else name: listed[index] for index, name in enumerate(names)}


def _limit_linear_tires(axes: Array, tires: list[Tire], load: float) -> None:
    """A tire without a peak would dwarf the others."""
    if any(tire.nominal_friction() is None for tire in tires):
        most = 1.3 * load * max(tire.nominal_friction() or 1.0 for tire in tires)
        for axis in axes[:2]:
            axis.set_ylim(-most, most)
        axes[3].set(xlim=(-most, most), ylim=(0, most))


def plot_tire_fit(
    data: Mapping[str, Array], fitted: Mapping[str, Array], *, path: PathLike | None, language: str, ax: Any
) -> "Figure":
    labels = Labels(language)
    curves = {force: slip for force, slip in _CURVES.items() if force in data and slip in data}
    curves = curves or {force: "fz" for force in fitted if force in data}
    figure, axes = new_figure(1, len(curves), ax=ax, size=(4.8 * len(curves), 4.2))
    for axis, (force, slip) in zip(axes, curves.items(), strict=True):
        x = shown(slip, data[slip])
        axis.plot(x, data[force], "o", color="0.65", markersize=4, fillstyle="none", label=labels.text("Data", "数据"))
        axis.plot(x, fitted[force], ".", color=line_style(0)["color"], markersize=3, label=labels.text("Fit", "拟合"))
        axis.set(xlabel=labels.signal(slip), ylabel=labels.signal(force))
    axes[0].legend()
    return finish(figure, path)
