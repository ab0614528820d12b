import json

import pytest
from book_tire import write_tir

import slipangle as sa
from slipangle.cli import main


def test_the_properties_are_those_that_the_coefficients_state(tmp_path, capsys):
    path = str(write_tir(tmp_path))
    assert main(["tire", path, "--load", "4kN", "--set", "LMUY=0.5", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["tires"][path]
    assert found["properties"][0]["slip_stiffness"] == pytest.approx(21.687 * 4000)
    assert found["properties"][0]["lateral_friction"] == pytest.approx(0.8785 / 2, rel=0.005)
    assert found["unused"] == ["WIDTH"]


def test_tires_are_overlaid_and_a_fitted_one_is_saved(tmp_path, capsys):
    figure, saved = tmp_path / "tires.png", tmp_path / "brush.toml"
    assert main(["tire", "example", "heavy-sedan", "--fit", "brush", "--plot", str(figure), "--out", str(saved)]) == 0
    assert "fitted brush" in capsys.readouterr().out
    assert figure.read_bytes().startswith(b"\x89PNG")
    assert sa.load_tire(saved).friction == pytest.approx(1.0, abs=0.1)


def test_a_bad_file_gets_one_message(tmp_path, capsys):
    assert main(["tire", str(write_tir(tmp_path, FITTYP=99))]) == 2
    assert "line 8: FITTYP = 99" in capsys.readouterr().err
