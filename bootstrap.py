"""Set up .venv with the pinned packages if that is still to do, and run a command in it.

python bootstrap.py slipangle --help
python bootstrap.py pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")


def set_up(requirements: Path) -> None:
    digest = hashlib.sha256(requirements.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT))
    stamp = HOME / f"installed-{digest.hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing {requirements.name} into {HOME}", file=sys.stderr)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    python = PROGRAMS / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv"], check=True)
    install = [python, "-m", "uv", "pip", "install", "--quiet", "--compile-bytecode"]
    subprocess.run([*install, "--require-hashes", "--requirements", requirements], check=True)
    subprocess.run([*install, "--no-deps", "--editable", ROOT], check=True)
    subprocess.run([python, "-m", "compileall", "-q", ROOT / "src"], check=True)
    stamp.touch()


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may be the one that runs this
        sys.exit("slipangle needs Python 3.11 or newer.")
    program, *arguments = sys.argv[1:] or ["slipangle", "--help"]
    set_up(ROOT / ("requirements.txt" if program == "slipangle" else "requirements-dev.txt"))
    sys.exit(subprocess.run([PROGRAMS / program, *arguments], check=False).returncode)
