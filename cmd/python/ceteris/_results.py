"""What a command gives back, other than a table."""

from __future__ import annotations

import contextlib
import html
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class Error(Exception):
    """The command failed, or has a question about its input. The message says what to do."""


class UsageError(Error):
    """The call is wrong: an unknown flag, say."""


class Refused(Error):
    """The comparison would not be like with like. `findings` has a row for each reason."""

    findings: pd.DataFrame


class Unmet(Error):
    """A row does not show the verdict that `expect` names. `result` is what the call would have returned."""

    result: pd.DataFrame | Text | Report | None


@contextlib.contextmanager
def needing_libraries() -> Iterator[None]:
    """The program installs without pandas and pyarrow, so say how to get them when they are first imported."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"ceteris needs {error.name} for tables: pip install pandas pyarrow") from error


class Text(str):
    """What a command printed, which a prompt shows as it is."""

    def __repr__(self) -> str:
        return self.rstrip("\n")


class Report(str):
    """A report's HTML, which a notebook shows as a page."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to a file."""
        Path(path).write_bytes(self.encode())

    def __repr__(self) -> str:
        return "<ceteris report: show it in a notebook, or .save('report.html')>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles out of the notebook. The base keeps its links inside the frame.
        page = self.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            '<div><iframe title="ceteris report" style="width: 100%; height: 80vh; border: 0" '
            f'sandbox="allow-scripts allow-downloads" srcdoc="{html.escape(page)}"></iframe></div>'
        )
