"""Writes one table with pandas as Parquet and xlsx. Run it from this folder."""

import datetime
import decimal

import pandas as pd


def main() -> None:
    table = pd.DataFrame(
        {
            "label": ["01", "01", "é, \"x\""],
            "whole": [1.0, None, 200.0],
            "small": [0.07, 1e-5, -0.1 - 0.2],
            "flag": [True, False, True],
            "day": [datetime.date(2016, 1, 4), datetime.date(1999, 12, 31), datetime.date(2016, 1, 5)],
            "moment": pd.to_datetime(["2016-01-04 00:00:00", "2016-01-04 12:30:15", None]),
        }
    )
    table.set_index(["label", "flag"]).to_excel("pandas.xlsx")  # merges the repeated label
    table.assign(
        single=pd.Series([0.1, 3.0, None], dtype="float32"),
        half=pd.Series([0.5, -3.0, None], dtype="float16"),
        unsigned=pd.Series([2**64 - 1, 0, 1], dtype="uint64"),
        money=[decimal.Decimal("1.50"), decimal.Decimal("-0.25"), decimal.Decimal("100.00")],
        category=pd.Categorical(["b", "a", "b"]),
        params=[{"k": 1}, {"k": 2}, None],
        history=[[1, 2], [], [3]],
    ).to_parquet("pandas.parquet", row_group_size=2)


if __name__ == "__main__":
    main()
