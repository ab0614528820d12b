"""Mathematics for your own blocks and tire laws. Each function takes numbers and symbols alike."""

from slipangle.core.math import *  # noqa: F403
from slipangle.core.math import __all__ as __all__
