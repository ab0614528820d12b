"""Tire property files (.tir)."""

from slipangle.formats.tir.reading import read_tir
from slipangle.formats.tir.writing import write_tir

__all__ = ["read_tir", "write_tir"]
