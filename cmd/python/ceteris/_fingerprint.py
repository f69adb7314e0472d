"""The fingerprint of a set of cases. The R package and docs/recording.md compute the same text."""

import hashlib
from collections.abc import Iterable
from typing import SupportsFloat


def fingerprint(ids: Iterable[object], outcomes: Iterable[str | SupportsFloat] | None = None) -> str:
    """Text that is equal exactly when the sets of cases are, whatever their order.

    Give the cases' outcomes too where ids are row numbers, so that fresh draws of a simulation differ.
    """
    lines = [_number(case) if isinstance(case, float) else str(case) for case in ids]
    if outcomes is not None:
        texts = [outcome if isinstance(outcome, str) else _number(outcome) for outcome in outcomes]
        if len(texts) != len(lines):
            raise ValueError(f"there are {len(lines)} ids and {len(texts)} outcomes")
        lines = [f"{case}\t{text}" for case, text in zip(lines, texts, strict=True)]
    return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()[:16]


def _number(x: SupportsFloat) -> str:
    """Fifteen digits are what survives R's write.csv."""
    text = f"{float(x):.15g}"
    if text == "nan":
        raise ValueError("an id or an outcome is missing; fingerprint the cases that were scored")
    return text
