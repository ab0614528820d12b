"""Every page's code runs from top to bottom in an empty folder, as a reader would run it."""

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import types
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from slipangle.cli import main

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
EXAMPLES = sorted(ROOT.glob("examples/*.py"))

pytestmark = pytest.mark.filterwarnings("ignore::slipangle.SlipangleWarning")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")


@pytest.fixture
def namespace(monkeypatch):
    module = types.ModuleType("reader")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    return vars(module)


def blocks(page):
    """Each fenced block's language, the file that it stands for if any, and its text."""
    return re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def run_command(line):
    prompt, program, *arguments = shlex.split(line)
    assert prompt == "$"
    if program == "slipangle":
        assert main(arguments) == 0, line
    elif os.name == "nt" or not shutil.which("gcc"):
        pytest.skip("the rest of the page needs gcc and a POSIX shell")
    else:
        subprocess.run([program, *arguments], check=True)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_code_of_a_page_runs(page, namespace):
    for language, file, text in blocks(page):
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        elif language == "console":
            for line in text.splitlines():
                run_command(line)
        elif language == "sh":
            assert all(line in (ROOT / ".ci" / "run").read_text(encoding="utf-8") for line in text.splitlines())
        else:
            assert language == "text"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], target


def test_the_reference_is_that_of_the_code():
    generator = runpy.run_path(str(ROOT / "docs" / "reference.py"))
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["page"](), "run python docs/reference.py"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_runs_and_draws_its_figure(example):
    runpy.run_path(str(example), run_name="__main__")
    assert Path(example.with_suffix(".png").name).stat().st_size > 10_000


def test_the_notebook_runs_and_draws(namespace):
    for cell in json.loads((ROOT / "examples" / "tour.ipynb").read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), namespace)
    assert Path("tour.png").stat().st_size > 10_000
