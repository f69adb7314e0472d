"""A call as a command line, and its outcome as a value or an exception."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, overload

from ._results import Error, Refused, Report, Text, Unmet, UsageError
from ._values import parameter, several, spell

if TYPE_CHECKING:
    import pandas as pd

_USAGE, _REFUSED, _UNMET = 2, 3, 4  # exit codes
_FilePath = str | os.PathLike[str]


class _Question(Protocol):
    """A command that answers with a table, unless it is given a format or a file to write."""

    @overload
    def __call__(self, *words: str, format: None = None, output: None = None, **flags: object) -> pd.DataFrame: ...
    @overload
    def __call__(self, *words: str, format: str, output: None = None, **flags: object) -> Text: ...
    @overload
    def __call__(self, *words: str, output: _FilePath, **flags: object) -> None: ...


class Warehouse:
    """A warehouse file, with a method for every ceteris command.

    Positional arguments are the command's: data frames, paths or words. Keywords are its flags, with `_` for `-`.
    A list repeats a flag, a dict gives NAME=VALUE pairs, and None leaves it out. `w.help("contrast")` lists them.
    """

    # These are for type checkers and completion. __getattr__ serves them, and any command that is not listed.
    contrast: _Question
    interaction: _Question
    penalty: _Question
    decompose: _Question
    rank: _Question
    cells: _Question
    check: _Question
    runs: _Question
    ingest: Callable[..., Text | None]

    def __init__(self, path: _FilePath | None = None, *, binary: _FilePath | None = None) -> None:
        """The path defaults as --db does. The binary defaults to the wheel's, else the one on the path."""
        self.path = Path(path or os.environ.get("CETERIS_DB") or "ceteris.db").expanduser().absolute()
        self.binary = _find_binary(binary)

    def __repr__(self) -> str:
        return f"ceteris.Warehouse({str(self.path)!r})"

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *Warehouse.__annotations__})

    def __getattr__(self, command: str) -> Callable[..., Any]:
        if command.startswith("_"):
            raise AttributeError(command)
        return lambda *arguments, **flags: self._run(command, arguments, flags, "json")

    def sql(self, query: str | None = None, params: Mapping[str, object] | None = None, **flags: object) -> Any:
        """Run one read-only query, and return a DataFrame. `params` gives each :NAME its value."""
        typed = [parameter(name, value) for name, value in (params or {}).items()]
        return self._run("sql", [] if query is None else [query], {"param": typed, **flags}, "json")

    def report(self, *tables: object, **flags: object) -> Any:
        """Return a Report on the warehouse or, storing nothing, on the given data frames or files."""
        return self._run("report", tables, flags, "html")

    def _run(self, command: str, arguments: Sequence[object], flags: Mapping[str, object], wanted: str) -> Any:
        with tempfile.TemporaryDirectory(prefix="ceteris-") as folder:
            line = _CommandLine(Path(folder))
            words = [self.binary, command, *line.flags(flags), *line.arguments(arguments)]
            findings = line.folder / "findings.json"
            settings = {"CETERIS_DB": str(self.path), "CETERIS_FORMAT": wanted, "CETERIS_FINDINGS": str(findings)}
            with open(line.stdin or os.devnull, "rb") as stdin:
                done = subprocess.run(words, stdin=stdin, capture_output=True, env=os.environ | settings, check=False)
            printed, said = done.stdout.decode(), done.stderr.decode(errors="replace")
            if findings.exists():
                refusal = Refused(said.strip())
                refusal.findings = _frame(findings.read_text(encoding="utf-8"))
                raise refusal

        # Exit 3 with no findings set aside is check's, whose result they are.
        if done.returncode not in (0, _REFUSED, _UNMET):
            message = (said or printed).strip().removeprefix("error: ")
            raise (UsageError if done.returncode == _USAGE else Error)(message or f"exit status {done.returncode}")
        result = _result(printed, is_text=flags.get("format") is not None)
        sys.stderr.writelines(f"{remark}\n" for remark in getattr(result, "attrs", {}).get("remarks", []))
        if done.returncode == _UNMET:
            unmet = Unmet(said.strip())
            unmet.result = result
            raise unmet
        sys.stderr.write(said)
        return result


class _CommandLine:
    """Spells one call's words, and writes its data frames into a folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stdin: Path | None = None
        self.tables = 0

    def flags(self, flags: Mapping[str, object]) -> Iterator[str]:
        for name, value in flags.items():
            for word in [] if value is None else self._words(value):
                yield f"--{name.replace('_', '-')}={word}"

    def arguments(self, arguments: Sequence[object]) -> list[str]:
        if any(isinstance(argument, Mapping) for argument in arguments):
            raise TypeError("give rows as a pandas DataFrame, and flags as keywords")
        words = [word for argument in arguments for word in self._words(argument)]
        dashes = ["--"] if any(word.startswith("-") for word in words) else []
        # A lone data frame is piped, so that the run records no name of a temporary file.
        if len(arguments) == 1 and _is_frame(arguments[0]):
            self.stdin, words = Path(words[0]), ["-"]
        return dashes + words

    def _words(self, value: Any) -> list[str]:
        if _is_frame(value):
            from ._frames import write_frame

            self.tables += 1
            path = self.folder / f"table-{self.tables}.csv"
            write_frame(value, path)
            return [str(path)]
        if isinstance(value, Mapping):
            return [f"{name}={spell(item)}" for name, items in value.items() for item in several(items)]
        if hasattr(value, "columns"):
            raise TypeError(f"convert the {type(value).__name__} to a pandas DataFrame, or give the path of a file")
        return [word for item in several(value) for word in (self._words(item) if _is_frame(item) else [spell(item)])]


def _is_frame(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def _frame(text: str) -> pd.DataFrame:
    from ._frames import read_frame

    return read_frame(text)


def _result(printed: str, is_text: bool) -> pd.DataFrame | Text | Report | None:
    """Commands that have no --format print plain text, whatever is wanted."""
    if printed[:15].lower() == "<!doctype html>":
        return Report(printed)
    if printed.startswith("{\n") and not is_text:
        return _frame(printed)
    return Text(printed) if printed else None


@functools.cache
def _own_binaries() -> list[str]:
    """Where an installer may have put the wheel's binary, which need not be on the path."""
    site = Path(__file__).parent.parent
    recorded = [
        os.path.normpath(file.locate())
        for wheel in metadata.distributions(name="ceteris", path=[str(site)])
        for file in wheel.files or []
        if file.name in ("ceteris", "ceteris.exe")
    ]
    # pip install --target moves the binary to bin, and leaves a record that points outside.
    return [str(site / "bin" / "ceteris"), *recorded]


def _find_binary(given: _FilePath | None) -> str:
    for candidate in [os.path.expanduser(given)] if given else [*_own_binaries(), "ceteris"]:
        if found := shutil.which(candidate):
            return os.path.abspath(found)
    raise Error(f"there is no program {given or 'ceteris'}; install the wheel, put it on the path, or pass binary=")
