"""Times one call that stores or fetches a data frame, without the start of Python and its libraries.

Usage: clients.py CALL PROGRAM ARGUMENT...
The seconds go to stderr, and a summary of the scores to stdout.
"""

import sqlite3
import sys
import time

import duckdb
import pandas as pd
import pyarrow.parquet  # noqa: F401 (so that no call is timed with this import)

import ceteris

call, program, *arguments = sys.argv[1:]
if call in ("ingest", "duckdb"):
    scores = pd.read_parquet(arguments[0])

start = time.perf_counter()
if call == "ingest":
    ceteris.Warehouse(arguments[1], binary=program).ingest(scores, condition=["n", "snr"], quiet=True)
elif call == "duckdb":
    with duckdb.connect(arguments[1]) as connection:
        connection.execute(arguments[2])
        connection.register("frame", scores)
        connection.execute("INSERT INTO scores BY NAME FROM frame")
elif call == "sql":
    scores = ceteris.Warehouse(arguments[0], binary=program).sql(arguments[1])
else:
    scores = pd.read_sql(arguments[1], sqlite3.connect(arguments[0]))
print(f"{time.perf_counter() - start:.6f}", file=sys.stderr)

if call == "duckdb":
    duckdb.connect(arguments[1]).sql(arguments[3]).df().to_csv(sys.stdout)
elif call != "ingest":
    scores.groupby(["family", "strategy"]).agg(scores=("value", "size"), mean=("value", "mean")).to_csv(sys.stdout)
