package query

import (
	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/infer"
)

// The stages' types that results are made of, so that whoever presents a result needs only this package.
//
//nolint:revive // each is documented where it is defined
type (
	Axis        = contrast.Axis
	Order       = grid.Order
	Unit        = audit.Unit
	Inference   = infer.Settings
	Method      = infer.Method
	Margin      = infer.Margin
	Summary     = contrast.Summary
	Dimension   = contrast.Dimension
	Verdict     = infer.Verdict
	Group       = infer.Group
	Caveat      = infer.Caveat
	Estimate    = infer.Estimate
	Dropped     = infer.Dropped
	OverallTest = infer.OverallTest
	Ranking     = infer.Ranking
	Ranked      = infer.Ranked
)

// Their values.
const (
	Families    = contrast.Families
	Strategies  = contrast.Strategies
	AllCells    = contrast.AllCells
	NoiseBlocks = contrast.NoiseBlocks

	Average     = contrast.Average
	Trend       = contrast.Trend
	SignChanges = infer.SignChanges

	Holm         = infer.Holm
	NoAdjustment = infer.NoAdjustment

	Replicates = audit.Replicates
	Splits     = audit.Splits
	TestCases  = audit.TestCases

	T          = infer.T
	Bootstrap  = infer.Bootstrap
	Wilcoxon   = infer.Wilcoxon
	CorrectedT = infer.CorrectedT

	Better        = infer.Better
	Worse         = infer.Worse
	Differs       = infer.Differs
	Inconclusive  = infer.Inconclusive
	Identical     = infer.Identical
	NotTested     = infer.NotTested
	Equivalent    = infer.Equivalent
	NonInferior   = infer.NonInferior
	ExceedsMargin = infer.ExceedsMargin
)
