"""A tire in a file of its own: a .tir file, or a TOML file with the values of any built-in law."""

from pathlib import Path

from slipangle import tires
from slipangle.core.errors import InputError
from slipangle.files.text import PathLike, as_path
from slipangle.files.toml import read_toml, write_toml
from slipangle.formats.tir import read_tir, write_tir
from slipangle.formats.versions import require_format
from slipangle.tires import LAWS, FullMagicFormula, Tire, make_tire

FORMAT = 1
EXAMPLE = "example"
_EXAMPLE_FILE = Path(tires.__file__).with_name("example.tir")


def load_tire(source: PathLike, encoding: str | None = None) -> Tire:
    """Read a tire.

    Args:
        source: A .tir file (MF 5.2, PAC2002, MF 6.1 or 6.2), a .toml file that `save_tire` wrote, or "example"
            for a made-up 205/55 R16 passenger-car tire.
        encoding: The file's encoding, if it is not UTF-8, UTF-16, GBK or Windows-1252.
    """
    path = as_path(source)
    if source == EXAMPLE:
        return read_tir(_EXAMPLE_FILE)
    if path.suffix.lower() != ".toml":
        return read_tir(source, encoding)
    values = read_toml(path, encoding)
    require_format(path, values.pop("format", FORMAT), FORMAT)
    try:
        return make_tire(values)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def save_tire(tire: Tire, path: PathLike) -> None:
    """Write any built-in tire as .toml, or a full Magic Formula as .tir, by the ending of `path`."""
    suffix = as_path(path).suffix.lower()
    if suffix == ".tir" and type(tire) is FullMagicFormula:
        write_tir(tire, path)
    elif suffix == ".toml" and type(tire) in LAWS.values():
        write_toml(path, {"format": FORMAT, **tire.to_dict()})
    else:
        raise InputError(
            f"Cannot write {path} from a {type(tire).__name__}: a .tir file holds a full Magic Formula, and a "
            ".toml file any built-in law."
        )
