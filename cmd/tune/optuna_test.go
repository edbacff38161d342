//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/optuna"
	"github.com/tune/tune/storage"
)

func newBareProject(t *testing.T) project { return project{T: t, dir: t.TempDir()} }

// wantImport runs tune import, and checks its exit status and a part of what it says.
func (p project) wantImport(status int, want string, args ...string) {
	p.Helper()
	c := p.start(append([]string{"import"}, args...)...)
	p.wait(c, status)
	if !strings.Contains(c.stderr.String(), want) {
		p.Errorf("tune import %v says %q, want %q", args, &c.stderr, want)
	}
}

func (p project) wantBest(number int) {
	p.Helper()
	var best bayesopt.Trial
	p.check(json.Unmarshal([]byte(p.tune("best", "--format=json")), &best))
	if best.Number != number {
		p.Errorf("the best is %+v, want trial %d", best, number)
	}
}

// storedStudy opens the project's study through the library.
func (p project) storedStudy() *bayesopt.Study {
	p.Helper()
	db, err := storage.OpenReadOnly(p.Context(), filepath.Join(p.dir, "tune.db"))
	p.check(err)
	p.Cleanup(func() { p.check(db.Close()) })
	study, err := bayesopt.Open(p.Context(), nil, bayesopt.Options{Name: "default", Store: db})
	p.check(err)
	return study
}

func (p project) wantSpace(want ...string) {
	p.Helper()
	var got []string
	for _, spec := range p.storedStudy().Definition().Params {
		got = append(got, spec.Name+": "+spec.String())
	}
	if !slices.Equal(got, want) {
		p.Errorf("the space is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestOptunaStatesNeverCountAsResults(t *testing.T) {
	p := newBareProject(t)
	f := newOptunaFile(p, "MAXIMIZE")
	f.trial("COMPLETE", 2).float("x", 0.1).float("y", 0.1).report(0, 1).report(10, 1.5).report(20, 2)
	f.trial("COMPLETE", 3).float("x", 0.2).float("y", 0.2).attribute("size", "7").attribute("host", `"a"`)
	f.trial("PRUNED", 9).float("x", 0.3).float("y", 0.3).report(10, 9).report(0, 8)
	f.trial("FAIL").float("x", 0.4) // before it asked for y
	f.trial("COMPLETE", 0).float("x", 0.5).float("y", 0.5)
	f.exec(`UPDATE trial_values SET value = NULL, value_type = 'INF_POS' WHERE trial_id = ` + latestTrial)
	f.trial("FAIL").trial("WAITING").trial("RUNNING").float("x", 0.6).float("y", 0.6).report(0, 99)

	p.wantImport(0, "Imported 5 results; 0 known already; 3 trials without a result.", "o.db")
	p.wantImport(0, "Imported 0 results; 5 known already", "o.db")
	p.wantSpace("x: float from 0 to 1", "y: float from 0 to 1")
	p.wantBest(2)
	if got := p.states(); got != "ccsff" {
		t.Errorf("the states are %s", got)
	}
	trials := p.storedStudy().Trials()
	pruned := trials[2]
	curve := pruned.Curves["value"]
	if fmt.Sprint(curve.Positions, curve.Values) != "[0 10] [8 9]" || len(pruned.Forecast) != 1 {
		t.Errorf("the pruned trial is %+v", pruned)
	}
	if fmt.Sprint(trials[1].Metrics) != "map[size:7 value:3]" || pruned.Finished.Sub(pruned.Started) != time.Minute {
		t.Errorf("the trials are %+v", trials)
	}

	f.exec(`UPDATE trials SET state = 'PRUNED' WHERE state = 'RUNNING'`)
	f.trial("COMPLETE", 4).param("x", 2, "Float", `"low": 0.5, "high": 3.0`).float("y", -1) // y was enqueued
	p.wantImport(0, "Imported 2 results; 5 known already", "o.db")
	p.wantSpace("x: float from 0 to 3", "y: float from -1 to 1")
	p.wantBest(7)
	p.tune("report")
	p.write("trials.csv", p.tune("trials", "--format=csv"))
	p.wantImport(0, "Imported 0 results", "trials.csv")
}

func TestOptunaFileByItsURLAndBesideOtherStudies(t *testing.T) {
	p := newBareProject(t)
	newOptunaFile(p, "MINIMIZE").trial("COMPLETE", 1).float("x", 0.1)

	p.wantImport(0, "Imported 1 result", "sqlite:///o.db", "--name", "relative")
	p.wantImport(0, "Imported 1 result", "sqlite:///"+filepath.Join(p.dir, "o.db#first"), "--name", "absolute")
	p.wantImport(2, "a --name of its own", "o.db")

	p.write("config.yaml", "parameters: {x: {type: float, min: 0, max: 1}}\nminimize: a\nconstraints: [b < 1]\n")
	p.wantImport(2, "import it under a new name", "o.db")
}

func TestModelLearnsFromPrunedTrials(t *testing.T) {
	p := newBareProject(t)
	f := newOptunaFile(p, "MINIMIZE")
	for i := range 12 {
		x := float64(i) / 20
		f.trial("COMPLETE", x).float("x", x).report(0, x+1).report(1, x+0.5).report(2, x)
	}
	f.trial("PRUNED", 1.4).float("x", 0.9).report(0, 1.9).report(1, 1.4)
	f.trial("PRUNED").float("x", 0.8).report(0, 1.8) // Optuna stores no value if the last step was NaN
	p.wantImport(0, "Imported 14 results", "o.db")

	estimates, err := p.storedStudy().Predict(t.Context(), bayesopt.Point{"x": 0.9})
	p.check(err)
	if got := estimates[0]["value"].Value; got < 0.6 || got > 1.3 {
		t.Errorf("the pruned trial is estimated at %v, and would have ended at 0.9", got)
	}
}

func TestOptunaConditions(t *testing.T) {
	const optimizers = `["sgd", "adam", null]`
	p := newBareProject(t)
	f := newOptunaFile(p, "MINIMIZE")
	f.trial("COMPLETE", 1).choice("opt.name", 0, optimizers).int("layers", 1, 3).choice("nesterov", 1, "[true, false]")
	f.trial("COMPLETE", 2).choice("opt.name", 1, optimizers).int("layers", 1, 3).float("late", 0.5)
	f.trial("COMPLETE", 3).choice("opt.name", 2, optimizers).int("layers", 2, 3).float("units", 0.5)
	f.trial("COMPLETE", 4).choice("opt.name", 0, optimizers).int("layers", 3, 3).float("units", 0.5).
		choice("nesterov", 0, "[true, false]").float("damping", 0.5)
	f.trial("COMPLETE", 5).choice("opt.name", 0, optimizers).int("layers", 3, 3).float("units", 0.5).
		choice("nesterov", 1, "[true, false]").float("late", 0.1)
	f.trial("FAIL").choice("opt.name", 0, optimizers)

	p.wantImport(0, "Only some trials have late", "o.db")
	p.wantSpace(
		"opt.name: one of sgd, adam, None",
		"layers: int from 1 to 3",
		`nesterov: bool; when $env["opt.name"] == "sgd"`,
		"late: float from 0 to 1; when an unknown condition holds",
		"units: float from 0 to 1; when layers >= 2",
		"damping: float from 0 to 1; when nesterov == true",
	)
	p.wantBest(1)
	p.tune("ask", "-n", "12")
	for _, trial := range p.trials()[6:] {
		if trial.Point["late"] == nil || (trial.Point["nesterov"] != nil) != (trial.Point["opt.name"] == "sgd") {
			t.Errorf("%v was suggested", trial.Point)
		}
	}

	// What Optuna runs later may refute a condition, and bring a parameter.
	f.trial("COMPLETE", 0).choice("opt.name", 1, optimizers).int("layers", 1, 3).float("units", 0.1).float("new", 1)
	p.wantImport(0, "Imported 1 result; 6 known already", "o.db")
	p.wantBest(19)
	if got := fmt.Sprint(p.trials()[18].Point); got != "map[layers:1 new:1 opt.name:adam units:0.1]" {
		t.Errorf("the new trial is at %s", got)
	}
}

func TestOptunaConstraints(t *testing.T) {
	const plain = "parameters: {x: {type: float, min: 0, max: 1}}\nminimize: loss\n"
	for config, want := range map[string]string{
		"":    "Imported 4 results",
		plain: "2 trials broke a constraint in Optuna",
		plain + "constraints: [constraint_0 <= 0]": "Imported 4 results",
	} {
		p := newProject(t, config)
		f := newOptunaFile(p, "MINIMIZE")
		f.trial("COMPLETE", 1).float("x", 0.1).constraints("[0.5]")
		f.trial("COMPLETE", 2).float("x", 0.2).constraints("[Infinity]")
		f.trial("COMPLETE", 3).float("x", 0.3).constraints("[0]")
		f.trial("COMPLETE", 4).float("x", 0.4).constraints("null")
		p.wantImport(0, want, "o.db")
		p.wantImport(0, "Imported 0 results", "o.db")
		p.wantBest(3)
		if state := p.trials()[3].State; state != bayesopt.Complete {
			t.Errorf("a trial without constraints is %s", state)
		}
	}
}

func TestOptunaConstraintsByName(t *testing.T) {
	p := newProject(t, "")
	f := newOptunaFile(p, "MINIMIZE")
	const set = `INSERT INTO trial_system_attributes VALUES (` + latestTrial + `, 'constraints:' || ?, ?)`
	f.trial("COMPLETE", 1).float("x", 0.1).exec(set, "size", "0.5").exec(set, "time", "-1")
	f.trial("COMPLETE", 2).float("x", 0.2).exec(set, "time", "2").exec(set, "size", "-1")
	f.trial("COMPLETE", 3).float("x", 0.3).exec(set, "time", "0").exec(set, "size", "-1")
	p.wantImport(0, "Imported 3 results", "o.db")
	p.wantBest(3)
}

func TestOptunaFileIsMatchedToConfig(t *testing.T) {
	const x = "x: {type: float, min: 0, max: 1}"
	const both = "parameters: {" + x + ", norm: {type: choice, values: [none, batch]}}\n"
	const goals = "maximize: acc\nminimize: time\n"
	for _, c := range []struct {
		config, names string
		status        int
		want          string
	}{
		{config: both + goals, want: "map[acc:2 mem:5 time:1]"},
		{config: both + "maximize: acc", names: `["time", "acc"]`, want: "map[acc:2 mem:5 time:1]"},
		{config: both + "minimize: mem", want: "map[mem:5 values_0:1 values_1:2]"},
		{config: "", names: `["time", "x"]`, want: "map[mem:5 time:1 values_1:2]"},
		{
			config: both + goals, names: `["acc", "time"]`, status: 2,
			want: "its objective was to minimize acc, and this study's is to maximize acc",
		},
		{config: both + goals, names: `["a", "b"]`, status: 2, want: "only a, b, mem"},
		{config: both + "minimize: [a, b]", status: 2, want: "no metric a, only values_0, values_1, mem"},
		{config: "parameters: {" + x + "}\n" + goals, status: 2, want: "also differ in norm"},
		{
			config: "parameters: {" + x + ", norm: {type: choice, values: [none, layer]}}\n" + goals, status: 2,
			want: `Optuna's trial 1: parameter norm: "batch" is not one of`,
		},
	} {
		p := newProject(t, c.config)
		f := newOptunaFile(p, "MINIMIZE", "MAXIMIZE")
		if c.names != "" {
			f.exec(`INSERT INTO study_system_attributes VALUES (1, 'study:metric_names', ?)`, c.names)
		}
		for i := range 2 {
			f.trial("COMPLETE", 1, 2).float("x", 0.5).choice("norm", i, `[null, "batch"]`).int("fixed", 1, 1)
			f.attribute("mem", "5")
		}
		if c.status != 0 {
			p.wantImport(c.status, c.want, "o.db")
			continue
		}
		p.wantImport(0, "Imported 2 results", "o.db")
		if got := fmt.Sprint(p.trials()[0].Metrics); got != c.want {
			t.Errorf("with %q, the metrics are %s, want %s", c.config, got, c.want)
		}
	}
}

func TestUnnamedOptunaObjectivesGoInOrder(t *testing.T) {
	p := newProject(t, "parameters: {x: {type: float, min: 0, max: 1}}\nminimize: [time, loss]\nmaximize: acc")
	newOptunaFile(p, "MINIMIZE", "MAXIMIZE", "MINIMIZE").trial("COMPLETE", 1, 2, 3).float("x", 0.5)
	p.wantImport(0, "taken to be time, acc, loss, in that order", "o.db")
	if got := fmt.Sprint(p.trials()[0].Metrics); got != "map[acc:2 loss:3 time:1]" {
		t.Errorf("the metrics are %s", got)
	}
}

func TestConfigCarriesOptunaStudyOn(t *testing.T) {
	p := newBareProject(t)
	f := newOptunaFile(p, "MINIMIZE").trial("COMPLETE", 5).int("n", 5, 9)
	p.wantImport(0, "Imported 1 result", "o.db")
	p.write("config.yaml", "parameters: {n: {type: int, min: 1, max: 6}}\nminimize: value\ntrials: 2\n"+
		`command: [echo, "value: {n}"]`)
	p.tune("run")

	p.check(os.Remove(filepath.Join(p.dir, "config.yaml")))
	f.trial("COMPLETE", 8).int("n", 8, 9)
	p.wantImport(0, "Imported 1 result; 1 known already", "o.db")
	p.wantSpace("n: int from 1 to 6")
	if got := p.states(); got != "cccc" {
		t.Errorf("the states are %s", got)
	}
}

func TestChoosingAmongOptunaStudies(t *testing.T) {
	p := newBareProject(t)
	f := newOptunaFile(p, "MINIMIZE").trial("COMPLETE", 1).float("x", 0.1)
	f.study("run#2", "MINIMIZE").trial("COMPLETE", 2).float("x", 0.2).trial("FAIL").float("x", 0.3)

	p.wantImport(2, "it holds 2 studies: first, run#2", "o.db")
	p.wantImport(2, `no study "third", only first, run#2`, "o.db#third")
	p.wantImport(0, "Imported 2 results", "o.db#run#2")
	p.wantImport(2, `imported from Optuna's study "run#2", and this is "first"`, "o.db#first")
	p.wantImport(0, "Imported 1 result", "o.db", "--name=first")
}

func TestOptunaSchemas(t *testing.T) {
	for statement, want := range map[string]string{
		`UPDATE alembic_version SET version_num = 'v9.0.0.a'`: `its schema "v9.0.0.a" is none`,
		`UPDATE alembic_version SET version_num = 'v1.3.0.a'`: "optuna storage upgrade",
		`DROP TABLE trial_params`:                             "not one of Optuna's",
		`UPDATE trials SET state = 'PAUSED'`:                  `trial 0: its state "PAUSED"`,
		`UPDATE study_directions SET direction = 'NOT_SET'`:   `"NOT_SET"`,
		`UPDATE trial_values SET value_type = 'HUGE'`:         `"HUGE"`,
		`UPDATE trial_params SET param_value = 2`:             "not the index",
		`DELETE FROM trial_params`:                            "none of the study's trials has a parameter",
	} {
		p := newBareProject(t)
		newOptunaFile(p, "MINIMIZE").trial("COMPLETE", 1).choice("c", 0, `["a", "b"]`).exec(statement)
		p.wantImport(2, want, "o.db")
		if p.read("tune.db") != "" {
			t.Errorf("after %s, a database was made", statement)
		}
	}

	p := newBareProject(t)
	f := newOptunaFile(p, "MINIMIZE")
	f.trial("COMPLETE", 1).param("x", 2, "LogUniform", `"low": 1, "high": 9`).report(0, 1)
	f.trial("COMPLETE", -3.4028234663852886e38).param("x", 3, "LogUniform", `"low": 1, "high": 9`)
	f.exec(`UPDATE alembic_version SET version_num = 'v2.6.0.a'; ALTER TABLE trial_values DROP value_type;
		ALTER TABLE trial_intermediate_values DROP intermediate_value_type`)
	p.wantImport(0, "Imported 2 results", "o.db")
	p.wantBest(1)
}

func TestOptunaFileIsOnlyRead(t *testing.T) {
	for _, mode := range []string{"DELETE", "WAL"} {
		p := newBareProject(t)
		f := newOptunaFile(p, "MINIMIZE").exec(`PRAGMA journal_mode = ` + mode)
		f.trial("COMPLETE", 1).float("x", 0.1)
		f.exec(`BEGIN`).trial("COMPLETE", 2).float("x", 0.2)
		p.wantImport(0, "Imported 1 result", "o.db")
		f.exec(`COMMIT`)
		p.check(f.db.Close())

		folder := filepath.Join(p.dir, "a?b#c%41 d")
		path := filepath.Join(folder, "#.csv")
		content := p.read("o.db")
		p.check(os.Mkdir(folder, 0o700))
		p.check(os.WriteFile(path, []byte(content), 0o600))
		p.wantImport(0, "Imported 1 result; 1 known already", path+"#first")
		after, _ := os.ReadFile(path)
		if beside, _ := os.ReadDir(folder); len(beside) != 1 || string(after) != content {
			t.Errorf("in the mode %s, the file has changed or has company: %v", mode, beside)
		}
	}
}

func TestDamagedOptunaFile(t *testing.T) {
	p := newBareProject(t)
	f := newOptunaFile(p, "MINIMIZE").exec(`PRAGMA page_size = 512; VACUUM`)
	for i := range 6 {
		f.trial("COMPLETE", float64(i)).choice("c", i%2, `["a", 2]`).int("n", 1+i, 9).report(i, 1).constraints("[0]")
	}
	whole := p.read("o.db")
	p.write("cut.db", whole[:len(whole)/2])
	p.wantImport(2, "malformed", "cut.db")

	random := rand.New(rand.NewPCG(1, 2))
	refused := 0
	for range 300 {
		damaged := []byte(whole)
		for range 3 {
			damaged[random.IntN(len(damaged))] = byte(random.Uint32())
		}
		p.write("damaged.db", string(damaged))
		if importInMemory(t, filepath.Join(p.dir, "damaged.db")) != nil {
			refused++
		}
	}
	if refused == 0 || refused == 300 {
		t.Errorf("%d were refused, so only one path was tried", refused)
	}
}

func importInMemory(t *testing.T, path string) error {
	from, err := optuna.Source{Path: path}.Read(t.Context(), "")
	if err != nil {
		return err
	}
	definition, err := from.Definition()
	if err != nil {
		return err
	}
	_, err = from.Trials(definition)
	return err
}
