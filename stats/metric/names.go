package metric

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// uncomputed has the names of metrics that are known but not computed, in canonical form. A column with a
// known name is taken for a metric, so names that are ambiguous in sign, or often mean something else, are absent.
//
//nolint:misspell // mlr3 has a measure that looks like a typo
var uncomputed = map[kind]string{
	anyLoss: `
		nll negative_log_likelihood neg_log_likelihood neg_loglikelihood neg_log_lik neg_loglik
		classification_cost classif_costs surv_logloss surv_rcll`,
	errorRate: `
		error_rate misclassification_rate mmce hamming_loss zero_one_loss classif_ce classif_fdr classif_fnr
		classif_fomr classif_fpr`,
	brierScore: `
		brier_class classif_bbrier classif_mbrier`,
	survivalBrier: `
		brier_survival brier_survival_integrated surv_brier surv_graf`,
	crossEntropy: `
		mn_log_loss classif_logloss`,
	errorSize: `
		crps mape smape mase msle rmsle medae mspe rmspe median_absolute_error mean_absolute_percentage_error
		mean_squared_log_error root_mean_squared_log_error mean_poisson_deviance mean_gamma_deviance
		mean_tweedie_deviance mean_pinball_loss hinge_loss huber_loss
		huber_loss_pseudo poisson_log_loss regr_mse regr_rmse regr_mae regr_mape
		regr_maxae regr_medae regr_medse regr_msle regr_rmsle regr_rae regr_rrse regr_rse regr_sae regr_smape
		regr_sse regr_pinball surv_intlogloss surv_schmid surv_dcalib surv_mae surv_mse surv_rmse`,
	errorCount: `
		classif_fn classif_fp negative_likelihood_ratio`,
	concordanceIndex: `
		roc_auc_ovr roc_auc_ovo roc_auc_ovr_weighted roc_auc_ovo_weighted auc_ovo auc_ovr roc roc_aunp roc_aunu
		roc_auc_survival concordance_survival classif_auc classif_mauc_au1p classif_mauc_au1u classif_mauc_aunp
		classif_mauc_aunu classif_mauc_mu surv_cindex surv_uno_auc surv_song_auc surv_hung_auc
		surv_chambless_auc`,
	hitRate: `
		top_k_accuracy f1_micro micro_f1 precision_micro recall_macro recall_micro recall_weighted
		mean_sensitivity mean_recall mean_balanced_accuracy bal_accuracy classif_acc classif_bacc`,
	retrieval: `
		sensitivity specificity ppv npv f1_weighted f1_samples f05 f2 fbeta weighted_f1 precision
		precision_macro precision_weighted precision_samples recall recall_samples jaccard jaccard_macro
		jaccard_micro jaccard_weighted jaccard_samples sens spec pos_pred_value neg_pred_value mean_f1
		mean_specificity mean_pos_pred_value mean_neg_pred_value mean_precision f_meas classif_fbeta classif_npv
		classif_ppv classif_precision classif_recall classif_sensitivity classif_specificity classif_tnr
		classif_tpr prec_`,
	agreement: `
		cohen_kappa adjusted_mutual_info adjusted_rand kappa kap j_index classif_mcc`,
	correlation: `
		ccc iic gain_capture regr_ktau regr_srho`,
	skill: `
		r_squared explained_variance d2_absolute_error d2_brier d2_log_loss d2_pinball d2_tweedie rsquared
		rsq_trad regr_rsq`,
	precisionArea: `
		auprc aupr aucpr pr_auc prauc ndcg classif_prauc`,
	share: `
		normalized_mutual_info fowlkes_mallows v_measure completeness_score homogeneity_score rand_score rsq`,
	gain: `
		positive_likelihood_ratio mutual_info_score rpd rpiq classif_dor classif_tn classif_tp`,
}

var kinds = sync.OnceValue(func() map[string]kind {
	known := map[string]kind{}
	for k, names := range uncomputed {
		for name := range strings.FieldsSeq(names) {
			known[name] = k
		}
	}
	for _, m := range computed {
		for _, name := range m.names {
			known[name] = m.kind
		}
	}
	return known
})

// DirectionOf returns the direction of a metric with a well-known name, or "".
func DirectionOf(name string) Direction { return TraitsOf(name).Better }

// TraitsOf returns what a metric's name tells of it. It ignores case and a test_ or _test, and treats
// space, _, - and . alike. A leading neg_ negates a known loss, as in scikit-learn.
func TraitsOf(name string) Traits {
	name = strings.TrimSuffix(strings.TrimPrefix(canonical(Base(name)), "test_"), "_test")
	k := listed(name)
	if loss, ok := strings.CutPrefix(name, "neg_"); ok && k == unknown {
		if loss == "max_error" { // unlisted, since scikit-learn has given the bare name either sign
			return traits[errorSize].negated()
		}
		if t := traits[listed(loss)]; t.Better == Lower {
			return t.negated()
		}
	}
	return traits[k]
}

// variants are words that say which form of a metric was computed, and leave its direction and range as they are.
var variants = strings.Fields("macro micro weighted balanced bal ovr ovo uno harrell antolini ipcw top1 top5")

// listed looks a name up as it is, without the _score that ends scikit-learn's function names, and without its
// variants: cindex.uno is a C-index.
func listed(name string) kind {
	bare := strings.TrimSuffix(name, "_score")
	isVariant := func(word string) bool { return slices.Contains(variants, word) }
	stem := slices.DeleteFunc(strings.Split(bare, "_"), isVariant)
	return cmp.Or(kinds()[name], kinds()[bare], kinds()[strings.Join(stem, "_")])
}

func canonical(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' || r == '.' {
			return '_'
		}
		return r
	}, strings.ToLower(strings.TrimSpace(name)))
}
