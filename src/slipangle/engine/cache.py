"""Object code on disk. A damaged, missing or read-only cache costs time and nothing else."""

import contextlib
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from slipangle.files.atomic import replacing

_CHECKSUM_BYTES = 32


def folder() -> Path:
    """Where compiled code is kept: ``SLIPANGLE_CACHE``, or the user's cache folder."""
    return Path(os.environ.get("SLIPANGLE_CACHE") or platformdirs.user_cache_dir("slipangle"))


def cached(key: str, make: Callable[[], bytes]) -> bytes:
    """The bytes stored under `key`, made and stored if need be."""
    name = hashlib.sha256(key.encode()).hexdigest()
    path = folder() / f"{name}.o"

    def checksum(content: bytes) -> bytes:  # loading damaged object code would crash the process
        return hashlib.sha256(name.encode() + content).digest()

    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if stored[:_CHECKSUM_BYTES] == checksum(stored[_CHECKSUM_BYTES:]):
            return stored[_CHECKSUM_BYTES:]
    content = make()
    with contextlib.suppress(OSError, ValueError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_bytes(checksum(content) + content)
    return content
