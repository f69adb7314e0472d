"""These run a real ceteris. `go test ./cmd/ceteris -run Clients` puts one on the path."""

import contextlib
import html
import importlib.util
import io
import math
import pickle
import tempfile
import unittest
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

import ceteris


def scores():
    """Student's sleep data, as in R's `sleep`."""
    rna = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    early = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    strategy = ["rna"] * 10 + ["early"] * 10
    return pd.DataFrame({"n": 200.0, "replicate": [*range(10)] * 2, "strategy": strategy, "r2": rna + early}).assign(
        r2=lambda frame: frame.r2 / 10
    )


class Client(unittest.TestCase):
    def setUp(self):
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.said = stack.enter_context(contextlib.redirect_stderr(io.StringIO()))
        self.w = ceteris.Warehouse(self.folder / "a study; $HOME.db")

    def test_contrast_is_the_paired_t_test_of_r(self):
        self.w.ingest(scores(), condition=["n"])
        result = self.w.contrast(baseline="rna", where={"n": 200.0}, require_cases=False, seed=None)
        (row,) = result.itertuples()
        self.assertEqual((row.n, row.strategy, row.replicates, row.verdict), ("200", "early", 10, "better"))
        np.testing.assert_allclose([row.estimate, row.conf_low, row.p_value], [0.158, 0.07001142, 0.00283289], 1e-6)
        self.assertEqual(result.attrs["metrics"]["r2"]["better"], "higher")
        self.assertIn("20 new scores", self.said.getvalue())
        self.assertIn("Selection: --where n=200", self.said.getvalue())
        self.assertEqual(self.w.runs().files[0], "stdin")

    def test_labels_stay_text(self):
        labels = ["007", "7", "NA", "1e3", "null", "TRUE", "=a", "'=a", 'a,"b";c', "two\nlines", "é模", "--help"]
        self.w.ingest(pd.DataFrame({"family": labels, "mse": 1.5, "site": "007"}), condition="site")
        cells = self.w.cells()
        self.assertEqual((sorted(cells.family), set(cells.site)), (sorted(labels), {"007"}))
        for label in labels:
            self.assertEqual(list(self.w.cells(family=label).family), [label])
            found = self.w.sql("SELECT family FROM scores WHERE family = :f", {"f": label})
            self.assertEqual(list(found.family), [label])

    def test_numbers_keep_every_bit(self):
        rng = np.random.default_rng(1)
        wide = np.append(rng.random(500) * 10.0 ** rng.integers(-200, 200, 500), [0.1 + 0.2, 5e-324, 1e20, 2.0**62])
        for name, values in {"wide": wide, "single": rng.random(50).astype("float32")}.items():
            frame = pd.DataFrame({"replicate": range(len(values)), "gain": values})
            self.w.ingest(frame, benchmark=name, higher_is_better="gain")
            query = "SELECT value FROM scores WHERE benchmark = :b ORDER BY replicate + 0"
            stored = self.w.sql(query, {"b": name}).value.astype(values.dtype)
            self.assertEqual(stored.tolist(), values.tolist())

    def test_a_frame_has_the_labels_of_its_file(self):
        frame = scores().assign(n=np.float32(0.1), rate=1e-5, deep=True, day=pd.Timestamp("2024-03-01"))
        frame.to_parquet(self.folder / "scores.parquet")
        self.w.ingest(self.folder / "scores.parquet", condition=["n", "rate", "deep", "day"])
        self.w.ingest(frame)
        self.assertIn("nothing new", self.said.getvalue())
        for n in frame.n[0], frame.n[:1], frame.n.unique():
            cells = self.w.cells(where={"n": n, "rate": 1e-5, "deep": True}, strategy="rna")
            labels = cells[["n", "rate", "deep", "day"]].to_numpy().tolist()
            self.assertEqual(labels, [["0.1", "1e-05", "true", "2024-03-01"]])

    def test_values_of_mixed_types_are_labels(self):
        depths = [3, "auto", 2.0, (10, 10), 2**70]
        bins = pd.cut([1] * 5, [0, 2])
        self.w.ingest(pd.DataFrame({"depth": depths, "age": bins, "mse": 1.5}), condition=["depth", "age"])
        cells = self.w.cells()
        self.assertEqual((list(cells.depth), cells.age[0]), (["2", "3", str(2**70), "(10, 10)", "auto"], "(0, 2]"))

    def test_mixed_numbers_keep_their_own_labels(self):
        self.w.ingest(({"rate": rate, "mse": 1.5} for rate in (0.5, np.float32(0.1), True)), condition="rate")
        self.assertEqual(list(self.w.cells().rate), ["0.1", "0.5", "true"])

    def test_every_kind_of_table_stores_the_same(self):
        rows = scores().to_dict("records")
        self.w.ingest(scores(), condition="n")
        tables = [rows, pa.Table.from_pylist(rows), pa.RecordBatch.from_pylist(rows)]
        if importlib.util.find_spec("polars"):
            import polars as pl

            tables.append(pl.DataFrame(rows).with_columns(pl.col("strategy").cast(pl.Categorical)))
            self.assertRaisesRegex(TypeError, "convert the LazyFrame", self.w.ingest, tables[-1].lazy())
        for table in tables:
            self.w.ingest(table, condition="n")
        self.assertEqual(self.said.getvalue().count("nothing new"), len(tables))

    def test_rows_may_differ_in_their_keys(self):
        rows = [{"replicate": 1}, {"replicate": 2, "test": {"mse": 0.5}}]
        self.w.ingest(rows, map={"value": "test.mse"}, set={"metric": "mse"})
        self.assertEqual(self.w.cells()[["failed", "mean"]].to_numpy().tolist(), [[1, 0.5]])

    def test_labels_are_categories_in_the_printed_order(self):
        self.w.ingest([scores().assign(n=n) for n in (100, 50, 200)], condition="n")
        rows = self.w.contrast(baseline="rna")
        self.assertEqual(list(rows.pivot(index="strategy", columns="n", values="estimate")), ["50", "100", "200"])
        self.assertEqual(list(rows.n[rows.n > "50"]), ["100", "200"])

    def test_result_shows_as_printed_until_it_is_changed(self):
        self.w.ingest(scores(), condition="n")
        rows, text = self.w.contrast(baseline="rna"), self.w.contrast(baseline="rna", format="text")
        self.assertEqual((repr(rows), rows._repr_html_(), rows._repr_svg_()), (repr(text), None, None))
        self.assertEqual(repr(pickle.loads(pickle.dumps(rows))), repr(text))
        self.assertIs(type(rows[["estimate"]]), pd.DataFrame)
        rows.loc[0, "estimate"] = 123.25
        self.assertIn("123.25", rows._repr_html_())
        self.assertEqual(repr(rows), repr(pd.DataFrame(rows)))

    def test_chart_without_a_file_shows_inline(self):
        self.w.ingest(scores(), condition="n")
        rows = self.w.contrast(baseline="rna", chart="forest")
        self.assertNotIn("drew", self.said.getvalue())
        self.w.contrast(baseline="rna", chart="forest", figure=self.folder / "saved.svg")
        self.assertEqual(rows._repr_svg_(), (self.folder / "saved.svg").read_text(encoding="utf-8"))

    def test_blocks_with_a_display_table(self):
        frame = scores().assign(blocks=["rna"] * 10 + ["rna+cnv"] * 10)
        self.w.ingest([frame.assign(n=n) for n in (50, 100)], condition="n")
        display = [{"name": "n", "label": 100, "show": "Large"}]
        rows = self.w.blocks(display=display, detect=0.1)
        self.assertEqual((list(rows.block), list(rows.n.cat.categories)), (["cnv", "cnv"], ["100", "50"]))
        np.testing.assert_allclose(rows.estimate, 0.158)
        self.assertIn("Large", repr(rows))
        self.assertIn("replicates_to_detect", rows)

    def test_empty_selection_is_an_error(self):
        self.w.ingest(scores().drop(columns="n"), condition=[])
        for selection in {"where": {"replicate": []}}, {"strategy": []}, {"family": np.array([])}:
            self.assertRaisesRegex(ceteris.UsageError, "empty list", self.w.cells, **selection)
        self.assertRaisesRegex(ceteris.UsageError, "empty list", self.w.report, [])
        self.assertEqual(len(self.w.cells(where={})), 2)

    def test_sql_keeps_types(self):
        self.w.ingest(scores(), condition="n")
        params = {"a": "007", "b": 2**62 + 1, "c": 0.1 + 0.2, "d": -math.inf, "e": np.True_, "f": pd.NA}
        row = self.w.sql("-- all kinds\nSELECT :a a, :b b, :c c, :d d, :e e, :f IS NULL f", params)
        self.assertEqual(row.to_dict("records"), [{**params, "e": 1, "f": 1}])
        self.assertEqual(self.w.sql("SELECT 9007199254740993 x UNION ALL SELECT NULL").x[0], 9007199254740993)
        self.assertEqual(list(self.w.sql("SELECT 1 condition, 2 b WHERE 0").columns), ["condition", "b"])

    def test_missing_scores_are_failed_fits(self):
        self.w.ingest(pd.DataFrame({"replicate": [1, 2, 3], "mse": pd.array([0.5, None, 0.7], dtype="Float64")}))
        self.assertEqual(self.w.cells().failed[0], 1)

    def test_named_index_and_clashing_factor(self):
        frame = scores().rename(columns={"n": "df"}).set_index(["replicate", "strategy"])
        self.w.ingest(frame, condition="df")
        result = self.w.contrast(baseline="rna")
        self.assertEqual((result.condition_df[0], result.df[0]), ("200", 9))

    def test_several_frames_and_a_frame_as_a_flag(self):
        frame = scores().rename(columns={"strategy": "model"})
        names = pd.DataFrame({"model": ["rna", "early"], "strategy": ["one", "both"]})
        self.w.ingest(frame[:7], frame[7:], lookup=names, condition="n")
        self.assertEqual(list(self.w.contrast(baseline="one").strategy), ["both"])

    def test_refusal_carries_its_findings(self):
        self.w.ingest(scores()[:-1], condition="n")
        with self.assertRaisesRegex(ceteris.Refused, "refused") as caught:
            self.w.contrast(baseline="rna")
        findings = pickle.loads(pickle.dumps(caught.exception)).findings
        self.assertEqual(findings[["n", "strategy", "replicate"]].to_numpy().tolist(), [["200", "early", "9"]])
        pd.testing.assert_frame_equal(self.w.check(), findings)
        self.assertEqual(list(self.w.check(strategy="rna").columns), list(findings.columns))

    def test_errors(self):
        self.assertRaisesRegex(ceteris.Error, "no program", ceteris.Warehouse, binary=self.folder / "absent")
        self.assertRaisesRegex(TypeError, "DataFrame", self.w.ingest, {"mse": [1]})
        with self.assertRaisesRegex(ceteris.Error, "--map replicate=seed"):
            self.w.ingest(scores().rename(columns={"replicate": "seed"}), condition="n")
        self.w.ingest(scores(), condition="n")
        with self.assertRaisesRegex(ceteris.UsageError, "did you mean --baseline"):
            self.w.contrast(basline="rna")
        with self.assertRaisesRegex(ceteris.UsageError, "did you mean ceteris contrast"):
            self.w.contrst()
        with self.assertRaises(ceteris.Unmet) as caught:
            self.w.contrast(baseline="early", expect="better")
        self.assertEqual(caught.exception.result.verdict[0], "worse")

    def test_report_of_a_frame_stores_nothing(self):
        report = self.w.report(scores(), condition="n", baseline="rna")
        self.assertFalse(self.w.path.exists())
        self.assertIn(html.escape(report[report.index("<body") :]), report._repr_html_())
        report.save(self.folder / "report.html")
        self.assertEqual((self.folder / "report.html").read_text(encoding="utf-8"), report)

    def test_other_commands_and_formats(self):
        plan = self.folder / "plan.toml"
        plan.write_text('baseline = "rna"\n')
        self.w.plan("add", plan)
        self.assertEqual(list(self.w.plan("show").version), [1])
        self.assertIn("dry run", self.w.ingest(scores(), condition="n", dry_run=True))
        self.w.ingest(scores(), condition="n")
        self.assertIn(r"\toprule", self.w.contrast(format="latex"))
        self.assertIsNone(self.w.contrast(output=self.folder / "table.md"))
        self.assertTrue((self.folder / "table.md").exists())
        self.w.export(self.folder / "tables")
        self.assertIn("sound", self.w.verify())
        self.assertIn("--baseline", self.w.help("contrast"))

    def test_fingerprint_is_that_of_sha256sum(self):
        for ids in [100000, 2, 10], np.array([2.0, 1e5, 10.0]), pd.Series(["10", "2", "100000"]):
            self.assertEqual(ceteris.fingerprint(ids), "fbc1bf72cb3885ff")
        self.assertEqual(ceteris.fingerprint(["b", "Z", "é", "a b", "_x", "\U0001f600", "\uff21"]), "d323871bfd2b2842")
        self.assertEqual(ceteris.fingerprint([2, 10, 1], [0.1 + 0.2, 1e5, -1e-5]), "73440a10e9823f22")
        self.assertEqual(ceteris.fingerprint([1, 2], np.array([True, False])), ceteris.fingerprint([2, 1], ["0", "1"]))
        for outcomes in [1], [1, math.nan]:
            self.assertRaises(ValueError, ceteris.fingerprint, [1, 2], outcomes)
