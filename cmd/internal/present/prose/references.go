package prose

// reference is a published work that the methods paragraph may cite.
type reference struct{ authors, year, title, source string }

func (r reference) String() string {
	return r.authors + " (" + r.year + "). " + r.title + ". " + r.source + "."
}

var (
	benjamini = reference{"Benjamini and Hochberg", "1995",
		"Controlling the false discovery rate: a practical and powerful approach to multiple testing",
		"Journal of the Royal Statistical Society B 57, 289–300"}
	berger = reference{
		"Berger", "1982", "Multiparameter hypothesis testing and acceptance sampling", "Technometrics 24, 295–300",
	}
	bonett = reference{"Bonett and Price", "2012",
		"Adjusted Wald confidence interval for a difference of binomial proportions based on paired data",
		"Journal of Educational and Behavioral Statistics 37, 479–488"}
	efron   = reference{"Efron and Tibshirani", "1993", "An Introduction to the Bootstrap", "Chapman and Hall"}
	fieller = reference{
		"Fieller", "1954", "Some problems in interval estimation",
		"Journal of the Royal Statistical Society B 16, 175–185",
	}
	friedman1937 = reference{"Friedman", "1937",
		"The use of ranks to avoid the assumption of normality implicit in the analysis of variance",
		"Journal of the American Statistical Association 32, 675–701"}
	gerds = reference{"Gerds and Schumacher", "2006",
		"Consistent estimation of the expected Brier score in general survival models with right-censored event times",
		"Biometrical Journal 48, 1029–1040"}
	graf = reference{"Graf et al.", "1999",
		"Assessment and comparison of prognostic classification schemes for survival data",
		"Statistics in Medicine 18, 2529–2545"}
	greenhouse = reference{
		"Greenhouse and Geisser", "1959", "On methods in the analysis of profile data", "Psychometrika 24, 95–112",
	}
	hall = reference{
		"Hall", "1992", "On the removal of skewness by transformation",
		"Journal of the Royal Statistical Society B 54, 221–228",
	}
	holm = reference{
		"Holm", "1979", "A simple sequentially rejective multiple test procedure",
		"Scandinavian Journal of Statistics 6, 65–70",
	}
	hsu = reference{"Hsu", "1984",
		"Constrained simultaneous confidence intervals for multiple comparisons with the best",
		"Annals of Statistics 12, 1136–1144"}
	johnson = reference{"Johnson", "1978", "Modified t tests and confidence intervals for asymmetrical populations",
		"Journal of the American Statistical Association 73, 536–544"}
	nadeau = reference{
		"Nadeau and Bengio", "2003", "Inference for the generalization error", "Machine Learning 52, 239–281",
	}
	satterthwaite = reference{
		"Satterthwaite", "1946", "An approximate distribution of estimates of variance components",
		"Biometrics Bulletin 2, 110–114",
	}
	schuirmann = reference{"Schuirmann", "1987",
		"A comparison of the two one-sided tests procedure and the power approach for assessing the equivalence of " +
			"average bioavailability",
		"Journal of Pharmacokinetics and Biopharmaceutics 15, 657–680"}
	uno = reference{"Uno et al.", "2011",
		"On the C-statistics for evaluating overall adequacy of risk prediction procedures with censored survival data",
		"Statistics in Medicine 30, 1105–1117"}
	wilcoxon = reference{
		"Wilcoxon", "1945", "Individual comparisons by ranking methods", "Biometrics Bulletin 1, 80–83",
	}
)
