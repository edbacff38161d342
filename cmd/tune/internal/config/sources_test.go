package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// study is the least that a file must say.
const study = "minimize: loss\nparameters: {x: {type: bool}}\n"

func mustLoad(t *testing.T, file string, args ...string) *Campaign {
	t.Helper()
	c, err := loaded(t, file, args...)
	if err != nil {
		t.Fatalf("%.200q with %q: %v", file, args, err)
	}
	return c
}

func wantError(t *testing.T, want, file string, args ...string) {
	t.Helper()
	if _, err := loaded(t, file, args...); !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("%.200q with %q gives %v\nwant %s", file, args, err, want)
	}
}

func TestEveryMergeCountsAndTheFirstWins(t *testing.T) {
	var bases []string
	for i := range 300 {
		bases = append(bases, fmt.Sprintf("{V%d: %[1]d, FIRST: %[1]d, OWN: %[1]d}", i))
	}
	env := mustLoad(t, study+"env: {<<: ["+strings.Join(bases, ", ")+"], OWN: mine}").Env
	if len(env) != 302 || env["V299"] != "299" || env["FIRST"] != "0" || env["OWN"] != "mine" {
		t.Errorf("env is %v", env)
	}

	env = mustLoad(t, study+"env: {<<: [{<<: {A: deep}}, {A: later, B: &name C}], *name : aliased}").Env
	if got := fmt.Sprint(env); got != "map[A:deep B:C C:aliased]" {
		t.Errorf("env is %s", got)
	}

	wantError(t, "over the limit of 10000 merges", study+"env: {<<: [&a {A: 1}"+strings.Repeat(", *a", mostMerges)+"]}")
}

func TestABillionLaughsAreMergedOnce(t *testing.T) {
	file := "minimize: loss\nparameters:\n  p0: &p0 {type: int, min: 1, max: 9, <<: *p0}\n"
	for i := 1; i <= 50; i++ {
		bases := strings.Repeat(fmt.Sprintf("*p%d, ", i-1), 20)
		file += fmt.Sprintf("  p%d: &p%[1]d {<<: [%s]}\n", i, bases)
	}
	if last := mustLoad(t, file).Params[50]; last.String() != "int from 1 to 9" {
		t.Errorf("the last parameter is %v", last)
	}
}

func TestAVariableReadsAsItsFlag(t *testing.T) {
	describe := func(c *Campaign) string {
		var rules []string
		for _, rule := range c.Options.Rules {
			rules = append(rules, rule.Text)
		}
		o := c.Options
		return fmt.Sprintf("%q %d %v %v %q slurm %v %q",
			c.Slots, o.Parallel, o.Objectives, o.Constraints, rules, c.Slurm != nil, c.Slurm)
	}
	for _, test := range []struct{ key, value, want string }{
		{"slots", "0,1", `["0" "1"] 2`},
		{"slots", "a, b, c", `["a" "b" "c"] 3`},
		{"minimize", "a,b", "[minimize a minimize b]"},
		{"maximize", "a, b", "[maximize a maximize b]"},
		{"minimize", "lat (ms,95%),b", "[minimize lat (ms,95%) minimize b]"},
		{"constraints", "a <= 1,b >= 2", "[a <= 1 b >= 2]"},
		{"rules", "x in [true, false]", `["x in [true, false]"]`},
		{"slurm", "-p gpu --comment='a b'", `slurm true ["-p" "gpu" "--comment=a b"]`},
		{"slurm", "--constraint=a|b,c", `slurm true ["--constraint=a|b,c"]`},
		{"slurm", "true", "slurm true []"},
		{"slurm", "no", "slurm false []"},
	} {
		t.Run(test.key, func(t *testing.T) {
			fromFlag := describe(mustLoad(t, study, "--"+test.key+"="+test.value))
			t.Setenv(variable(test.key), test.value)
			fromVariable := describe(mustLoad(t, study))
			if fromFlag != fromVariable || !strings.Contains(fromFlag, test.want) {
				t.Errorf("the flag gives %s, and the variable %s; want %s", fromFlag, fromVariable, test.want)
			}
		})
	}
	wantError(t, "--slots: a value is missing", study, "--slots=0,")
}

func TestAKeyWithNoValueIsNotDropped(t *testing.T) {
	c := mustLoad(t, study+"slurm:\n  # - --gres=gpu:1\nearly_stopping:\n  # grace: 5\n")
	if c.Slurm == nil || c.Options.EarlyStopping == nil {
		t.Errorf("slurm is %#v, and early stopping %v", c.Slurm, c.Options.EarlyStopping)
	}
	wantError(t, `slurm: "null" is not true, false or`, study+"slurm: null")
	wantError(t, `early_stopping: "~" is not true or false`, study+"early_stopping: ~")

	mustLoad(t, study+"rules:\nmaximize:\nconstraints:\nmetrics:\nenv:\ntemplates:\nslots:\n")
	const keys = "name storage noisy command prepare verify cleanup trials time timeout seed kernel"
	for key := range strings.FieldsSeq(keys) {
		wantError(t, "config.yaml:3: "+key+": the value is missing", study+key+":")
		if c := mustLoad(t, study+key+": null"); c.given[key].node != nil {
			t.Errorf("%s: null is not the default", key)
		}
	}
	if c := mustLoad(t, study+"trials:", "--trials=3"); c.Options.Trials != 3 {
		t.Errorf("a flag gives %d trials in place of the missing value", c.Options.Trials)
	}
}

func TestAStorageInTheHomeFolder(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)

	c := mustLoad(t, study+"\nstorage: ~/studies.db")
	if want := filepath.Join(home, "studies.db"); c.Storage != want {
		t.Errorf("the storage is %q, want %q", c.Storage, want)
	}
}
