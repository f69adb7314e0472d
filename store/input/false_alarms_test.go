package input

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestSoundFilesRaiseNoQuestion(t *testing.T) {
	for _, c := range [][2]string{
		{"replicate,accuracy,n_errors\n1,1,0\n2,0.95,1\n3,0.85,3\n", ""},
		{
			"Resamples:,0,1\niris,0.9,0.8\nsonar,0.7,0.75\n",
			`map = ["replicate=Resamples:"]; melt = ['^(?P<split>\d+)$']; set = ["metric=auc"]`,
		},
		{"replicate,mse,tuned_on,train\n1,0.2,train,1\n", ""},
		{"replicate,mse,status\n1,0.2,ok\n2,NA,failed\n", ""},
		{"replicate,mse,status\n1,0.2,ok\n2,0,failed\n", `failed = ["status!=ok"]`},
		{
			"replicate,mse,handle_unknown,timeout,disease,state\n1,0.2,error,3600,heart " +
				"failure,TX\n2,1,ignore,1,none,NY\n", "",
		},
		{"case,loss,activity,success,status,fold_change\na,1,running,0,dead,2\nb,1,walking,1,alive,3\n", ""},
		{"replicate,mse,train_mse,mse_cv\n1,0.2,0.1,0.3\n", ""},
		{"replicate,mse\nlung,0.3\nstd,0.19\nALL,0.5\nveteran,0.2\n", ""},
		{"replicate,mse\ngbsg,0.24\nlung,0.31\nstd,0.19\n", ""},
		{"replicate,mse\niris,0.2\nsonar,0.3\nadult,0.25\nwine,0.25\n", ""},
		{"strategy,mse\nknn,1\nmice,2\nmean,4\n", ""},
		{"split,mse\ntrain/test split,1\n", ""},
		{"replicate,accuracy,kappa,r2,nll\n1,76,-0.2,-3,-1\n2,81.5,0.4,0.5,2\n", ""},
		{"replicate,mse\n1,0.4\n2,-0.02\n", ""},
		{"accuracy\n76\n", ""},
		{"replicate,strategy,mse,status\n1,a,1,public\n1,b,2,public\n2,a,1,private\n2,b,3,private\n", ""},
		{"replicate,strategy,mse,status\n1,a,1,open\n1,b,2,licensed\n2,a,1,open\n2,b,3,licensed\n", ""},
		{"strategy,mse,converged\nglm,1,TRUE\nforest,2,\n", ""},
		{"fold,precision,recall,f1\n0,0.5,0.4,0.44\n1,0.6,0.5,0.55\n2,0.7,0.6,0.65\n3,0,0,0\n", ""},
		{"fold,accuracy,f1\n0,1,1\n1,0,0\n2,1,0\n3,1,1\n", ""},
		{"rate;mse\n1,250;1,5\n0.125;1,2\n", `condition = ["rate"]`},
		{"rate,mse\n1.250,1.5\n", `condition = ["rate"]`},
		{casesWith("age", func(i int) any { return 40 + i/3 }), ""},
		{casesWith("stage", func(i int) any { return 1 + i*i%5%3 }), ""},
		{casesWith("site", func(i int) any { return string(rune('A' + i%3)) }), ""},
		{casesWith("image_id", func(i int) any { return i }), ""},
		{"replicate,mse\nShell,0.31\nEni,0.24\nBP,0.19\nTotal,0.27\n", ""},
		{"replicate,mse\nsim1,0.11111\nsim2,0.22222\nsim3,0.33333\nsim4,0.44444\nsim5,0.55555\n", ""},
		{"strategy,blocks,mse\na,mrna,1\nb,mirna,2\nc,cnv+mrna,1\nd,cnv+mirna,2\n", ""},
		{"strategy,blocks,mse\na,rna,1\nb,mrna+rna,2\nc,cnv,1\nd,snv+omic1,2\ne,omic2+block_a,2\nf,block_b,1\n", ""},
		{"replicate,mse\n1,0.24\n2,0.31\n3,0.2", ""},
		{"replicate,mse,seconds\n1,0.24,1.2345\n2,0.31,2", ""},
		{"replicate,case,truth,prediction\n1,1,a,A\n2,1,A,b\n", `metric = []`},
		{"case,truth,prediction\n1,-1,1\n2,1,1\n", `metric = ["accuracy"]`},
		{"split,case,truth,prediction\n1,a,1,1\n2,b,0,0.2\n", `metric = ["brier"]`},
		{"case,truth,prediction\n1,0,1\n2,1,5\n3,1,3\n", `metric = ["auc"]`},
		{"replicate,mse,status,note,budget\n1,1,0,no timeout,walltime\n2,2,0,squared error,epochs\n", ""},
		{"case,time,event,status,prediction\n1,1,1,2,0.5\n2,2,0,1,0.1\n", `metric = ["cindex"]`},
		{"split,mse\n10%,3\n90%,1\n50%,2\n", ""},
		{"case,reward\na,1\nb,-1\nc,0\n", `higher-is-better = ["reward"]`},
		{"seed,split,case,loss\n7,1,a,1\n8,2,b,1\n", ""},
	} {
		if _, s, err := readText(t, c[0], c[1]); err != nil || len(s.Notes) > 1 {
			t.Errorf("%q: got %+v, %v", c[0], s, err)
		}
	}
}

// Small tables with few digits and no final newline are where chance can most look like a fault.
func TestFalseAlarmsAreRare(t *testing.T) {
	const studies = 2000
	random, alarms := rand.New(rand.NewPCG(9, 10)), 0
	names := strings.Fields("iris wine adult sonar lung gbsg std veteran ALL breast colon glass")
	for range studies {
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		text, scale := "replicate,strategy,mse", math.Pow10(2+random.IntN(5))
		for _, name := range names[:4+random.IntN(8)] {
			level := 0.1 + 0.4*random.Float64()
			for _, strategy := range []string{"single", "late"} {
				text += fmt.Sprintf("\n%s,%s,%v", name, strategy,
					math.Round((level+0.02*random.NormFloat64())*scale)/scale)
			}
		}
		if _, _, err := readText(t, text, ""); err != nil {
			alarms++
			t.Log(err)
		}
	}
	if t.Logf("%d of %d", alarms, studies); alarms > studies/50 {
		t.Error("too many")
	}
}

// crossValidated is ten replicates of five folds, whose cases are drawn afresh or merely dealt again.
func crossValidated(random *rand.Rand, sameCases bool) string {
	text, losses := "replicate,split,mse\n", make([]float64, 100)
	for replicate := range 10 {
		for i := range losses {
			if replicate == 0 || !sameCases {
				losses[i] = random.ExpFloat64()
			}
		}
		random.Shuffle(len(losses), func(i, j int) { losses[i], losses[j] = losses[j], losses[i] })
		for fold := range 5 {
			refit := 0.02 * random.NormFloat64()
			text += fmt.Sprintf("%d,%d,%.4f\n", replicate, fold, stat.Mean(losses[20*fold:][:20], nil)+refit)
		}
	}
	return text
}

func TestRepeatsAreToldFromDataSetsByTheirScores(t *testing.T) {
	random, asked := rand.New(rand.NewPCG(3, 4)), map[bool]int{}
	for i := range 600 {
		if _, _, err := readText(t, crossValidated(random, i%2 == 0), ""); err != nil {
			asked[i%2 == 0]++
		}
	}
	if t.Log(asked); asked[true] < 285 || asked[false] > 3 {
		t.Errorf("of 300 each, asked about %d sets of repeats and %d of data sets", asked[true], asked[false])
	}
}

func TestATestScoreBesideCrossValidationIsToldByItsNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for optimism, asks := range map[float64]bool{0: false, 0.1: true} {
		text := "replicate,rmse,rmse_cv\n"
		for i := range 60 {
			text += fmt.Sprintf("%d,%v,%v\n", i, 1-optimism+0.03*random.NormFloat64(), 1+0.03*random.NormFloat64())
		}
		if _, _, err := readText(t, text, ""); (err != nil) != asks {
			t.Errorf("with an optimism of %v: %v", optimism, err)
		}
	}
}
