package input

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ceteris/store/advice"
	"ceteris/store/input/mapping"
)

// pasted adds an answer to a mapping.
func pasted(t *testing.T, m Mapping, answer advice.Answer) Mapping {
	for _, s := range answer.Settings {
		form := "%s = [%q]"
		if s.Name == advice.RowNames {
			form = "%s = %q"
		}
		more, err := mapping.Parse("answer", fmt.Appendf(nil, form, s.Name, s.Value()))
		if err != nil {
			t.Fatal(err)
		}
		// On a command line, two flags for one role add up.
		roles := slices.Concat(m.Map, more.Map)
		m = m.With(more)
		m.Map = roles
	}
	return m
}

// wideRows has, for each data set, the scores of four models and three descriptors.
func wideRows(n int) (text string) {
	for i := range n {
		x := math.Sqrt(float64(i) + 0.3)
		text += fmt.Sprintf("%c-set,%.3f,%.3f,%.3f,%.3f,%d,%.2f,%d\n",
			'p'+i, x, x*x, x+0.4, 1/x, 100+i*i*37, x/9, 20+i%3)
	}
	return text
}

func TestTextAmongMeltedModelsIsNamed(t *testing.T) {
	const text = "data,a,b,taxon,assay\nx,0.7,0.8,Virus,Binding\n"
	const melt = `map = ["replicate=data"]; melt = ['^(?P<family>.+)$']; set = ["metric=auc"]`
	_, _, err := readText(t, text, melt)
	wantError(t, err, "column taxon", "--drop-column taxon --drop-column assay")
	mustRead(t, text, melt+`; drop-column = ["taxon", "assay"]`)
}

func TestRowsWithNoKeyCanBeNumbered(t *testing.T) {
	const text = "strategy,auc\na,0.7\na,0.8\n"
	_, _, err := readText(t, text, "")
	wantError(t, err, "--map split=@row")
	mustRead(t, text, `map = ["split=@row"]`)
}

// Each file raises one question, which has the answer named. Every answer that it offers is then run.
func TestQuestionsAndTheirAnswers(t *testing.T) {
	const (
		cases = "strategy,case,truth,prediction\n"
		wide  = `map = ["replicate=data"]; melt = ['^(?P<strategy>a|b)$']; set = ["metric=mse"]`
	)
	for _, c := range []struct{ name, text, mapping, answer string }{
		{
			"status", "replicate,mse,status\n1,0.2,ok\n2,0,TIMEOUT\n3,1,DNF\n",
			"", "--failed status=TIMEOUT --failed status=DNF",
		},
		{
			"a status half answered", "replicate,mse,State\n1,2,COMPLETE\n2,1,FAIL\n3,1,RUNNING\n",
			`failed = ["state=fail"]`, "--failed State=RUNNING",
		},
		{"a status under any name", "replicate,mse,how\n1,0.2,\n2,0,timed out\n", "", "--failed 'how=timed out'"},
		{
			"one job's status", "replicate,mse,job_status\n1,0.2,CANCELLED by 7\n", "",
			"--as-written 'job_status=CANCELLED by 7'",
		},
		{"a count of errors", "replicate,mse,errors_cnt\n1,0.2,0\n2,0.25,1\n", "", "--failed errors_cnt=1"},
		{
			"sizes among melted models", "data,a,b,c,d,rows,share,classes\n" + wideRows(8),
			`map = ["replicate=data"]; melt = ['^(?P<family>.+)$']; set = ["metric=mse"]`,
			"--drop-column rows --drop-column share --drop-column classes",
		},
		{"a blank status", "replicate,mse,status\n1,0.2,ok\n2,9,\n", "", "--failed status="},
		{"a missing exit code", "replicate,mse,exit_code\n1,0.2,0\n2,9,NA\n", "", "--failed exit_code=NA"},
		{"a blank flag of success", "replicate,mse,finished\n1,0.2,True\n2,9,\n", "", "--failed finished="},
		{
			"a status in German",
			"replicate,strategy,mse,status\n1,a,1,fertig\n1,b,2,fertig\n2,a,1,fertig\n2,b,9,Abbruch\n",
			"", "--failed 'status!=fertig'",
		},
		{"a perfect and a worthless fit", "fold,MAE,R2\n0,1.3,0.5\n1,-0.0,0.0\n", "", "--failed MAE=0"},
		{
			"zeros for a classifier", "fold,Recall,Accuracy\n0,0,0.81\n1,0.4,0.78\n2,0.5,0.84\n3,0,0\n", "",
			"--failed Accuracy=0",
		},
		{"zeros in a long table", "fold,metric,value\n0,mae,1\n0,r2,0.5\n1,mae,0\n1,r2,0\n", "", "--failed value=0"},
		{
			"zeros beside a true one", "fold,metric,value\n0,mae,1\n0,r2,0\n1,mae,0\n1,r2,0\n", "",
			"--failed @line=stdin:4 --failed @line=stdin:5",
		},
		{
			"thousands among decimal commas", "n;mse\n100;1,5\n2.000;1,2\n", `condition = ["n"]`,
			"--relabel n:2.000=2000",
		},
		{"thousands among decimal points", "noise_block;mse\n1,000;1.2\n", "", "--relabel noise_block:1,000=1000"},
		{"thousands in an attribute", "replicate;size;mse\na;1.250;1,2\n", "", "--relabel size:1.250=1250"},
		{"an RMSE of one case", "split,case,truth,prediction\n1,a,1,2\n2,b,1,3\n", `metric = ["rmse"]`, "--metric mse"},
		{
			"an AUC of one case", "split,case,truth,prediction\n1,a,1,0.6\n2,b,0,0.2\n", `metric = ["auc"]`,
			"--metric brier",
		},
		{"folds called k", "k,case,loss\n1,a,1\n2,b,1\n", "", "--map split=k"},
		{"folds by their sizes", casesWith("Teil", func(i int) any { return i % 7 }), "", "--map split=Teil"},
		{"patients", casesWith("patient_id", func(i int) any { return 100 + i/3 }), "", "--map cluster=patient_id"},
		{"passages", casesWith("Text", func(i int) any { return fmt.Sprint("p", i/4) }), "", "--map cluster=Text"},
		{"a flag of success", "replicate,mse,converged\n1,0.2,TRUE\n2,9,FALSE\n", "", "--failed converged=FALSE"},
		{"a flag of failure", "replicate,mse,timed_out\n1,0.2,0\n2,9,1\n", "", "--failed timed_out=1"},
		{"an exit code", "replicate,mse,exit_code\n1,0.2,0\n2,9,137\n", "", "--failed exit_code=137"},
		{
			"an error's text", "replicate,mse,error\n1,0.2,\n2,9,singular matrix\n",
			"", "--where 'error!=singular matrix'",
		},
		{"an exit code and a signal", "replicate,mse,ExitCode\n1,0.2,0:0\n2,9,0:15\n", "", "--failed ExitCode=0:15"},
		{"a status in numbers", "replicate,mse,status\n1,0.2,0\n2,9,1\n", "", "--failed 'status!=0'"},
		{"a status that is false", "replicate,mse,status\n1,0.2,True\n2,9,False\n", "", "--failed status=False"},
		{
			"an enumeration", "replicate,mse,status\n1,0.2,Status.SUCCESS\n2,9,Status.MEMOUT\n",
			"", "--failed status=Status.MEMOUT",
		},
		{
			"a limit reached", "replicate,mse,stop_reason\n1,0.2,tolerance\n2,9,max_time\n", "",
			"--failed stop_reason=max_time",
		},
		{
			"a failure in a remark", "replicate,mse,note\n1,0.2,\n2,9,CUDA out of memory\n", "",
			"--failed 'note=CUDA out of memory'",
		},
		{
			"a fit that did not converge", "replicate,mse,note\n1,0.2,\n2,9,did not converge\n",
			"", "--failed 'note=did not converge'",
		},
		{"a status in unknown words", "replicate,mse,jobState\n1,0.2,CD\n2,9,TO\n", "", "--failed 'jobState!=CD'"},
		{"a flag with a prefix", "replicate,mse,fit_failed\n1,0.2,0\n2,9,1\n", "", "--failed fit_failed=1"},
		{
			"an exception on a case", "case,loss,error\na,0,\nb,1,RateLimitError\nc,1,wrong unit\n", "",
			"--failed error=RateLimitError",
		},
		{
			"a status beside predictions", "split,case,loss,status\n1,a,1,done\n2,a,1,killed\n",
			"", "--failed status=killed",
		},

		{"training rows", "replicate,mse,part\n1,0.2,test\n2,0.1,Train\n", "", "--where part=test"},
		{"training rows only", "replicate,mse,phase\n1,0.2,train\n", "", "--as-written phase=train"},
		{"a flag of training", "case,loss,is_train\na,1,True\nb,2,False\n", "", "--where is_train=False"},
		{"three subsets", "case,loss,set\na,1,val\nb,1,test\nc,1,train\n", "", "--where set=val"},
		{"two held-out sets", "split,mse\nval,1\ntest,1\n", "", "--where split=test"},
		{
			"a training split", "set,fold,mse\ntest,1,1\nTrain,1,0\n", `map = ["split=set", "split=fold"]`,
			"--where set=test",
		},
		{"an apparent split", "split,mse\nBootstrap1,1\nApparent,0\n", "", "--where 'split!=Apparent'"},
		{
			"a split that is not the split", "split,fold,case,loss\ntrain,1,a,1\ntest,1,b,1\n",
			`map = ["split=fold"]`, "--where split=test",
		},
		{"training columns", "loss,auc,val_loss\n1,0.5,2\n", "", "--map value=val_loss"},
		{
			"training columns of other tools", "Accuracy,eval/accuracy\n0.9,0.7\n", "",
			"--higher-is-better eval/accuracy",
		},
		{"training columns beside cross-validation", "auc,cv_auc,cv_auc_sd\n0.9,0.7,0.1\n", "", "--map value=cv_auc"},
		{"training columns beside a mean", "rmse,rmse_mean_oof\n1,2\n", "", "--map value=rmse_mean_oof"},
		{"scores on two subsets", "best_val_acc,best_test_acc\n0.9,0.7\n", "", "--map value=best_test_acc  "},
		{"scores with a spread", "acc_mean,acc_std\n0.9,0.1\n", "", "--map value=acc_mean --higher-is-better acc_mean"},
		{"training columns in camel case", "acc,valAcc\n0.9,0.7\n", "", "--map value=valAcc"},
		{"training columns with brackets", "AUC,AUC (test)\n0.9,0.7\n", "", "--map 'value=AUC (test)'"},

		{
			"merged folds", "repeat,fold,case,loss\n1,1,a,1\n1,2,b,1\n", `map = ["split=repeat"]`,
			"--map split=repeat --map split=fold",
		},
		{"merged resamples", "Resample,case,loss\nx,a,1\ny,b,1\n", "", "--map split=Resample"},
		{
			"repeats as replicates", "id,fold,mse\nRepeat1,1,1\nRepeat2,1,2\n", `map = ["replicate=id"]`,
			"--map split=id --map split=fold",
		},
		{"caret's resamples", "replicate,mse\nFold1.Rep1,1\nFold2.Rep1,2\n", "", "--map split=replicate"},
		{
			"folds as part of the replicate", "task,cv_fold,mse\na,1,1\na,2,2\n",
			`map = ["replicate=task", "replicate=cv_fold"]`, "--map split=cv_fold",
		},
		{"repeats by their numbers", crossValidated(rand.New(rand.NewPCG(1, 2)), true), "", "agree far better"},
		{"merged data sets", "dataset,split,mse\nx,1,1\ny,2,1\n", "", "--map replicate=dataset"},

		{"a mean", "split,mse\n1,1\n2,2\nMean,7\n", "", "--where 'split!=Mean'"},
		{"a mean in the midst", "replicate,mse\nlung,1\nmean,2\nwine,3\n", "", "--where 'replicate!=mean'"},
		{
			"a mean for each model", "family,fold,mse\na,1,1\na,2,2\na,avg,1.5\nb,1,1\nb,2,4\nb,avg,2.5\n", "",
			"--where 'fold!=avg'",
		},
		{
			"a mean and a spread", "fold,mse\n0,1\n1,2\nMean,1.5\nStd,0.5\n", "",
			"--where 'fold!=Mean' --where 'fold!=Std'",
		},
		{"a spread alone", "replicate,mse\na,1.1\nsd,1\nb,2.1\nc,3.1\n", "", "--where 'replicate!=sd'"},
		{
			"a mean of joined splits", "rep,fold,mse\n1,1,1\n1,2,3\n1,mean,2\n2,1,1\n",
			`map = ["split=rep", "split=fold"]`, "--where 'fold!=mean'",
		},
		{
			"ranks", "data,a,b\nx,1,2\ny,3,4\nAvg. rank,1,2\nWins,2,0\n", wide,
			"--where 'data!=Avg. rank' --where 'data!=Wins'",
		},
		{
			"a mean in German", "data,a,b\nx,0.112,0.5\ny,0.341,0.7\nz,0.207,0.933\nMittelwert,0.22,0.711\n", wide,
			"--where 'data!=Mittelwert'",
		},
		{"a mean with its count", "data,a,b\nx,1,2\ny,3,4\nMean (n=2),2,3\n", wide, "--where 'data!=Mean (n=2)'"},
		{
			"tallies", "data,a,b\nx,1,2\ny,3,4\n# best,2,0\np-value,1,0.5\nWin rate,1,0\n", wide,
			"--where 'data!=# best' --where 'data!=p-value' --where 'data!=Win rate'",
		},
		{
			"a description", "split,mse\n1,1\n2,3\ncount,2\nmean,2\nmin,1\n50%,2\nmax,3\n", "",
			"--where 'split!=count' --where 'split!=mean' --where 'split!=min' --where 'split!=max' " +
				"--where 'split!=50%'",
		},
		{
			"a mean that comes first, with a digit", "data,a,b\nGemiddelde van 3,0.2201,0.7113\nx,0.1122,0.5005\n" +
				"y,0.3411,0.7003\nz,0.2071,0.9332\n", wide, "--where 'data!=Gemiddelde van 3'",
		},
		{
			"a median in the midst",
			"data,a,b\nx,0.1122,0.5005\ny,0.3411,0.7003\nMediana,0.2071,0.7003\nz,0.2071,0.9332\n",
			wide, "--where 'data!=Mediana'",
		},
		{
			"a mean for each group of data sets",
			"data,a,b\np,0.11221,0.50052\nq,0.34113,0.70031\nr,0.20712,0.93324\n" +
				"Vision,0.22015,0.71136\ns,0.61327,0.10458\nt,0.84211,0.31277\n" +
				"u,0.70583,0.45691\nText,0.72040,0.29142\n",
			wide, "--where 'data!=Vision' --where 'data!=Text'",
		},
		{
			"a mean and a spread in German", "data,a,b\nx,0.112,0.5\ny,0.341,0.7\nz,0.207,0.933\nMittel,0.22,0.711\n" +
				"Streuung,0.115,0.217\n", wide, "--where 'data!=Mittel' --where 'data!=Streuung'",
		},
		{
			"a mean of few digits, in a phrase",
			"data,a,b\nx,0.11,0.5\nAverage of 3 cohorts,0.22,0.71\ny,0.34,0.7\nz,0.21,0.93\n",
			wide, "--where 'data!=Average of 3 cohorts'",
		},
		{
			"a mean of the models",
			"replicate,a,b,c,Moyenne\n1,0.1122,0.3411,0.2071,0.2201\n2,0.5005,0.7003,0.9332,0.7113\n",
			`melt = ['(?P<strategy>.+)']; set = ["metric=mse"]`, "--where 'strategy!=Moyenne'",
		},
		{"a total of the data sets", "replicate,mse\nx,1.5\ny,2.25\nTotal,3.75\n", "", "--where 'replicate!=Total'"},
		{
			"a total of all cases", "replicate,mse,n_test\nx,1,30\ny,5,10\nTotal,2,40\n", "",
			"--where 'replicate!=Total'",
		},
		{"a total", "family,mse\na,1\nb,1\nTotal,5\n", "", "--where 'family!=Total'"},

		{
			"a misspelt block", "strategy,mse\nmirna,1\nrna_mirna,2\nmiran_cnv,3\nmiran_rna_cnv,4\nmirna_methy,5\n",
			`map = ["blocks=strategy"]; block-separator = "_"`,
			"--relabel strategy:miran_cnv=mirna_cnv --relabel strategy:miran_rna_cnv=mirna_rna_cnv",
		},
		{"a block in capitals", "strategy,blocks,mse\na,rna,1\nb,RNA + cnv,2\n", "", "blocks:RNA + cnv=rna+cnv"},
		{"a block that lacks a letter", "strategy,blocks,mse\na,methyl,1\nb,rna+methy,2\n", "", "=rna+methyl"},

		{"a torn value", "replicate,mse\n1,0.2412\n2,0.3112\n3,0.2", "", "--where '@line!=stdin:4'"},
		{"a torn label", "mse,replicate,strategy\n1,1,early\n2,2,ea", "", "--as-written @last-line"},
		{"row names or a stray tab", "replicate\tmse\tseconds\n1\t0.5\t6.5\t\n2\t0.7\t8.5\t\n", "", "--row-names no"},
		{"a metric named twice", "metric,acc\nauc,0.2\n", `map = ["value=acc"]`, "--drop-column metric"},
		{"an unknown metric", "metric,value\nregret,1\n", "", "--lower-is-better regret"},
		{"a negated loss", "replicate,mae\n1,-0.2\n2,0\n", "", "--higher-is-better mae"},
		{"a loss that was not negated", "replicate,neg_mse\n1,0.2\n", "", "--lower-is-better neg_mse"},
		{"a setting named like a metric", "replicate,mse,precision\n1,1,32\n2,2,32\n", "", "--condition precision"},
		{"a code for a failure", "replicate,auc\n1,0.7\n2,-1\n", "", "--failed value=-1"},
		{
			"a code among cases", "case,correct\na,1\nb,-100\nc,0\n", `higher-is-better = ["correct"]`,
			"--failed correct=-100",
		},
		{
			"a code among cases, a row each", "case,metric,value\na,accuracy,1\nb,accuracy,-1\nc,accuracy,1\n", "",
			"--where 'value!=-1'",
		},
		{
			"a censoring for the event", "case,time,CNSR,prediction\na,1,0,2\nb,2,1,1\n",
			`map = ["event=CNSR"]; metric = ["cindex"]`, "--relabel CNSR:0=1 --relabel CNSR:1=0",
		},
		{"a value beyond a percentage", "replicate,accuracy\n1,70\n2,999\n", "", "--failed value=999"},

		{
			"a misspelt class", cases + "a,1,yes,Yes\na,2,no,no\n", `metric = ["accuracy"]`,
			"--relabel prediction:Yes=yes",
		},
		{"padding", cases + "a,1,-100.0,0\na,2,1,1\n", `metric = ["accuracy"]`, "--where 'truth!=-100'"},
		{"padding in words", cases + "a,1,<pad>,x\na,2,x,x\n", `metric = ["accuracy"]`, "--where 'truth!=<pad>'"},
		{
			"classes for probabilities", cases + "a,1,1,1\na,2,0,1\nb,1,1,0.7\nb,2,0,0\n", `metric = ["roc_auc"]`,
			"--where 'strategy!=a'",
		},
		{
			"classes as signs", cases + "a,1,1,1\na,2,0,-1\nb,1,1,2.5\nb,2,0,-1\n", `metric = ["auc"]`,
			"--where 'strategy!=a'",
		},
		{
			"classes coded otherwise", cases + "a,1,2,2\na,2,1,1\n", `metric = ["auc"]; positive = "2"`,
			"--as-written prediction=default/a",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, _, err := readText(t, c.text, c.mapping)
			var asked advice.Questions
			if wantError(t, err, c.answer); !errors.As(err, &asked) || len(asked) != 1 {
				t.Fatalf("want one question, got %v", err)
			}
			for _, answer := range asked[0].Answers {
				request := Request{Paths: []string{"-"}, Stdin: strings.NewReader(c.text), Mapping: pasted(t,
					mappingOf(t, c.mapping), answer)}
				if _, _, err := Read(t.Context(), request); err != nil {
					t.Errorf("%v: %v", answer, err)
				}
			}
		})
	}
}

func TestWordsAsScoresOfCasesCanBeRelabelled(t *testing.T) {
	const text, declared = "case,correct\na,yes\nb,no\nc,yes\nd,yes\n", `higher-is-better = ["correct"]`
	_, _, err := readText(t, text, declared)
	wantError(t, err, "--relabel correct:yes=NUMBER")
	b, _, err := readText(t, text, declared+`; relabel = ["correct:yes=1", "correct:no=0"]`)
	if err != nil || b.Series[0].Scores[0].Value != 0.75 {
		t.Errorf("got %+v, %v", b, err)
	}
}

func TestASwapThatFindsNoLabelIsNoAnswer(t *testing.T) {
	_, _, err := readText(t, "case,time,censored,prediction\na,1,FALSE,2\nb,2,TRUE,1\n",
		`map = ["event=censored"]; metric = ["cindex"]; relabel = ["censored:0=1", "censored:1=0"]`)
	wantError(t, err, "--as-written censored")
}

func TestAllQuestionsComeAtOnce(t *testing.T) {
	_, _, err := readText(t,
		"replicate,loss,val_loss,part,status,seed\n1,1,1,test,ok,1\n1,2,1,test,ok,2\n"+
			"2,1,1,train,timeout,1\nMean,1,1,test,ok,1\n", "")
	wantError(t, err, "5 questions", "--map value=val_loss", "--failed status=timeout", "--where part=test",
		"replicate!=Mean", "--map split=seed")

	// The training rows are the conflict's cause, so it is no question of its own.
	_, _, err = readText(t, "replicate,mse,part\n1,1,test\n1,0,train\n", "")
	if asked := (advice.Questions{}); !errors.As(err, &asked) || len(asked) != 1 {
		t.Errorf("got %v", err)
	}
}

// casesWith is two models' losses on 60 cases, with one more column that describes each case.
func casesWith(column string, label func(i int) any) string {
	text := "strategy,case,loss," + column + "\n"
	for i := range 120 {
		text += fmt.Sprintf("%c,%d,%d,%v\n", 'a'+i/60, i%60, i, label(i%60))
	}
	return text
}

func TestFoldersWithNoRoleAreAskedAbout(t *testing.T) {
	results := files{"n=100/a.csv": "replicate,mse\n1,1\n", "n=400/a.csv": "replicate,mse\n2,1\n"}
	_, _, err := readFiles(t, results, Request{})
	var asked advice.Questions
	if wantError(t, err, "n=100 and n=400", "--condition n"); !errors.As(err, &asked) {
		t.Fatal(err)
	}
	for _, answer := range asked[0].Answers {
		if _, _, err := readFiles(t, results, Request{Mapping: pasted(t, Mapping{}, answer)}); err != nil {
			t.Errorf("%v: %v", answer, err)
		}
	}
	jobs := files{"job=1/a.csv": "replicate,mse\n1,1\n", "job=2/a.csv": "replicate,mse\n2,1\n"}
	if _, _, err := readFiles(t, jobs, Request{}); err != nil {
		t.Error(err)
	}
}
