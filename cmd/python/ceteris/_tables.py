"""Tables to the Parquet that ceteris reads. The program alone decides which label a typed value is."""

import contextlib
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ._values import is_missing, is_pandas, spell


def write_table(table: Any, path: Path) -> None:
    """Write a pandas or polars data frame, an Arrow table, or a list of dicts."""
    if is_pandas(table):
        table = _from_columns(_pandas_columns(table))
    elif isinstance(table, list | tuple):
        table = _from_columns(_row_columns(table))
    else:
        # Older versions of pyarrow cannot write the string views that polars gives to pa.table.
        table = table.to_arrow() if hasattr(table, "to_arrow") else pa.table(table)
    pq.write_table(table, path, compression="none", write_statistics=False)


def _pandas_columns(frame: Any) -> Iterator[tuple[str, Any]]:
    """Every column, and an index that says more than the row's number."""
    for i, name in enumerate(frame.index.names):
        level = frame.index.get_level_values(i)
        is_row_number = name is None and sys.modules["pandas"].api.types.is_integer_dtype(level)
        if name not in frame.columns and not is_row_number:
            yield "" if name is None else spell(name), level
    for name, column in frame.items():
        # Nested names join with a dot, as they do in JSON and Parquet.
        parts = name if isinstance(name, tuple) else (name,)
        yield ".".join(filter(None, map(spell, parts))), column


def _row_columns(rows: list[Any] | tuple[Any, ...]) -> Iterator[tuple[str, Any]]:
    """A column for each key that any row has. pyarrow would take only the keys of the first row."""
    flat = [dict(_flattened(row)) for row in rows]
    for name in dict.fromkeys(name for row in flat for name in row):
        yield name, [row.get(name) for row in flat]


def _flattened(row: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in row.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{spell(name)}.")
        else:
            yield prefix + spell(name), value


def _from_columns(columns: Iterator[tuple[str, Any]]) -> Any:
    arrays = [(name, _array(values)) for name, values in columns]
    return pa.table([array for _, array in arrays], names=[name for name, _ in arrays])


def _array(values: Any) -> Any:
    """Values with their type. Those that have no plain type in common, as 3 and "auto" or tuples do, go as text."""
    # pyarrow would give mixed values one type, which makes True into 1, and widens a float32.
    has_objects = str(getattr(values, "dtype", "object")) == "object"
    is_mixed = has_objects and len(set(map(type, values)) - {type(None)}) > 1
    with contextlib.suppress(pa.ArrowException, OverflowError, TypeError):
        if not is_mixed and _is_plain((array := pa.array(values, from_pandas=True)).type):
            return array
    return pa.array([None if is_missing(value) else spell(value) for value in values], pa.string())


def _is_plain(kind: Any) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_plain(kind.value_type)
    is_special = pa.types.is_nested(kind) or pa.types.is_duration(kind) or pa.types.is_time(kind)
    return not (is_special or isinstance(kind, pa.BaseExtensionType))
