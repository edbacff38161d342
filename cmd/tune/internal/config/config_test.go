package config

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"

	"github.com/tune/tune/bayesopt"
)

func loaded(t *testing.T, file string, args ...string) (*Campaign, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	AddPlaceFlags(flags)
	AddCampaignFlags(flags)
	if err := errors.Join(os.WriteFile(DefaultFile, []byte(file), 0o600), flags.Parse(args)); err != nil {
		t.Fatal(err)
	}
	return Flags{Set: flags, Command: flags.Args()}.Load()
}

func describeAll(params []bayesopt.Spec) (lines string) {
	for _, p := range params {
		lines += fmt.Sprintf("%s: %v %#v\n", p.Name, p, p.Values)
	}
	return strings.NewReplacer(" []interface {}(nil)", "", "[]interface {}", "").Replace(lines)
}

func TestASyntaxErrorPointsToANoBreakSpace(t *testing.T) {
	_, err := loaded(t, "seed: 1\nminimize:\u00a0loss\ntrials: 5\n")
	if err == nil || !strings.Contains(err.Error(), "line 2 has a no-break space") {
		t.Errorf("the error is %v", err)
	}
}

func TestNamesAndValuesStayAsWritten(t *testing.T) {
	const file = `
parameters:
  model.LR: &range {type: float, min: 1e-5, max: 1E-1, log: yes}
  C: {<<: *range, max: 1_000}
  c: {type: choice, values: [true, 1.0, 010, no, null, "2", 2024-01-01], default: 010}
  python: {type: choice, values: [3.1, 3.10]}
  batch: {type: choice, values: [64, 16], default: 16}
  rate: {type: choice, values: [1e-3, 0.10], ordered: false}
command: [run, {args}, "--x=1,2", 010]
env: {Path_Case: 1.10}
minimize: loss
timeout: 1d 2h
seed: 9007199254740993
`
	const want = `model.LR: float from 1e-05 to 0.1, on a log scale
C: float from 1e-05 to 1000, on a log scale
c: one of true, 1.0, 010, no, null, 2, 2024-01-01; default 010 {true, 1, "010", "no", "null", "2", "2024-01-01"}
python: one of 3.1, 3.10 {"3.1", "3.10"}
batch: one of 16, 64 (ordered); default 16 {64, 16}
rate: one of 1e-3, 0.10 {0.001, 0.1}
[run {args} --x=1,2 010] map[Path_Case:1.10] 26h0m0s 9007199254740993`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	windows := "\ufeff" + strings.ReplaceAll(file, "\n", " \r\n")
	for _, saved := range []string{file, windows, wide, "---" + file + "---\n"} {
		c, err := loaded(t, saved)
		if err != nil {
			t.Fatal(err)
		}
		if got := describeAll(c.Params) + fmt.Sprint(c.Command, c.Env, c.Timeout, c.Options.Seed); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestErrorsNameTheFileLineAndKey(t *testing.T) {
	const start = "minimize: loss\nparameters:\n  lr: {type: float, min: 0, max: 1}\n"
	for rest, want := range map[string]string{
		"trails: 5":                          "4: trails: there is no such key: did you mean trials?",
		"constraints: [lat < 5ms]":           "write `lat < 5`, and under metrics, `lat: {unit: ms}`",
		"constraints: [wall_time <= 5 ms]":   "has a unit, and a bound is a plain number: give it in seconds",
		"constraints: [max_rss <= 1GB]":      "give it in bytes",
		"timout:":                            "4: timout: there is no such key",
		"trials: 2.9":                        "4: trials: 2.9 is not a whole number",
		"timeout: 30":                        `4: timeout: "30" is not a positive time with a unit`,
		"target: .inf":                       "4: target: \".inf\" is not a finite number",
		"seed: -1":                           "4: seed:",
		"minimize: x":                        "4: minimize: it is given twice, first on line 1",
		"maximize: loss":                     "4: maximize: loss is an objective twice",
		"maximize: lr":                       "4: maximize: lr is the name of a parameter",
		"---\ntrials: 3":                     "5: a second document",
		"\ttrials: 3":                        "4: found",
		"  n:":                               "4: parameters.n: describe the parameter",
		"  n: {type: int, min: 1}":           "4: parameters.n: it needs the key max",
		"  n: {type: int, min: 1.5, max: 3}": "4: parameters.n: min, max and step of an int must be whole",
		"  n: {type: float, min: 0,5, max: 3}": "4: parameters.n.5: there is no such key: " +
			"a number needs a decimal point",
		"  n:\n    type: bool\n    log: true": "6: parameters.n.log: a parameter of type bool " +
			"does not take this key",
		"  n: {type: choice, values: [a, a]}": "4: parameters.n: the value a is listed twice",
		"  n: {type: bool, default: maybe}":   "4: parameters.n.default:",
		"  n: {type: bool, when: lrr > 0}": "4: parameters.n.when: lrr is not a parameter " +
			"that can be read here (text needs quotes): did you mean lr?",
		"  state: {type: bool}":                  "4: parameters.state: this name is taken",
		"rules:\n- lr > 0\n- lr + 1":             "6: rules: expected bool",
		"constraints: [lr <= 3]":                 "4: constraints: lr is a parameter",
		"constraints: [p99 <= fifty]":            "4: constraints: \"p99 <= fifty\" is not a metric",
		"metrics: {loss: {regex: '('}}":          "4: metrics.loss: error parsing regexp",
		"command: run {lr} | tail":               "4: command: it has an unquoted |",
		"command: run {lr} {lrr}":                "4: command: {lrr} is not a parameter: did you mean lr?",
		"command: run {lr} --epochs={epochs}":    "4: command: {epochs} is not a parameter",
		"command: A=1 run {lr}":                  "4: command: it starts with A=1",
		"command: run {{lr}} ${lr}":              "3: parameters.lr: it reaches the program in no way",
		"command: [run, --lr={lr}]":              `quote text that holds braces`,
		"command: run {lr}\nenv: {A: '{slott}'}": "5: env.A: {slott} is not a parameter",
		"slurm: [-N1, --output=x]":               "4: slurm: leave out --output=x",
		"slurm: [-n, 2]":                         "4: slurm: leave out -n",
		"command: run {lr:.3f}":                  "4: command: {lr:.3f}: a placeholder takes no format",
		"command: |\n  make\n  run {lr}":         "4: command: it has a second line",
		"slots: [0]\nparallel: 2":                "4: slots: there are 1 for 2 workers",

		"  c: {type: choice, values: [sgd]}\nrules: [c == 'sdg']":              `5: rules: c is never the text "sdg"`,
		"  c: {type: choice, values: ['a;b']}\ncommand: bash -ec 'x {lr} {c}'": `5: command: {c} can be "a;b"`,
		strings.Repeat("#", 5<<20):                                             " it is over the limit",
	} {
		_, err := loaded(t, start+rest+"\n")
		_, ok := errors.AsType[*Error](err)
		if !ok || !strings.HasPrefix(err.Error(), "config.yaml:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q gives %v\nwant %s", rest, err, want)
		}
	}
}

func TestFlagsBeatVariablesBeatTheFile(t *testing.T) {
	t.Setenv("TUNE_TRIALS", "2")
	t.Setenv("TUNE_TIME", "2h")
	t.Setenv("TUNE_PARAMETERS", "hides nothing")
	c, err := loaded(t, "{trials: 1, time: 1h, repeats: 7, seed: 4, minimize: a, parameters: {x: {type: bool}}}",
		"--trials=3", "--seed=0", "--maximize=b,c", "--max_failures=0")
	if err != nil {
		t.Fatal(err)
	}
	o := c.Options
	fromFlags := o.Trials == 3 && o.Seed != 0 && o.Seed != 4 && o.MaxFailures == 0 &&
		fmt.Sprint(o.Objectives) == "[maximize b maximize c]"
	fromVariable := o.Time == 2*time.Hour
	fromFile := o.Repeats == 7
	if !fromFlags || !fromVariable || !fromFile {
		t.Errorf("the options are %+v", o)
	}
}

func TestShorthand(t *testing.T) {
	for values, want := range map[string]string{
		"1..8":                        "int from 1 to 8",
		"-5.0..5":                     "float from -5 to 5",
		"1e0..1e3:log":                "float from 1 to 1000, on a log scale",
		"0..0.5:step=0.1:default=0.2": "in steps of 0.1; default 0.2",
		"true,false":                  "bool",
		"a:b,../c":                    "one of a:b, ../c",
		"4,2:unordered":               "one of 4, 2 {4, 2}",
		"0..1":                        "x=0.0..1.0 for any number between, or x=0,1",
		"1-8":                         "write a range",
		"0,1..0,5":                    "write a range",
		"[64,64]":                     "values: [[64, 64]] in config.yaml",
		"(64,),(64,64)":               "as in 'x=[64],[64,64]'",
		"1..8:lg":                     "write a range",
		"":                            "write a range",
		"8..1":                        "min (8) is above max (1)",
		"0..9:log":                    "above zero",
	} {
		c, err := loaded(t, "", "-p", "x="+values, "--minimize=y")
		got := fmt.Sprint(err)
		if err == nil {
			got = describeAll(c.Params)
		}
		if !strings.Contains(got, want) {
			t.Errorf("x=%s gives %s, want %s", values, got, want)
		}
	}
}

func TestExpressions(t *testing.T) {
	params := []bayesopt.Spec{
		bayesopt.Float("model.lr", 0, 1).Spec(),
		bayesopt.Int("max", 1, 9).Spec(),
		bayesopt.Choice("a-b", "x", "y").Spec(),
		bayesopt.Int("off", 1, 9).Spec(),
	}
	point := bayesopt.Point{"model.lr": 0.5, "max": 4, "a-b": "x"}
	for source, want := range map[string][2]bool{ // as a condition, and as a rule
		"model.lr * max ** 2 <= 8":              {true, true},
		"max / 8 > 0.4 && max % 2 == 1":         {false, false},
		`$env["a-b"] in ["x"]`:                  {true, true},
		"max - (1 - 2) == 5":                    {true, true},
		"off != 3":                              {false, true},
		"off > 3 || max == 4":                   {true, true},
		"off > 3 and max == 5":                  {false, false},
		"max > 8 ? off < 2 : model.lr < 0.1":    {false, false},
		"max % (max - 4) == 0 or not (max > 1)": {false, false},
	} {
		for i, condition := range []bool{true, false} {
			parse := bayesopt.ParseRule
			if condition {
				parse = bayesopt.ParseCondition
			}
			if rule, err := parse(source, params); err != nil || rule.Holds(point) != want[i] {
				t.Errorf("%s (as a condition: %v) is not %v: %v", source, condition, want[i], err)
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("parameters: {a: &x {type: choice, values: [1, b], when: 'c > 1'}, c: {<<: *x}}\n" +
		"minimize: [v]\ncommand: x {args}\nrules: a == 1")
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := loaded(t, file); err != nil && !strings.HasPrefix(err.Error(), "config.yaml") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
