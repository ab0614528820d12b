"""A folder that keeps finished chunks, so that a sweep can be stopped and resumed."""

import hashlib
import importlib.metadata
import json
import zipfile
from typing import Any

import numpy as np

from slipangle.core import tree
from slipangle.core.column import Column
from slipangle.core.errors import InputError
from slipangle.engine.tape import record
from slipangle.files.atomic import replacing
from slipangle.files.text import PathLike, as_path, write_text
from slipangle.simulation.scenario import Scenario
from slipangle.simulation.sweeps.job import Job
from slipangle.simulation.sweeps.outcome import Outcome
from slipangle.simulation.sweeps.plan import Plan

_MANIFEST = "sweep.json"


class Folder:
    """It belongs to one sweep, and keeps the `chunk_size` with which that began."""

    def __init__(self, path: PathLike, identity: dict[str, str], chunk_size: int) -> None:
        self._path = as_path(path)
        manifest = self._path / _MANIFEST
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            if not manifest.exists():
                write_text(manifest, json.dumps({"chunk_size": chunk_size, "identity": identity}, indent=2))
            stored = json.loads(manifest.read_bytes())
            self.chunk_size = max(1, int(stored["chunk_size"]))
            differing = [part for part, digest in identity.items() if stored["identity"][part] != digest]
        except OSError as error:
            raise InputError(f"Cannot use the folder {path}: {error.strerror or error}.") from error
        except (ValueError, LookupError, TypeError):
            raise InputError(f"{manifest} is not from a sweep, or is damaged. Choose another folder.") from None
        if differing:
            raise InputError(
                f"{path} holds a different sweep, with other {' and '.join(differing)}. "
                "Choose another folder, or delete this one."
            )
        self._stem = _digest(identity, self.chunk_size)[:8]

    def load(self, first: int) -> Outcome | None:
        """The chunk that begins with this variant, unless it is missing or damaged."""
        try:
            with self._file(first).open("rb") as file, np.load(file) as arrays:
                notes = json.loads(str(arrays["notes"]))
                return Outcome(
                    arrays["status"],
                    {int(variant): reason for variant, reason in notes["reasons"].items()},
                    dict(zip(notes["units"], arrays["metrics"], strict=True)),
                    notes["units"],
                    {name: arrays[f"history{place}"] for place, name in enumerate(notes["histories"])},
                )
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None

    def store(self, first: int, outcome: Outcome) -> None:
        notes = json.dumps({"reasons": outcome.reasons, "units": outcome.units, "histories": list(outcome.histories)})
        arrays: dict[str, Any] = {f"history{place}": x for place, x in enumerate(outcome.histories.values())}
        with replacing(self._file(first)) as temporary:
            np.savez(temporary, status=outcome.status, notes=notes, metrics=list(outcome.metrics.values()), **arrays)

    def _file(self, first: int) -> Any:
        return self._path / f"chunk-{self._stem}-{first:010d}.npz"


def identity(job: Job, plan: Plan, example: Scenario) -> dict[str, str]:
    """Digests of all that decides a sweep's results. `example` is one of its variants."""
    system = example.compiled().system
    equations = record(system.function([system.rates, system.update, system.status], system.symbols.due))
    functions = [vars(block).get("function") for block in example.blocks.values()]
    timing = example.timing(job.sample_period)
    return {
        "versions of slipangle": importlib.metadata.version("slipangle"),
        "swept values": _digest(*((path, *axis) for path, axis in plan.axes.items())),
        "fixed values": _digest(example.records, example.inputs()),
        "equations": _digest(repr(equations), [_code(function) for function in functions if function]),
        "settings": _digest(job.solver, job.precision, job.base.time_step, timing, job.shapes),
    }


def _code(function: Any) -> Any:
    """What a Python controller does, as far as that can be seen from outside."""
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    held = [cell.cell_contents for cell in getattr(function, "__closure__", None) or ()]
    held += [*(getattr(function, "__defaults__", None) or ()), *getattr(function, "__dict__", {}).values()]
    numbers = [x for x in (*held, *(code.co_consts if code else ())) if isinstance(x, int | float | str)]
    return [code.co_code.hex() if code else type(function).__name__, numbers]


def _digest(*parts: Any) -> str:
    digest = hashlib.sha256()
    for path, node in tree.walk(parts):
        if isinstance(node, np.ndarray | Column):
            digest.update(f"{path}:".encode() + np.asarray(node, float).tobytes())
        else:
            plain = isinstance(node, str | float | int | None)
            digest.update(f"{path}={node if plain else type(node).__name__};".encode())
    return digest.hexdigest()
