package sheet

import (
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
)

var training = bayesopt.Definition{
	Params: []bayesopt.Spec{
		bayesopt.Float("lr", 0, 1).Spec(),
		{Name: "depth", Kind: bayesopt.ChoiceKind, Values: []any{"None", 3}},
	},
	Objectives: []bayesopt.Objective{{Name: "loss"}},
}

// exports each have a complete run, a failed one if the tool tells, a stopped one, and two that are left out.
var exports = []struct{ tool, content string }{
	{"Optuna", `,number,value,datetime_start,duration,params_depth,params_lr,user_attrs_note,state
0,0,0.5,2027-01-02 10:00:00.1,0 days 00:00:01,,0.1,a,COMPLETE
1,1,-1,2027-01-02 10:00:01.1,0 days 00:00:01,3.0,0.2,,FAIL
2,2,-2,2027-01-02 10:00:02.1,0 days 00:00:01,3.0,0.3,,PRUNED
3,3,-3,2027-01-02 10:00:03.1,,3.0,0.4,,RUNNING
4,4,,2027-01-02 10:00:04.1,,3.0,,,FAIL
`},
	{"Optuna", `,number,value,params,params,state
,,loss,depth,lr,
0,0,0.5,,0.1,COMPLETE
1,1,-1,3.0,0.2,FAIL
2,2,-2,3.0,0.3,PRUNED
3,3,-3,3.0,0.4,RUNNING
4,4,,,,WAITING
`},
	{"Ax", `,trial_index,arm_name,trial_status,generation_method,loss,lr,depth
0,0,0_0,COMPLETED,Sobol,0.5,0.1,None
1,1,1_0,FAILED,Sobol,-1,0.2,3
2,2,2_0,EARLY_STOPPED,Sobol,-2,0.3,3
3,3,3_0,RUNNING,BoTorch,-3,0.4,3
4,4,4_0,CANDIDATE,BoTorch,,0.5,3
`},
	{"MLflow", `run_id,experiment_id,status,metrics.loss,metrics.lr,params.lr,params.loss,params.depth,tags.status
a,1,FINISHED,0.5,9,0.1,mse,None,new
b,1,FAILED,-1,9,0.2,mse,3,new
c,1,KILLED,-2,9,0.3,mse,3,new
d,1,RUNNING,-3,9,0.4,mse,3,new
parent,1,FINISHED,-4,,,,,
`},
	{"MLflow", `Start Time,Duration,Run ID,Name,Source Type,Source Name,User,Status,depth,lr,loss,state
2027-01-02 10:00:00,1.2s,a,n,LOCAL,t.py,u,FINISHED,None,0.1,0.5,Ohio
2027-01-02 10:00:00,1.2s,b,n,LOCAL,t.py,u,FAILED,3,0.2,'-1,Ohio
2027-01-02 10:00:00,1.2s,c,n,LOCAL,t.py,u,KILLED,3,0.3,'-2,Ohio
2027-01-02 10:00:00,,d,n,LOCAL,t.py,u,RUNNING,3,0.4,'-3,Ohio
2027-01-02 10:00:00,,e,n,LOCAL,t.py,u,SCHEDULED,,,,Ohio
`},
	{"Weights & Biases", `"Name","State","Notes","Created","Runtime","Sweep","depth","lr","LR","loss"
"a","finished","-","2027-01-02T10:00:00.000Z","12","s","","0.1","9","0.5"
"b","crashed","-","2027-01-02T10:00:00.000Z","12","s","3","0.2","9","-1"
"c","killed","-","2027-01-02T10:00:00.000Z","12","s","3","0.3","9","-2"
"d","running","-","2027-01-02T10:00:00.000Z","12","s","3","0.4","9","-3"
"e","finished","-","2027-01-02T10:00:00.000Z","12","","","","","-4"
`},
	{"Ray Tune", `,loss,lr,done,training_iteration,trial_id,config/lr,config/depth,logdir
0,0.5,9,False,10,a_0,0.1,,a_0
1,-2,9,True,2,a_1,0.3,3.0,a_1
2,-3,9,False,4,a_2,0.4,3.0,a_2
3,,,,,a_3,0.5,3.0,a_3
`},
	{"Ray Tune", `trial_id,loss,done,training_iteration,config.lr,config.depth
a_0,0.5,True,10,0.1,
a_1,-2,True,2,0.3,3.0
a_2,-3,False,8,0.4,3.0
a_3,-4,False,9,0.5,3.0
`},
}

func TestExportsOfOtherTools(t *testing.T) {
	for _, export := range exports {
		want := []string{
			"0 [depth:None lr:0.1] [loss:0.5] <nil>",
			"0 [depth:3 lr:0.2] [loss:-1] marked as failed",
			"0 [depth:3 lr:0.3] [loss:-2] stopped early",
		}
		counts := "5 rows: 1 complete, 1 failed, 1 stopped early and 2 left out"
		if export.tool == "Ray Tune" {
			want = slices.Delete(want, 1, 2)
			counts = "4 rows: 1 complete, 0 failed, 1 stopped early and 2 left out"
		}
		if got := summary(export.content, training); got != strings.Join(want, "; ") {
			t.Errorf("%s\ngives %s", export.content, got)
			continue
		}
		s, _ := Read(fileOf(export.content, ""), training, historyOf(), nil)
		if !strings.HasPrefix(s.Notes[0], "The export of "+export.tool+" has "+counts) || s.Waiting != 2 {
			t.Errorf("%s\nleaves out %d, and says %q", export.content, s.Waiting, s.Notes)
		}
	}
}

// study has float parameters, and then objectives.
func study(params, objectives string) bayesopt.Definition {
	var d bayesopt.Definition
	for name := range strings.FieldsSeq(params) {
		d.Params = append(d.Params, bayesopt.Float(name, 0, 999).Spec())
	}
	for name := range strings.FieldsSeq(objectives) {
		d.Objectives = append(d.Objectives, bayesopt.Objective{Name: name})
	}
	return d
}

func TestWhichColumnStandsForWhat(t *testing.T) {
	for _, c := range []struct{ params, objectives, content, want string }{
		{"x", "duration", "number,value,duration,params_x\n0,1,0 days,2", "[x:2] [duration:1]"},
		{"x", "duration", "value_duration,duration,params_x\n1,0 days,2", "[x:2] [duration:1]"},
		{"value", "y", "number,value,datetime_start,params_value\n0,1,,2", "[value:2] [y:1]"},
		{"x", "y", "value,params_x,user_attrs_y\n1,2,3", "[x:2] [y:3]"},
		{"x", "b a", "values_0,values_1,params_x\n1,2,3", "[x:3] [a:2 b:1]"},
		{"x", "b a", "values,values,params\n0,1,x\n1,2,3", "[x:3] [a:2 b:1]"},
		{"x", "b a", "values_a,values_b,params_x\n1,2,3", "[x:3] [a:1 b:2]"},
		{"x", "y", "value_z,params_x\n1,2", "no column for y"},
		{"x", "y", "x,params_x,y\n1,2,3", "[x:1] [y:3]"},
		{"x", "runtime", "Name,State,Runtime,x,runtime\na,finished,1,2,3", "[x:2] [runtime:3]"},
		{"x", "runtime", "Name,State,Runtime,x\na,finished,1,2", "[x:2] [runtime:1]"},
		{"status", "y", "Status,y\n1,2", "[status:1] [y:2] <nil>"},
		{"x", "status", "run_id,x,status\na,1,2", "[x:1] [status:2] <nil>"},
		{"State", "y", "state,State,y\nfailed,1,2", "[State:1] [y:2] marked as failed"},
		{"status", "y", "Run ID,Status,status,y\na,FAILED,1,2", "[status:1] [y:2] marked as failed"},
		{"status", "y", "run_id,status,params.status,metrics.y\na,FAILED,1,2", "[status:1] [y:2] marked as failed"},
		{"x", "y", "trial_status,reason,x,y\nFAILED,no memory,1,", "[x:1] [] no memory"},
		{"x", "y", "config/x,y,training_iteration\n1,5,1\n2,6,2", "[x:1] [y:5] <nil>; 0 [x:2] [y:6] <nil>"},
		{"x", "y", "config/x,y,training_iteration,state\n7,5,1,complete\n8,6,2,", "[y:5] <nil>; 0 [x:8] [y:6] <nil>"},
		{"x", "y", "y,done,training_iteration,trial_id\n1,False,1,a", "like one trial's progress.csv"},
		{"x", "y", "config/x,y,training_iteration,done\n1,5,9,False\n2,6,9,True", "[y:5] <nil>; 0 [x:2] [y:6] <nil>"},
		{"x", "y", "config/loop/x,y,training_iteration,trial_id\n1,2,3,a", "x: no parameter matches config/loop/x;"},
		{"x z", "y", "config/loop/x,config/z,y\n1,2,3", "x: no parameter matches config/loop/x;"},
		{"x", "y", "config/x,y,trial_id\n1,2,a\n1,3,a", "row 3: the run a is in row 2 too"},
		{"x", "y", "Run ID,Status,x,y\na,UNFINISHED,1,2\nb,FAILED,3,", "[x:3] [] marked as failed"},
		{"x", "y", "value,params,state\n,,\n\ny,x,\n1,2,FAIL", "[x:2] [y:1] marked as failed"},
		{"x", "y", "value,params,state\n1,2,FAIL\ny,x,\n3,4,FAIL", "row 2: it stands between the two rows"},
		{"x", "y", "value,params,state\na note\n,x,\n3,4,FAIL", "row 2: it stands between the two rows"},
		{"x", "y", SQLiteMagic + "\x10\x00", "give tune import its path"},
		{"x", "y", "x,y,Status\n1,2,dubious", `row 2, column Status: "dubious" is not complete`},
		{"x", "y", "x,y,trial_status\n1,2,LOST", `row 2, column trial_status: "LOST" is not complete`},
		{"x", "y", "x,y\n1 cm,2 g\n3,4", `row 2, column y: "2 g" is not a number`},
	} {
		if got := summary(c.content, study(c.params, c.objectives)); !strings.Contains(got, c.want) {
			t.Errorf("%q\ngives %s\nwant %s", c.content, got, c.want)
		}
	}
}

func TestOnlyFinalResultsOfAnOwnSheetCount(t *testing.T) {
	const want = "0 [x:1] [y:5] <nil>; 0 [x:2] [] marked as failed; 0 [x:3] [] stopped early"
	for _, content := range []string{
		"x,y,Status\n1,5,OK\n2,n/a,Failed\n3,,cancelled\n4,0,In progress\n5,0,pending",
		"x,y,state,status\n1,5,,\n2,,complete,failed\n3,,killed,done\n4,0,running,",
		"NAME,x,y\nTYPE,DATA,DATA\n0,1,5\n1,2,FAILED\n2,3,pruned\n3,4,PENDING",
		"x,y\n(°C),%\n1,5\n2,error\n3,stopped\n4,running",
	} {
		if got := summary(content, study("x", "y")); got != want {
			t.Errorf("%q\ngives %s", content, got)
		}
	}
}

func TestASpreadsheetsRoundingIsUndone(t *testing.T) {
	for _, c := range []struct {
		exact      float64
		cell, want string
	}{
		{2.2846927e-06, "2.28E-06", "2.2846927e-06"},
		{2.2846927e-06, `"2,28E-06"`, "2.2846927e-06"},
		{2.2846927e-06, "2E-06", "2.2846927e-06"},
		{9.9961234e-06, "1.00E-05", "9.9961234e-06"},
		{0.00012345678, "0.000123457", "0.00012345678"},
		{0.4712345, "0.471", "0.4712345"},
		{2.2846927e-06, "2.00E-06", "2e-06"},
		{2.2846927e-06, "2.29E-06", "2.29e-06"},
		{0.4712345, "0.5", "0.5"},
		{123.45678, "123", "123"},
	} {
		trial := bayesopt.Trial{Number: 1, Origin: bayesopt.FromAsk}
		trial.Point = bayesopt.Point{"x": c.exact}
		if got := summary("trial,x,y\n1,"+c.cell+",5", study("x", "y"), trial); got != "1 [x:"+c.want+"] [y:5] <nil>" {
			t.Errorf("%v saved as %s gives %s", c.exact, c.cell, got)
		}
	}
}
