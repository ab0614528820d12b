"""A tire as a .tir file."""

from slipangle.core.errors import InputError
from slipangle.files.text import PathLike, write_text
from slipangle.formats.tir.reading import ADAMS_NAMES
from slipangle.tires.full import FullMagicFormula
from slipangle.tires.full.keys import FOREIGN, SECTIONS

_FIT_TYPES = {"5.0": 5, "5.2": 6, "6.1": 61, "6.2": 62}


def write_tir(tire: FullMagicFormula, path: PathLike) -> None:
    """In SI units. A given friction or stiffness goes into the scale factors."""
    if tire.relaxation_length or tire.slip_relaxation_length:
        raise InputError(f"Cannot write {path}: a .tir file holds no fixed relaxation length. Save it as .toml.")
    tire = tire.with_symbols(tire.scale_factors())
    adams = tire.version in ("5.0", "PAC2002")
    renamed = {ours: theirs for theirs, ours in ADAMS_NAMES.items()} if adams else {}
    sections: dict[str, dict[str, object]] = {
        "MDI_HEADER": {"FILE_TYPE": "tir", "FILE_VERSION": 3, "FILE_FORMAT": "ASCII"},
        "UNITS": {"LENGTH": "meter", "FORCE": "newton", "ANGLE": "radians", "MASS": "kg", "TIME": "second"},
        "MODEL": {
            "PROPERTY_FILE_FORMAT": "PAC2002" if adams else "USER",
            "FITTYP": _FIT_TYPES.get(tire.version),
            "USE_MODE": 14 if tire.relaxation else 4,
            "TYRESIDE": tire.side.upper(),
            "FE_METHOD": "YES" if tire.combined_slip == "ellipse" else None,
        },
    }
    for section, keys in SECTIONS.items():
        name = "TIRE_CONDITIONS" if adams and section == "OPERATING_CONDITIONS" else section
        own = [key for key in keys if key not in FOREIGN[tire.version]]
        sections.setdefault(name, {}).update({renamed.get(key, key): getattr(tire, key) for key in own})
    lines = []
    for name, values in sections.items():
        entries = [f"{key:<24} = {value!r}" for key, value in values.items() if value is not None]
        lines += [f"[{name}]", *entries] if entries else []
    write_text(path, "\n".join(lines) + "\n")
