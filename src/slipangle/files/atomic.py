"""Writing a file whole or not at all."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from slipangle.core.errors import InputError


def require_writable(path: str | os.PathLike[str]) -> Path:
    """The file that `path` leads to, if one could be written there."""
    target = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 - Path's own fails on ~lock.csv
    if os.path.exists(target) and not target.is_file():  # noqa: PTH110 - Path's own fails on too long a name
        raise InputError(f"Cannot write {path}: it is not a plain file.")
    if not os.path.isdir(target.parent):  # noqa: PTH112
        raise InputError(f"Cannot write {path}: its folder does not exist.")
    return target


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary path with the same suffix, which takes the place of `path` if the block succeeds."""
    target = require_writable(path)
    temporary = target.parent / f".{secrets.token_hex(8)}{target.suffix}"
    try:
        yield temporary
        temporary.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
