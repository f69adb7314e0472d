"""Python's values as the command line spells them."""

import math
import numbers
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any


def spell(value: Any) -> str:
    """Text as it is, and a number in the fewest digits that keep every bit: 200.0 is the label 200."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        # A float32 has the digits of its own precision, as it has in a table: 0.1, not 0.10000000149011612.
        return repr(float(str(value) if type(value).__name__ == "float32" else value)).removesuffix(".0")
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return spell(value.item()) if _is_numpy_bool(value) else str(value)


def several(value: Any) -> Iterable[object]:
    """The items of a list, array or the like; anything else is one item."""
    if is_pandas(value, "Series") or is_pandas(value, "Index"):
        value = value.to_numpy()  # iterating it directly would widen a float32
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def is_table(value: object) -> bool:
    """Whether it is a pandas or polars data frame, an Arrow table, or a list of dicts."""
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(row, Mapping) for row in value)
    return is_pandas(value) or (hasattr(type(value), "columns") and hasattr(type(value), "__arrow_c_stream__"))


def is_pandas(value: object, kind: str = "DataFrame") -> bool:
    """Whether it is of one of pandas' classes. If pandas was never imported, it cannot be."""
    return "pandas" in sys.modules and isinstance(value, getattr(sys.modules["pandas"], kind))


def parameter(name: str, value: Any) -> str:
    """An SQL parameter with its type, so that the text 007 stays text."""
    if is_missing(value):
        return f"{name}:null="
    if isinstance(value, bool) or _is_numpy_bool(value):
        return f"{name}:number={int(value)}"
    if isinstance(value, numbers.Real):
        return f"{name}:number={spell(value)}"
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise TypeError(f"the parameter {name} must be one text or number, not a {type(value).__name__}")
    return f"{name}:text={spell(value)}"


# NumPy and pandas may not be installed, so their scalars are known by name.
def _is_numpy_bool(value: object) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ in ("bool", "bool_")


def is_missing(value: object) -> bool:
    """Whether it is None, NaN, or one of pandas' missing values."""
    is_nan = isinstance(value, numbers.Real) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")
