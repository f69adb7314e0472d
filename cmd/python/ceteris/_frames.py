"""Data frames to the CSV that ceteris reads, and from the JSON that it writes."""

import csv
import json
import math
import re
from pathlib import Path
from typing import Any

import pandas as pd

from ._values import spell

# ceteris takes one such apostrophe for a spreadsheet's guard against formulas, and removes it.
_GUARDED = re.compile("'+[-=+@]")


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    """Write every column, and an index that says more than the row's number."""
    levels = [frame.index.get_level_values(i).to_series() for i in range(frame.index.nlevels)]
    columns = [
        ("" if level.name is None else level.name, level)
        for level in levels
        if level.name not in frame.columns and (level.name is not None or not pd.api.types.is_integer_dtype(level))
    ]
    columns.extend(frame.items())
    with path.open("w", encoding="utf-8", newline="") as file:
        out = csv.writer(file, quoting=csv.QUOTE_ALL)  # so that no label looks like a separator
        out.writerow(_column_name(name) for name, _ in columns)
        out.writerows(zip(*(_fields(column) for _, column in columns), strict=True))


def _column_name(name: object) -> str:
    """Nested names join with a dot, as they do in JSON and Parquet."""
    parts = name if isinstance(name, tuple) else (name,)
    return ".".join(filter(None, map(spell, parts)))


def _fields(column: "pd.Series[Any]") -> list[str]:
    is_time = pd.api.types.is_datetime64_any_dtype(column)
    values = (column.astype(str) if is_time else column).tolist()  # astype leaves 00:00:00 off a date
    fields = ["" if missing else spell(value) for value, missing in zip(values, column.isna().tolist(), strict=True)]
    return [f"'{field}" if _GUARDED.match(field) else field for field in fields]


def read_frame(text: str) -> pd.DataFrame:
    """The rows of a JSON result, with a column for each factor. What is no table goes to `attrs`."""
    result = json.loads(text, parse_int=_whole_number)
    rows, names = result.pop("rows"), result.pop("columns")
    for cell in result.pop("infinite", []):
        rows[cell["row"]][cell["field"]] = cell["sign"] * math.inf

    columns: dict[str, list[Any]] = {}
    for name in names:
        values = [row[name] for row in rows]
        if name != "condition" or "factors" not in result:
            columns[name] = values
            continue
        for factor in result["factors"]:
            head = factor
            while head in columns or (head != name and head in names):
                head = f"condition_{head}"
            columns[head] = [condition.get(factor, "") for condition in values]

    frame = pd.DataFrame({name: _column(values) for name, values in columns.items()})
    # pandas copies attrs at every step, so the other tables stay out.
    frame.attrs = {name: value for name, value in result.items() if not _is_table(value)}
    return frame


def _whole_number(digits: str) -> int | float:
    """Digits beyond SQLite's integers are a whole float."""
    return int(digits) if abs(int(digits)) < 2**63 else float(digits)


def _column(values: list[Any]) -> "pd.Series[Any]":
    kinds = set(map(type, values))
    if kinds == {type(None)}:
        return pd.Series(values, dtype=float)
    if kinds == {int, type(None)} and any(value and abs(value) > 2**53 for value in values):
        return pd.Series(values, dtype="Int64")  # a float would round them
    return pd.Series(values, dtype=None if values else object)


def _is_table(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)
