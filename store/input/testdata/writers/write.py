"""Write one study with pandas and polars, each with its defaults."""

import pandas as pd
import polars as pl

study = pd.DataFrame(
    {
        "replicate": [1, 2, 3, 1, 2, 3],
        "strategy": ["single"] * 3 + ["late"] * 3,
        "mse": [0.24, 0.31, 0.00001, 0.21, None, 0.17],
        "mae": [0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
    }
)
study.to_csv("pandas.csv")
study.to_json("pandas.json")
study.to_string("pandas-printed.txt")
study.set_index(["strategy", "replicate"]).to_excel("pandas-indexed.xlsx")
study.to_parquet("pandas-partitioned", partition_cols=["strategy"], basename_template="part-{i}.parquet")
wide = study.pivot(index="replicate", columns="strategy")
wide.to_csv("pandas-wide.csv")
wide.to_excel("pandas-wide.xlsx")
formulas = study.assign(mae=[f"={x}*1" for x in study.mae])
formulas.to_excel("formulas.xlsx", engine="openpyxl")
formulas.to_excel("formulas-as-zeros.xlsx", engine="xlsxwriter")

frame = pl.from_pandas(study)
frame.write_csv("polars.csv")
frame.write_json("polars.json")
frame.write_excel("polars.xlsx")
frame.write_ipc("polars.arrow")
