package metric

import (
	"math"
	"os"
	"strings"
	"testing"
)

func TestDirectionOf(t *testing.T) {
	for want, names := range map[Direction]string{
		Lower: `loss,MSE,RMSE,ibrier,Log Loss,logLoss,log-loss,test_mean_squared_error,brier_score_loss,classif.ce,` +
			`regr.rmse,surv.graf,mn_log_loss,brier_class,neg_log_likelihood, mae ,mse_test`,
		Higher: `auc,acc,balacc,r2,C-index,Rsquared,Accuracy,Kappa,ROC,rsq,surv.cindex,classif.auc,f1_macro,f1_score,` +
			`test_roc_auc_ovr,test_neg_log_loss,neg_brier_score,neg_max_error,Prec.,uno_c@5,Neg_Pred_Value,` +
			`adjusted_rand_score,rand_score,d2_absolute_error_score,cohen_kappa_score,Balanced Accuracy,` +
			`balanced_acc,cindex.uno,uno_cindex,concordance_index_ipcw,AUC_macro,top1_acc,f1_macro_score`,
		"": `,score,test_score,error,time,max_error,bias,train_accuracy,train_neg_log_loss,RMSE_cv,RMSESD,neg_,test_,` +
			`rand,result,value,seed,regr.bias,mean_test_accuracy,neg_accuracy,neg_my_loss,neg_ll,recall@10,` +
			`weighted,uno,macro_score,auc_sd,cindex_train`,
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
	if !CanCompute("LogLoss") || CanCompute("rsq") || !strings.Contains(Convention("LogLoss"), "epsilon") ||
		Convention("mse") != "" {
		t.Error("logloss should be log_loss, and rsq, a squared correlation, should not be r2")
	}
}

func isChance(t Traits, v float64) bool { return math.Abs(v-t.Chance(v)) <= 1e-6*math.Abs(v) }

func TestTraits(t *testing.T) {
	for _, c := range []struct {
		name              string
		low, high         float64
		signed, isC, zero bool
		chance, notChance float64
	}{
		{"test_ROC-AUC", 0, 1, false, true, false, 0.5, 0.25},
		{"uno_c@2.5", 0, 1, false, true, false, 0.5, 0},
		{"classif.acc", 0, 1, false, false, false, 1.0 / 3, 0.3},
		{"mmce", 0, 1, false, false, false, 0.75, 0.25},
		{"brier", 0, 2, false, false, false, 0.25, 0.2},
		{"neg_log_loss", -inf, 0, true, false, false, -float64(float32(math.Log(3))), -1.1},
		{"mcc", -1, 1, true, false, true, 0, 0.5},
		{"r2", -inf, 1, true, false, false, 0, 1},
	} {
		got := TraitsOf(c.name)
		if got.Low != c.low || got.High != c.high || got.CanBeNegative() != c.signed || got.Concordance != c.isC ||
			got.ZeroIsDegenerate != c.zero || !isChance(got, c.chance) || isChance(got, c.notChance) {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
	if own := TraitsOf("bleu"); own.High != inf || own.CanBeNegative() || isChance(own, 0) {
		t.Errorf("bleu: %+v", own)
	}
}
