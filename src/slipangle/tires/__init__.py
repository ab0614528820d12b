"""Tire laws, one module each, and the contact with the road that they share."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from slipangle.core.errors import FieldError, InputError, suggestion
from slipangle.tires.base import Tire
from slipangle.tires.brush import Brush
from slipangle.tires.dugoff import Dugoff
from slipangle.tires.full import FullMagicFormula
from slipangle.tires.linear import Linear
from slipangle.tires.magic_formula import MagicFormula
from slipangle.tires.table_tire import TableTire

__all__ = [
    "LAWS", "AnyTire", "Brush", "Dugoff", "FullMagicFormula", "Linear", "MagicFormula", "TableTire", "Tire",
    "make_tire",
]  # fmt: skip

LAWS: dict[str, type[Tire]] = {
    law.law: law for law in (Linear, Dugoff, Brush, MagicFormula, FullMagicFormula, TableTire)
}


def make_tire(given: Any) -> Tire:
    """A tire from its values. Without a `law` it is Dugoff's if it has a friction, and linear if not."""
    if isinstance(given, Tire):
        return given
    if not isinstance(given, Mapping):
        raise InputError("expected a tire, or a table of its values")
    values = {name: value for name, value in given.items() if value is not None}
    law = str(values.pop("law", "linear" if values.keys() <= Linear.model_fields.keys() else "dugoff")).lower()
    if law not in LAWS:
        raise FieldError("law", f"= {law!r} is not a tire law. {suggestion(law, LAWS)}")
    return LAWS[law](**values)


AnyTire = Annotated[Tire, BeforeValidator(make_tire)]
