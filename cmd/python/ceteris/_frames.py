"""Data frames from the Parquet that ceteris writes."""

import json
from collections.abc import Callable
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


class Result(pd.DataFrame):
    """A data frame that shows as ceteris prints it, or as its chart. Once changed, it shows as any other does."""

    _metadata = ["_text", "_chart", "_original"]  # noqa: RUF012 (pandas declares it so)
    _text: str
    _chart: str | None
    _original: pd.DataFrame | None = None

    @property
    def _constructor(self) -> Callable[..., pd.DataFrame]:
        return pd.DataFrame

    def _is_unchanged(self) -> bool:
        return self._original is not None and self._original.equals(self)

    def __repr__(self) -> str:
        return self._text if self._is_unchanged() else repr(pd.DataFrame(self))

    def _repr_html_(self) -> Any:
        return None if self._is_unchanged() else super()._repr_html_()  # type: ignore[misc]

    def _repr_svg_(self) -> str | None:
        return self._chart if self._is_unchanged() else None


def read_frame(parquet: bytes, chart: str | None = None) -> pd.DataFrame:
    """The rows of a result, with labels as ordered categories. What is no table goes to `attrs`."""
    file = pq.ParquetFile(pa.BufferReader(parquet))
    table, metadata = file.read(), file.metadata.metadata or {}
    frame: pd.DataFrame = table.to_pandas()
    for name, column in zip(table.column_names, table.columns, strict=True):
        if len(column) == 0:
            frame[name] = frame[name].astype(object)  # an empty column has no type
        elif pa.types.is_integer(column.type) and column.null_count and frame[name].abs().max() >= 2**53:
            frame[name] = pd.array(column.to_pylist(), dtype="Int64")  # a float would round them
    if b"ceteris.text" not in metadata:
        return frame

    for name, levels in json.loads(metadata[b"ceteris.levels"]).items():
        frame[name] = pd.Categorical(frame[name], categories=levels, ordered=True)
    result = Result(frame.copy())
    result._text, result._chart, result._original = metadata[b"ceteris.text"].decode().rstrip("\n"), chart, frame
    # pandas copies attrs at every step, so the other tables stay out.
    about = json.loads(metadata[b"ceteris.about"])
    result.attrs = {name: value for name, value in about.items() if not _is_table(value)}
    return result


def _is_table(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)
