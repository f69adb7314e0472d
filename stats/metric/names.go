package metric

import (
	"strings"
	"sync"
)

// The names of metrics that are known but not computed, in canonical form. A column with a known name
// is taken for a metric, so names that are ambiguous in sign, or often mean something else, are absent.
//
//nolint:misspell // mlr3 has a measure that looks like a typo
const (
	lowerNames = `
		ibrier ibs integrated_brier_score crps nll negative_log_likelihood
		neg_log_likelihood neg_loglikelihood neg_log_lik neg_loglik
		error_rate misclassification_rate mmce mape smape mase msle rmsle medae mspe rmspe
		median_absolute_error mean_absolute_percentage_error mean_squared_log_error
		root_mean_squared_log_error mean_poisson_deviance mean_gamma_deviance mean_tweedie_deviance
		mean_pinball_loss hamming_loss hinge_loss zero_one_loss negative_likelihood_ratio
		mn_log_loss brier_class brier_survival brier_survival_integrated classification_cost
		huber_loss huber_loss_pseudo poisson_log_loss

		classif_ce classif_logloss classif_bbrier classif_mbrier classif_costs
		classif_fdr classif_fnr classif_fomr classif_fpr classif_fn classif_fp
		regr_mse regr_rmse regr_mae regr_mape regr_maxae regr_medae regr_medse regr_msle regr_rmsle
		regr_rae regr_rrse regr_rse regr_sae regr_smape regr_sse regr_pinball
		surv_brier surv_graf surv_intlogloss surv_logloss surv_rcll surv_schmid surv_dcalib
		surv_mae surv_mse surv_rmse`

	higherNames = `
		auprc aupr aucpr pr_auc prauc mcc sensitivity specificity ppv npv r_squared
		average_precision top_k_accuracy matthews_corrcoef cohen_kappa explained_variance
		positive_likelihood_ratio d2_absolute_error d2_brier d2_log_loss d2_pinball d2_tweedie
		roc_auc_ovr roc_auc_ovo roc_auc_ovr_weighted roc_auc_ovo_weighted auc_ovo auc_ovr
		adjusted_mutual_info adjusted_rand normalized_mutual_info fowlkes_mallows v_measure
		completeness_score homogeneity_score mutual_info_score rand_score ndcg
		f1 f1_macro f1_micro f1_weighted f1_samples f05 f2 fbeta macro_f1 micro_f1 weighted_f1
		precision precision_macro precision_micro precision_weighted precision_samples
		recall recall_macro recall_micro recall_weighted recall_samples
		jaccard jaccard_macro jaccard_micro jaccard_weighted jaccard_samples

		rsquared kappa roc sens spec pos_pred_value neg_pred_value
		mean_f1 mean_sensitivity mean_specificity mean_pos_pred_value mean_neg_pred_value
		mean_precision mean_recall mean_balanced_accuracy
		rsq rsq_trad ccc rpd rpiq iic kap f_meas j_index bal_accuracy gain_capture roc_aunp roc_aunu
		roc_auc_survival concordance_survival

		classif_acc classif_bacc classif_auc classif_prauc classif_mcc classif_fbeta classif_dor
		classif_mauc_au1p classif_mauc_au1u classif_mauc_aunp classif_mauc_aunu classif_mauc_mu
		classif_npv classif_ppv classif_precision classif_recall classif_sensitivity classif_specificity
		classif_tnr classif_tpr classif_tn classif_tp
		regr_rsq regr_ktau regr_srho
		surv_cindex surv_uno_auc surv_song_auc surv_hung_auc surv_chambless_auc`
)

var directions = sync.OnceValue(func() map[string]Direction {
	known := map[string]Direction{}
	for better, names := range map[Direction]string{Lower: lowerNames, Higher: higherNames} {
		for name := range strings.FieldsSeq(names) {
			known[name] = better
		}
	}
	for _, m := range computed {
		for _, name := range m.names {
			known[name] = m.better
		}
	}
	return known
})

// DirectionOf returns the direction of a metric with a well-known name, or "". It ignores case and a
// leading test_, and treats space, _, - and . alike.
func DirectionOf(name string) Direction {
	name = strings.TrimPrefix(canonical(name), "test_")
	if better := listed(name); better != "" {
		return better
	}
	negated, ok := strings.CutPrefix(name, "neg_")
	switch {
	case !ok || negated == "":
		return ""
	case listed(negated) == Higher:
		return Lower
	}
	return Higher
}

// listed looks a name up, with or without the _score that ends scikit-learn's function names.
func listed(name string) Direction {
	if better, ok := directions()[name]; ok {
		return better
	}
	return directions()[strings.TrimSuffix(name, "_score")]
}

func canonical(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' || r == '.' {
			return '_'
		}
		return r
	}, strings.ToLower(strings.TrimSpace(name)))
}
