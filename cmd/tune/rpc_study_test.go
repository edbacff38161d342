//go:build unix

package main

import (
	"encoding/json"
	"strings"
	"testing"
)

// result returns the JSON of a method's result in study 1.
func (c *client) result(method, params string) string {
	c.Helper()
	answer := c.exchange(rpcRequest(method, strings.TrimSuffix(`"study": 1,`+params, ",")))
	var r struct{ Result json.RawMessage }
	c.check(json.Unmarshal([]byte(answer), &r))
	if r.Result == nil {
		c.Fatalf("%s: %s", method, answer)
	}
	return string(r.Result)
}

func TestRPCGivesTheFormsOfTheCommands(t *testing.T) {
	t.Parallel()
	p := newProject(t, bowl("", "trials: 1"))
	p.tune("run")
	c := p.connect(`"storage": "tune.db"`)
	p.tune("run", "--trials=9") // which the open study must see

	printed := func(args ...string) string {
		lines := strings.TrimSpace(p.tune(append(args, "--format=json")...))
		return strings.ReplaceAll(lines, "\n", ",")
	}
	for _, test := range []struct{ method, params, want string }{
		{method: "trials", want: `{"trials":[` + printed("trials") + `]}`},
		{method: "best", want: `{"trials":[` + printed("best") + `]}`},
		{method: "status", want: printed("status")},
		{method: "predict", params: `"params": {"x": 3}`, want: `{"predictions":[` + printed("predict", "x=3") + `]}`},
	} {
		if got := c.result(test.method, test.params); got != test.want {
			t.Errorf("%s gives\n%s, want\n%s", test.method, got, test.want)
		}
	}
	c.end()
}

func TestRPCKeepsATrialRunningAfterASlipInItsResult(t *testing.T) {
	p := emptyProject(t)
	c := p.connect(`"storage": "tune.db", "parameters": {"on": {"type": "bool"}, ` +
		`"size": {"type": "int", "min": "1MB", "max": "1GB", "when": "on"}}`)
	c.result("ask", `"params": {"on": false}`)
	for params, cause := range map[string]string{
		`"value": 1, "params": {"on": true}`:            "size",
		`"value": 1, "params": {"on": true, "size": 5}`: "size",
		`"value": 1, "metrics": {"loss": 2}`:            "not both",
		`"value": "1"`:                                  "a number",
		`"value": 1, "reason": "none"`:                  "failed",
	} {
		c.wantRefusal(rpcRequest("tell", `"study": 1, "trial": 1, `+params), -32602, cause)
	}
	p.wantStates("r")
	c.tell(1, `"value": 1, "params": {"on": true, "size": "0.5GB"}`)
	if got := c.result("best", ""); !strings.Contains(got, `"params":{"on":true,"size":"512MB"}`) {
		t.Error(got)
	}
	c.end()
	p.wantStates("c")
}

func TestRPCEndsACampaignAsTuneRunDoes(t *testing.T) {
	p := emptyProject(t)
	c := p.connect(inFile + `, "trials": 3, "max_failures": 2`)
	runAll := func(result string) {
		for {
			trials := c.call("next", `"study": 1`).Result.Trials
			if len(trials) == 0 {
				return
			}
			c.tell(trials[0].Number, result)
		}
	}
	c.wantRefusal(rpcRequest("next", `"study": 1`), -32602, "begun")
	c.wantRefusal(rpcRequest("begin", `"study": 1, "config": {"seed": 2}`), -32602, "seed")

	c.result("begin", "")
	runAll(`"failed": true, "reason": "no licence"`)
	c.wantRefusal(rpcRequest("end", `"study": 1`), -32000, "2 in a row, and the last was trial 2: no licence")

	c.result("begin", "")
	runAll(`"value": 1`)
	c.result("end", "")
	p.wantStates("ccc")

	other := p.connect(inFile)
	other.result("begin", `"config": {"trials": 4}`)
	other.result("next", "")
	c.result("begin", `"config": {"trials": 4}`)
	if got := c.result("next", ""); got != `{"trials":[],"wait":true}` {
		t.Errorf("beside another's trial, next gives %s", got)
	}
	other.result("end", "")
	runAll(`"value": 2`)
	p.wantStates("cccc")
	other.end()
	c.end()
}
