package program

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

const (
	// workloadName is the placeholder of a run's workload. In a program without workloads it is none.
	workloadName = "workload"
	// workloadPrefix starts the folder of each workload's run.
	workloadPrefix = "workload-"
	// longestFolderName, in bytes, leaves room in a file's name for what is put around it.
	longestFolderName = 100
)

// withWorkload adds {workload} to some parameters as one more choice. It varies between runs as they do, so it is
// checked, kept apart and followed to its files as they are.
func (p Program) withWorkload(params []bayesopt.Spec) []bayesopt.Spec {
	if len(p.Workloads) == 0 || isParam(workloadName, params) {
		return params
	}
	return append(slices.Clip(params), bayesopt.Choice(workloadName, p.Workloads...).Spec())
}

// checkWorkloads makes sure that the workload reaches the program.
func (p Program) checkWorkloads(params []bayesopt.Spec) error {
	if len(p.Workloads) == 0 {
		return nil
	}
	if isParam(workloadName, params) {
		err := errors.New("{workload} is the parameter of that name, so they cannot reach the program: rename it")
		return blame(err, "workloads")
	}
	reaches, lost := p.reach(params)
	if reaches[workloadName] {
		return nil
	}
	if err := lost[workloadName]; err != nil {
		return blame(err, "workloads")
	}
	err := errors.New("they reach the program in no way: put {workload} in the command, in env or in a template")
	return blame(err, "workloads")
}

// workloadFolder names the folder of a workload's run. It is empty for no workload.
func workloadFolder(workload string) string {
	if workload == "" {
		return ""
	}
	name := strings.ReplaceAll(url.QueryEscape(workload), "~", "%7E") // which is safe in a shell's script
	if len(name) > longestFolderName {
		name = text.Digest(workload)
	}
	return workloadPrefix + name
}

// makeTrialFolder makes the folder that holds those of a trial's workloads. It is a fresh one, unless the trial is
// under way: its finished runs, and the checkpoint of an interrupted one, stay where they are.
func (r *Runner) makeTrialFolder(run bayesopt.Run) error {
	if run.Workload == "" {
		return nil
	}
	trial, err := r.study.Trial(run.Trial)
	if err != nil {
		return err
	}
	folder := r.program.trialFolder(run.Trial)
	r.tellIfStillFilled(run.Trial, unfillWithRepeats(folder))
	isUnderWay := trial.HasRuns() || trial.Interruptions > 0
	if !isUnderWay || !exists(folder) {
		if err := makeFreshFolder(folder); err != nil {
			return err
		}
	}
	return writeParams(folder, r.definition.Params, run.Point)
}

// keptFolder gets the templates as the pasted command needs them: the trial's own folder, for its first runs.
func (run placedRun) keptFolder() string {
	if run.Repeat == 0 {
		return run.logDir
	}
	return run.dir
}

// headLog tells in a log where a workload's output starts.
func headLog(log io.Writer, workload string) {
	if workload != "" {
		fmt.Fprintf(log, "[tune runs the workload %s]\n", workload)
	}
}

// pastedRuns are those that a trial's pasted command makes: one on each workload.
func (p Program) pastedRuns(t bayesopt.Trial) []bayesopt.Run {
	workloads := p.Workloads
	if len(workloads) == 0 {
		workloads = []string{""}
	}
	var runs []bayesopt.Run
	for _, workload := range workloads {
		runs = append(runs, bayesopt.Run{Trial: t.Number, Point: t.Point, Seed: t.Seed, Workload: workload})
	}
	return runs
}

// pastedFolder is the {trial.dir} of a pasted run, within that of the whole pasted command.
func (p Program) pastedFolder(dir, workload string) string {
	if !slices.Contains(p.mentioned(), trialDir) && !slices.Contains(p.mentioned(), trialCheckpoint) {
		return dir
	}
	return filepath.Join(dir, workloadFolder(workload))
}
