package metric

import (
	"os"
	"strings"
	"testing"
)

func TestDirectionOf(t *testing.T) {
	for want, names := range map[Direction]string{
		Lower: `loss,MSE,RMSE,ibrier,Log Loss,logLoss,log-loss,test_mean_squared_error,brier_score_loss,classif.ce,` +
			`regr.rmse,surv.graf,mn_log_loss,brier_class,neg_log_likelihood, mae `,
		Higher: `auc,acc,balacc,r2,C-index,Rsquared,Accuracy,Kappa,ROC,rsq,surv.cindex,classif.auc,f1_macro,f1_score,` +
			`test_roc_auc_ovr,test_neg_log_loss,neg_brier_score,neg_max_error,Prec.,uno_c@5,Neg_Pred_Value,` +
			`adjusted_rand_score,rand_score,d2_absolute_error_score,cohen_kappa_score,Balanced Accuracy`,
		"": `,score,test_score,error,time,max_error,bias,train_accuracy,train_neg_log_loss,RMSE_cv,RMSESD,neg_,test_,` +
			`rand,result,value,seed,regr.bias,mean_test_accuracy,neg_accuracy,neg_my_loss,neg_ll,recall@10`,
	} {
		for name := range strings.SplitSeq(names, ",") {
			if got := DirectionOf(name); got != want {
				t.Errorf("DirectionOf(%q) = %q, want %q", name, got, want)
			}
		}
	}
}

func TestEachNameIsCanonicalAndListedOnce(t *testing.T) {
	var names []string
	for _, list := range uncomputed {
		names = append(names, strings.Fields(list)...)
	}
	for _, m := range computed {
		names = append(names, m.names...)
	}
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] || canonical(name) != name {
			t.Errorf("%s is repeated, or not canonical", name)
		}
		seen[name] = true
	}
}

func TestTheManualListsEveryName(t *testing.T) {
	page, err := os.ReadFile("../../docs/metrics.md")
	if err != nil {
		t.Fatal(err)
	}
	manual := canonical(string(page))
	for name := range kinds() {
		if !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("docs/metrics.md lacks %s", name)
		}
	}
}

func TestAliasesShareAConvention(t *testing.T) {
	if !CanCompute("LogLoss") || CanCompute("rsq") || !strings.Contains(Convention("LogLoss"), "epsilon") || Convention("mse") != "" {
		t.Error("logloss should be log_loss, and rsq, a squared correlation, should not be r2")
	}
}
