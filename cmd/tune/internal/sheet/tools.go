package sheet

import (
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// A tool describes the table of trials that another program exports.
type tool struct {
	name string
	// marks are the sets of titles that it is recognized by.
	marks [][]string
	// own are the titles of its fixed columns that a parameter or a metric might have too.
	own []string
	// params and metrics are what it puts before their names. An earlier prefix beats a later one.
	params, metrics []string

	state   string     // the title of the column of states
	states  stateWords // the words in it
	reasons []string   // the titles that a failure's cause may have

	// objective is the title of a sole objective without a name, and objectives goes before the indexes of several.
	objective, objectives string
	// steps and ended are for a tool without states: the titles of a run's length, and of whether it was ended.
	steps, ended string
	// run is the title of a run's id, by which a later export that judges it otherwise finds its trial.
	run string

	emptyIsNone bool // Python's None is written as an empty cell
	tracksAny   bool // it lists runs that are no trials too, such as the parent of a sweep
}

// ownSheet stands for a sheet that no tool has written.
var ownSheet = &tool{}

// OptunaStates has the members of optuna.trial.TrialState.
var OptunaStates = map[string]bayesopt.State{
	"COMPLETE": bayesopt.Complete,
	"FAIL":     bayesopt.Failed,
	"PRUNED":   bayesopt.Stopped,
	"RUNNING":  bayesopt.Running,
	"WAITING":  bayesopt.Pending,
}

var tools = []*tool{
	{
		// Study.trials_dataframe, in optuna/study/_dataframe.py.
		name:        "Optuna",
		marks:       [][]string{{"number", "datetime_start"}},
		own:         []string{"number", "value", "duration"},
		params:      []string{optunaParams + "_"},
		metrics:     []string{"value_", "values_", "user_attrs_"},
		state:       "state",
		states:      stateWordsOf(OptunaStates),
		objective:   "value",
		objectives:  "values_",
		emptyIsNone: true,
	},
	{
		// exp_to_df, which get_trials_data_frame calls, and Experiment.to_df, which Client.summarize does.
		name:  "Ax",
		marks: [][]string{{"trial_status"}},
		state: "trial_status",
		states: stateWords{
			"completed": complete, "failed": failed,
			"early stopped": stopped, "abandoned": stopped, "stale": stopped,
			"candidate": unfinished, "staged": unfinished, "dispatched": unfinished, "running": unfinished,
		},
		reasons:     []string{"reason", "fail_reason"},
		emptyIsNone: true,
	},
	{
		// search_runs, which mlflow experiments csv calls. The download of the web page has no prefixes.
		name:    "MLflow",
		marks:   [][]string{{"run_id", "status"}},
		own:     []string{"Start Time", "Duration", "Name", "User"},
		params:  []string{"params."},
		metrics: []string{"metrics."},
		state:   "Status",
		states: stateWords{
			"finished": complete, "failed": failed, "killed": stopped, "running": unfinished, "scheduled": unfinished,
		},
		tracksAny: true,
	},
	{
		// The table of runs, which has the columns that were shown.
		name:  "Weights & Biases",
		marks: [][]string{{"Name", "State", "Created"}, {"Name", "State", "Runtime"}},
		own:   []string{"Name", "Notes", "User", "Tags", "Created", "Runtime", "Sweep", "Agent"},
		state: "State",
		states: stateWords{
			"finished": complete, "failed": failed, "crashed": failed, "killed": stopped,
			"running": unfinished, "pending": unfinished,
		},
		emptyIsNone: true,
		tracksAny:   true,
	},
	{
		// ResultGrid.get_dataframe and ExperimentAnalysis.results_df, which have each trial's last report.
		name:   "Ray Tune",
		marks:  [][]string{{"trial_id", "training_iteration"}},
		own:    []string{"timestamp", "date", "pid"},
		params: []string{"config/", "config."},
		// The states are for a column that was added. A trial that a scheduler has stopped is terminated too.
		states:      stateWords{"terminated": unstated, "paused": unfinished},
		steps:       "training_iteration",
		ended:       "done",
		run:         "trial_id",
		emptyIsNone: true,
	},
}

// optunaParams is the title above each parameter's, where Optuna writes two rows of titles.
const optunaParams = "params"

// recognize finds the tool that has written a header: by its marks, or else by its way to name a parameter.
func recognize(header []string, v vocabulary) *tool {
	lacks := func(title string) bool { return findTitle(header, title) < 0 }
	for _, t := range tools {
		if slices.ContainsFunc(t.marks, func(mark []string) bool { return !slices.ContainsFunc(mark, lacks) }) {
			return t
		}
	}
	isPlain := map[string]bool{}
	for _, title := range header {
		isPlain[v.match(ownSheet, title).name] = true
	}
	for _, t := range tools {
		for _, title := range header {
			if m := v.match(t, title); v.isParam[m.name] && !isPlain[m.name] {
				return t
			}
		}
	}
	return ownSheet
}

// findTitle returns the place of a title, or else of the first that is much like it, or -1.
func findTitle(header []string, title string) int {
	if title == "" {
		return -1
	}
	if place := slices.Index(header, title); place >= 0 {
		return place
	}
	folded := fold(title)
	return slices.IndexFunc(header, func(other string) bool { return fold(other) == folded })
}

// cutPrefix is strings.CutPrefix in any letter case, and with a space for an underscore.
func cutPrefix(title, prefix string) (rest string, found bool) {
	if len(title) <= len(prefix) {
		return "", false
	}
	start := strings.ReplaceAll(title[:len(prefix)], " ", "_")
	return title[len(prefix):], strings.EqualFold(start, prefix)
}
