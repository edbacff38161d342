//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv"
)

// A client talks to a tune rpc of its own.
type client struct {
	project
	server *process
	in     io.WriteCloser
	out    *bufio.Reader
}

type reply struct {
	ID     json.RawMessage
	Result struct {
		Trials  []bayesopt.Trial
		Stop    bool
		Failure string
	}
	Error struct {
		Code    int
		Message string
	}
}

// connect starts a server, and opens study 1 with further keys.
func (p project) connect(keys string) *client {
	p.Helper()
	c := &client{project: p, server: p.command("rpc")}
	c.server.Stdout = nil
	out, err := c.server.StdoutPipe()
	p.check(err)
	c.out = bufio.NewReader(out)
	c.in, err = c.server.StdinPipe()
	p.check(err)
	p.check(c.server.Start())
	c.call("open", `"config": {"minimize": "loss", "seed": 1, %s}`, keys)
	return c
}

const (
	inMemory = `"parameters": {"y": {"type": "int", "min": -999, "max": 999}, ` +
		`"x": {"type": "int", "min": -999, "max": 999}}`
	inFile = inMemory + `, "storage": "tune.db"`
)

func emptyProject(t *testing.T) project {
	t.Parallel()
	return project{T: t, dir: t.TempDir()}
}

func rpcRequest(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": %q, "params": {%s}}`, method, params)
}

func (c *client) send(line string) {
	c.Helper()
	_, err := fmt.Fprintln(c.in, line)
	c.check(err)
}

func (c *client) exchange(line string) string {
	c.Helper()
	c.send(line)
	answer, err := c.out.ReadString('\n')
	c.check(err)
	return strings.TrimSpace(answer)
}

func (c *client) try(line string) (r reply) {
	c.Helper()
	c.check(json.Unmarshal([]byte(c.exchange(line)), &r))
	return r
}

func (c *client) call(method, format string, args ...any) reply {
	c.Helper()
	line := rpcRequest(method, fmt.Sprintf(format, args...))
	r := c.try(line)
	if r.Error.Code != 0 {
		c.Fatalf("%s: %+v", line, r.Error)
	}
	return r
}

func (c *client) wantRefusal(line string, code int, cause string) {
	c.Helper()
	if got := c.try(line).Error; got.Code != code || !strings.Contains(got.Message, cause) {
		c.Errorf("%.200s gives %+v, want %d with %q", line, got, code, cause)
	}
}

func (c *client) ask() bayesopt.Trial {
	c.Helper()
	return c.call("ask", `"study": 1`).Result.Trials[0]
}

func (c *client) tell(trial int, params string) {
	c.Helper()
	c.call("tell", `"study": 1, "trial": %d, %s`, trial, params)
}

// end closes the input, and checks that the server has no more to say.
func (c *client) end() {
	c.Helper()
	c.check(c.in.Close())
	if rest, _ := io.ReadAll(c.out); len(rest) > 0 {
		c.Errorf("it went on with %s", rest)
	}
	c.wait(c.server, 0)
}

func (p project) wantStates(want string) {
	p.Helper()
	if got := p.states(); got != want {
		p.Errorf("the states are %q, want %q", got, want)
	}
}

func TestRPCTakesThePathOfTuneRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, bowl("", "trials: 12"))
	p.tune("run")
	c := p.connect(`"trials": 2, "parameters": {"x": {"type": "int", "min": -999, "max": 999}, ` +
		`"y": {"type": "int", "min": -999, "max": 999}}`)
	for _, want := range p.trials() {
		got := c.ask()
		if got.Number != want.Number || got.Seed != want.Seed || !maps.Equal(got.Point, want.Point) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		c.tell(got.Number, fmt.Sprintf(`"metrics": {"loss": %v}`, want.Metrics["loss"]))
	}
	c.end()
}

func TestRPCGoesOnAfterAnyBadLine(t *testing.T) {
	c := emptyProject(t).connect(inFile)
	c.ask()
	tell := func(params string) string { return rpcRequest("tell", `"study": 1, `+params) }
	open := func(keys string) string { return rpcRequest("open", `"config": {`+keys+`}`) }
	for _, bad := range []struct {
		line  string
		code  int
		cause string
	}{
		{`{"jsonrpc"`, -32700, "not JSON"},
		{`{} {}`, -32700, "not JSON"},
		{"\"\xff\"", -32700, "UTF-8"},
		{strings.Repeat("[", 20_000), -32700, "not JSON"},
		{strings.Repeat(" ", 16<<20) + "1", -32600, "longer than"},
		{`null`, -32600, "must be an object"},
		{`[]`, -32600, "a batch"},
		{`{"id": 1, "method": "ask"}`, -32600, "jsonrpc is missing"},
		{`{"jsonrpc": "1.0", "id": 1, "method": "ask"}`, -32600, `"2.0"`},
		{`{"jsonrpc": "2.0", "method": 1}`, -32600, "method must be a string"},
		{rpcRequest("aks", ""), -32601, "aks"},
		{`{"jsonrpc": "2.0", "id": 1, "method": "ask", "params": [1]}`, -32602, "params must be an object"},
		{rpcRequest("ask", `"study": 2`), -32602, "no open study 2"},
		{rpcRequest("ask", `"Study": 1`), -32602, `"Study"`},
		{rpcRequest("ask", `"study": 1, "n": 0`), -32602, "from 1 to"},
		{rpcRequest("ask", `"study": 1, "n": 1.5`), -32602, "n must be an integer"},
		{rpcRequest("ask", `"study": 1, "params": {"x": 1e9}`), -32602, "outside its range"},
		{rpcRequest("report", `"study": 1, "trial": 1, "metrics": {"loss": 1}`), -32602, "step is missing"},
		{tell(`"trial": 1`), -32602, "a metric is missing: loss"},
		{tell(`"trial": 1, "metrics": {"los": 1}`), -32602, "a metric is missing: loss"},
		{tell(`"trial": 1, "metrics": {"loss": true}`), -32602, "must be a number"},
		{tell(`"trial": 1, "metrics": {"loss": 1, "x": 2}`), -32602, "a parameter's name"},
		{tell(`"trial": 1, "failed": true, "stopped": true`), -32602, "not both"},
		{tell(`"trial": 2, "failed": true`), -32602, "no trial 2"},
		{open(""), -32602, "no parameters"},
		{rpcRequest("open", `"config": "config.yaml"`), -32602, "config"},
		{open(inMemory + `, "minimise": "loss"`), -32602, "minimise"},
		{open(inMemory + `, "minimize": "loss", "storage": "tune.db/under"`), -32000, "tune.db"},
	} {
		c.wantRefusal(bad.line, bad.code, bad.cause)
	}
	c.wantStates("r")
	c.tell(1, `"metrics": {"loss": 1}`)
	c.tell(1, `"metrics": {"loss": 1}`)
	c.wantRefusal(tell(`"trial": 1, "metrics": {"loss": 2}`), -32602, "another result")
	c.wantRefusal(open(inFile+`, "maximize": "gain"`), -32001, "gain")
	c.call("close", `"study": 1`)
	c.wantRefusal(rpcRequest("ask", `"study": 1`), -32602, "no open study 1")
	c.end()
	c.wantStates("c")
	c.wait(c.start("rpc", "--storage=tune.db"), 2)
}

func TestRPCEchoesIDsAndAnswersNoNotification(t *testing.T) {
	c := emptyProject(t).connect(inMemory)
	const ask = `"jsonrpc": "2.0", "method": "ask", "params": {"study": 1}`
	for _, id := range []string{`0`, `"<NaN>"`, `null`, `1.50`, `12345678901234567890123`, `{"a":[true]}`} {
		if got := c.try(`{"id": ` + id + `, ` + ask + `}`); string(got.ID) != id || len(got.Result.Trials) != 1 {
			t.Errorf("the id %s gives %+v", id, got)
		}
	}
	c.send("\r")
	c.send(`{` + ask + `}`)
	c.send(`[{"jsonrpc": "2.0", "method": "none"}]`)
	got := c.exchange(`[{` + ask + `}, 1, ` + rpcRequest("tell", `"study": 1, "trial": 8, "failed": true`) + `]`)
	const want = `[{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"a request must be an object"}},` +
		`{"jsonrpc":"2.0","id":1,"result":{}}]`
	if got != want {
		t.Errorf("the batch gives %s", got)
	}
	if got := c.exchange(rpcRequest("ask", `"study": 1`)); !strings.Contains(got, `{"number":9,"params":{"y":`) {
		t.Errorf("the parameters have lost their order: %s", got)
	}
	c.end()
	if !strings.Contains(c.server.stderr.String(), `no method "none"`) || c.read("tune.db") != "" {
		t.Errorf("a failure went untold, or a file was made: %s", &c.server.stderr)
	}
}

func TestRPCFailsATrialWhoseObjectiveIsNoNumber(t *testing.T) {
	c := emptyProject(t).connect(inFile + `, "max_failures": 2`)
	for _, value := range []string{`null`, `NaN`, `"NaN"`, `Infinity`, `-Infinity`, `-1e999`} {
		told := c.call("tell", `"study": 1, "trial": %d, "metrics": {"loss": %s}`, c.ask().Number, value)
		if !strings.HasPrefix(told.Result.Failure, "loss is ") {
			t.Errorf("%s gives the failure %q", value, told.Result.Failure)
		}
	}
	c.tell(c.ask().Number, `"metrics": {"loss": 2, "loss.stderr": 0.5, "NaN": 3, "extra": null}`)
	c.tell(c.ask().Number, `"failed": true, "metrics": {"cost": 4}`)
	c.tell(c.ask().Number, `"stopped": true, "metrics": {"cost": 5}`)
	c.ask()
	c.end()
	c.wantStates("ffffffcfsi")
	trials := c.trials()
	if !maps.Equal(trials[6].Metrics, bayesopt.Metrics{"loss": 2, "NaN": 3}) || trials[6].StdErrs["loss"] != 0.5 ||
		trials[7].Metrics["cost"] != 4 || trials[8].Metrics["cost"] != 5 {
		t.Errorf("%+v", trials[6:])
	}
}

func TestRPCGivesNoTrialsOnceTheSpaceIsUsedUp(t *testing.T) {
	c := emptyProject(t).connect(`"parameters": {"x": {"type": "int", "min": 1, "max": 3}}`)
	if got := c.call("ask", `"study": 1, "n": 5`).Result.Trials; len(got) != 3 {
		t.Errorf("%+v", got)
	}
	if got := c.exchange(rpcRequest("ask", `"study": 1`)); !strings.Contains(got, `"result":{"trials":[]}`) {
		t.Error(got)
	}
	c.end()
}

func TestRPCHandsBackLeasedTrialsAndKeepsPendingOnes(t *testing.T) {
	for name, end := range map[string]func(*client){
		"close": func(c *client) { c.call("close", `"study": 1`); defer c.end(); c.wantStates("ip") },
		"input": (*client).end,
		"term":  func(c *client) { c.signal(c.server, syscall.SIGTERM); c.wait(c.server, 143) },
	} {
		t.Run(name, func(t *testing.T) {
			first := emptyProject(t).connect(inFile)
			leased := first.ask()
			first.call("ask", `"study": 1, "pending": true`)
			first.wantStates("rp")
			end(first)
			if got := first.trials()[0]; got.State != bayesopt.Interrupted || got.Interruptions != 1 {
				t.Errorf("it was not handed back: %+v", got)
			}

			second := first.connect(inFile)
			if again := second.ask(); again.Number != 1 || !maps.Equal(again.Point, leased.Point) {
				t.Errorf("got %+v, want %+v", again, leased)
			}
			second.tell(1, `"metrics": {"loss": 1}`)
			second.tell(2, `"metrics": {"loss": 2}`)
			second.end()
			second.wantExactly(2)
		})
	}
}

func TestRPCRenewsLeasesWhileItsClientIsSilent(t *testing.T) {
	url := testenv.Postgres(t)
	c := emptyProject(t).connect(fmt.Sprintf(`%s, "storage": %q, "lease": "1s"`, inMemory, url))
	c.ask()
	database := testenv.Connect(t, url)
	revision := func() (latest int) {
		c.check(database.QueryRow(t.Context(), "SELECT revision FROM tune_studies").Scan(&latest))
		return latest
	}
	asked := revision()
	c.eventually("the lease is renewed twice", func() bool { return revision() >= asked+2 })
	c.tell(1, `"metrics": {"loss": 1}`)
	c.end()
}

func TestRPCStopsARunThatFallsBehind(t *testing.T) {
	for _, pending := range []bool{false, true} {
		t.Run(fmt.Sprint("pending=", pending), func(t *testing.T) {
			c := emptyProject(t).connect(inFile + `, "early_stopping": true, "metrics": {"loss": {"take": "best"}}`)
			const report = `"study": 1, "trial": %d, "step": %d, "metrics": {"loss": %d, "cost": %[2]d}`
			for _, loss := range []int{100, 200, 900} {
				number := c.call("ask", `"study": 1, "pending": %v`, pending).Result.Trials[0].Number
				step := 0
				for step < 20 && !c.call("report", report, number, step, loss+step).Result.Stop {
					step++
				}
				if step == 20 {
					c.wantRefusal(rpcRequest("report", fmt.Sprintf(report, number, 19, 0)), -32602, "after step 19")
					c.tell(number, fmt.Sprintf(`"metrics": {"loss": %d}`, loss))
				}
			}
			c.wantRefusal(rpcRequest("report", fmt.Sprintf(report, 3, 19, 0)), -32602, "trial 3 is stopped")
			c.end()
			c.wantStates("ccs")
			stopped := c.trials()[2]
			if !maps.Equal(stopped.Metrics, bayesopt.Metrics{"loss": 900, "cost": 2}) ||
				!slices.Equal(stopped.Curves["loss"].Values, []float64{900, 901, 902}) {
				t.Errorf("%+v", stopped)
			}
		})
	}
}

func TestRPCAsksForEachRepeatAlsoAfterARestart(t *testing.T) {
	const repeated = inFile + `, "repeats": 3`
	c := emptyProject(t).connect(repeated)
	seeds := map[int]bool{}
	for loss := range 3 {
		if loss == 2 {
			c.wantRefusal(rpcRequest("tell", `"study": 1, "trial": 1, "failed": true`), -32602, "next repeat")
			c.end()
			c = c.connect(repeated)
		}
		run := c.ask()
		seeds[run.Seed] = true
		c.tell(run.Number, fmt.Sprintf(`"metrics": {"loss": %d}`, loss))
	}
	c.end()
	c.wantExactly(1)
	if got := c.trials()[0]; len(seeds) != 3 || got.Metrics["loss"] != 1 {
		t.Errorf("the seeds are %v, and the trial is %+v", seeds, got)
	}
}
