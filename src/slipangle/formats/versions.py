"""The version that each of our own files states."""

from typing import Any

from slipangle.core.errors import InputError
from slipangle.files.text import PathLike


def require_format(path: PathLike, stated: Any, known: int) -> None:
    if stated != known or isinstance(stated, bool):
        shown = repr(stated) if isinstance(stated, str) else stated
        raise InputError(f"{path} has format = {shown}, and this version of slipangle reads format = {known}.")
