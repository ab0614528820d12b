"""The Magic Formula of .tir files: MF 5.2, PAC2002, MF 6.1 and MF 6.2."""

from slipangle.tires.full.law import FullMagicFormula

__all__ = ["FullMagicFormula"]
