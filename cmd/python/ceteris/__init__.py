"""Compare benchmark results, all else held equal, with data frames in and out.

    w = ceteris.Warehouse("study.db")
    w.ingest(scores, condition=["n"])
    w.contrast(baseline="rna")

Every method runs the ceteris command of its name. This module checks no data, so it cannot disagree with the
command line. It imports pandas and pyarrow only when a table goes in or comes out.
"""

from ._fingerprint import fingerprint
from ._results import Error, Refused, Report, Text, Unmet, UsageError
from ._warehouse import Warehouse

__all__ = ["Error", "Refused", "Report", "Text", "Unmet", "UsageError", "Warehouse", "fingerprint"]
