"""Any Python function as a controller."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import Field

from slipangle.core.tree import Note
from slipangle.system.hosted import Decide, HostedBlock


class Callback(HostedBlock):
    """Calls a function or object once a period, with the signals, and obeys the dict of commands it returns.

    It is plain Python: a debugger can stop in it, and its exceptions reach the caller of `simulate`.
    """

    function: Annotated[Callable[..., Any], Note, Field(repr=False)]
    signals: dict[str, str] = Field(default_factory=dict)
    """Names and units of its own values, which it may return beside the commands to have them recorded."""

    def __init__(self, function: Decide, period: float | str = 0.01, **values: Any) -> None:
        values |= {"function": function, "period": period}
        super().__init__(**values)

    @property
    def title(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)

    def recorded(self) -> Mapping[str, str]:
        return self.signals

    def start(self, car: Any, road: Any) -> Decide:
        return self.function

    def to_dict(self) -> dict[str, Any]:
        return {"function": self.title, **super().to_dict()}
