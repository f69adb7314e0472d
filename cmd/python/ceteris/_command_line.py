"""A call's arguments and keywords as the words of a command line."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ._results import UsageError, needing_libraries
from ._values import is_table, several, spell

# Leaving out one of these flags selects everything, which is the opposite of what an empty list asks for.
_SELECTIONS = ("family", "strategy", "noise_block", "metric", "best_of")


class CommandLine:
    """Spells one call's words, and writes its tables into a folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stdin: Path | None = None
        self.tables = 0

    def flags(self, flags: Mapping[str, object]) -> Iterator[str]:
        for name, value in flags.items():
            words = [] if value is None else self._words(value)
            if value is not None and name in _SELECTIONS:
                _demand_some(words, name)
            yield from (f"--{name.replace('_', '-')}={word}" for word in words)

    def arguments(self, arguments: Sequence[object]) -> list[str]:
        if any(isinstance(argument, Mapping) for argument in arguments):
            raise TypeError("give rows as a DataFrame or a list of dicts, and flags as keywords")
        words = [word for argument in arguments for word in _demand_some(self._words(argument), "an argument")]
        dashes = ["--"] if any(word.startswith("-") for word in words) else []
        # A lone table is piped, so that the run records no name of a temporary file.
        if len(arguments) == 1 and is_table(arguments[0]):
            self.stdin, words = Path(words[0]), ["-"]
        return dashes + words

    def _words(self, value: Any) -> list[str]:
        if isinstance(value, Iterator):
            value = list(value)
        if is_table(value):
            return [self._file_of(value)]
        if isinstance(value, Mapping):
            return [f"{key}={word}" for key, items in value.items() for word in _demand_some(self._words(items), key)]
        if hasattr(type(value), "columns"):
            raise TypeError(f"convert the {type(value).__name__} to a pandas or polars DataFrame, or an Arrow table")
        return [self._file_of(item) if is_table(item) else spell(item) for item in several(value)]

    def _file_of(self, table: object) -> str:
        with needing_libraries():
            from ._tables import write_table

        self.tables += 1
        path = self.folder / f"table-{self.tables}.parquet"
        write_table(table, path)
        return str(path)


def _demand_some(words: list[str], name: object) -> list[str]:
    if not words:
        raise UsageError(f"{name} is an empty list, so nothing is selected; give at least one value, or leave it out")
    return words
