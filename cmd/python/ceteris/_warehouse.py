"""A call as a command line, and its outcome as a value or an exception."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, overload

from ._command_line import CommandLine
from ._results import Error, Refused, Report, Text, Unmet, UsageError, needing_libraries
from ._values import parameter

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

    Positional arguments are the command's: tables, paths or words. Keywords are its flags, with `_` for `-`.
    A list repeats a flag, a dict gives NAME=VALUE pairs, and None leaves it out. `w.help("contrast")` lists them.
    """

    # These are for type checkers and completion. __getattr__ serves them, and any command that is not listed.
    contrast: _Question
    interaction: _Question
    penalty: _Question
    decompose: _Question
    blocks: _Question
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
        return lambda *arguments, **flags: self._run(command, arguments, flags, "parquet")

    def sql(self, query: str | None = None, params: Mapping[str, object] | None = None, **flags: object) -> Any:
        """Run one read-only query, and return a DataFrame. `params` gives each :NAME its value."""
        typed = [parameter(name, value) for name, value in (params or {}).items()]
        return self._run("sql", [] if query is None else [query], {"param": typed, **flags}, "parquet")

    def report(self, *tables: object, **flags: object) -> Any:
        """Return a Report on the warehouse or, storing nothing, on the given data frames or files."""
        return self._run("report", tables, flags, "html")

    def _run(self, command: str, arguments: Sequence[object], flags: Mapping[str, object], wanted: str) -> Any:
        with tempfile.TemporaryDirectory(prefix="ceteris-") as name:
            folder = Path(name)
            findings, chart, stdout = folder / "findings.parquet", folder / "chart.svg", folder / "stdout"
            if flags.get("chart") is not None and all(flags.get(f) is None for f in ("figure", "format", "output")):
                flags = {**flags, "figure": chart}
            line = CommandLine(folder)
            words = [self.binary, command, *line.flags(flags), *line.arguments(arguments)]
            settings = {"CETERIS_DB": str(self.path), "CETERIS_FORMAT": wanted, "CETERIS_FINDINGS": str(findings)}
            with open(line.stdin or os.devnull, "rb") as given, stdout.open("wb") as taken:
                done = subprocess.run(
                    words, stdin=given, stdout=taken, stderr=subprocess.PIPE, env=os.environ | settings, check=False
                )
            lines = done.stderr.decode(errors="replace").splitlines(keepends=True)
            said = "".join(text for text in lines if not text.startswith(f"drew {chart}"))
            if findings.exists():
                refusal = Refused(said.strip())
                refusal.findings = _frame(findings.read_bytes())
                raise refusal
            printed, svg = stdout.read_bytes(), chart.read_text(encoding="utf-8") if chart.exists() else None

        # Exit 3 with no findings set aside is check's, whose result they are.
        if done.returncode not in (0, _REFUSED, _UNMET):
            message = (said or printed.decode(errors="replace")).strip().removeprefix("error: ")
            raise (UsageError if done.returncode == _USAGE else Error)(message or f"exit status {done.returncode}")
        result = _result(printed, svg)
        if done.returncode == _UNMET:
            unmet = Unmet(said.strip())
            unmet.result = result
            raise unmet
        sys.stderr.write(said)
        return result


def _frame(parquet: bytes, chart: str | None = None) -> pd.DataFrame:
    with needing_libraries():
        from ._frames import read_frame

    return read_frame(parquet, chart)


def _result(printed: bytes, chart: str | None) -> pd.DataFrame | Text | Report | None:
    """Commands that have no --format print plain text, whatever is wanted."""
    if printed.startswith(b"PAR1") and printed.endswith(b"PAR1"):
        return _frame(printed, chart)
    if printed[:15].lower() == b"<!doctype html>":
        return Report(printed.decode())
    return Text(printed.decode()) if printed else None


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
