package program

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

// A Runner runs a program for the trials of a study. It is safe for concurrent use.
type Runner struct {
	// Parallel is how many trials run at once.
	Parallel int
	// Database tells the study's storage from any other.
	Database string

	program    Program
	study      *bayesopt.Study
	definition bayesopt.Definition
	watch      *filewatch.Watch
	note       func(string)

	needs      needs
	buildCheck *buildCheck // nil if there is nothing to check
	scrubber   *strings.Replacer

	// Each of these is told to the user once.
	toldCommand   atomic.Bool
	toldReadings  atomic.Bool
	toldOfWait    atomic.Bool
	toldOfCost    atomic.Bool
	toldOfDaemons atomic.Bool
	toldOfCleanup sync.Map // by the reason why it failed
	// hasSucceeded says that the program has given its metrics before.
	hasSucceeded atomic.Bool
	failedAside  atomic.Value // the folder of the last run that failed and was no trial
}

// NewRunner returns a runner. note is told what the user should see of the first trial.
func NewRunner(program Program, study *bayesopt.Study, watch *filewatch.Watch, note func(string)) *Runner {
	definition := study.Definition()
	r := &Runner{
		program:    program,
		study:      study,
		definition: definition,
		watch:      watch,
		note:       note,
		needs:      program.needs(definition.Params),
		buildCheck: program.newBuildCheck(definition.Params),
		scrubber:   program.Scrubber(definition.Params),
	}
	isSuccess := func(t bayesopt.Trial) bool { return t.Origin == bayesopt.FromOptimize && definition.Measured(t) }
	r.hasSucceeded.Store(slices.ContainsFunc(study.Trials(), isSuccess))
	return r
}

// SkipIntroduction leaves out what is told of a first run, for a study whose trials have shown that.
func (r *Runner) SkipIntroduction() {
	r.toldCommand.Store(true)
	r.toldReadings.Store(true)
}

func (r *Runner) notef(format string, args ...any) { r.note(fmt.Sprintf(format, args...)) }

// A placedRun is a run with its places.
type placedRun struct {
	bayesopt.Run
	number int // the value of {trial.number}
	slot   int
	dir    string
	logDir string
	part   *part // nil unless the program uses its checkpoint
}

func (p Program) placedExpander(params []bayesopt.Spec, run placedRun) expander {
	numbered := run.Run
	numbered.Trial = run.number
	return p.runExpander(params, numbered, run.dir, run.slot)
}

// Evaluate is a bayesopt.Evaluator. The repeats of a trial share its log.
func (r *Runner) Evaluate(ctx context.Context, run bayesopt.Run) bayesopt.Result {
	logDir := r.program.trialFolder(run.Trial)
	dir := r.program.runFolder(run)
	if err := r.makeTrialFolder(run); err != nil {
		return abort(err)
	}
	r.tellIfStillFilled(run.Trial, unfillWithRepeats(dir)) // an earlier run may have been killed
	if err := makeFreshFolder(dir); err != nil {
		return abort(err)
	}
	return r.scrub(r.claimAndRun(ctx, placedRun{Run: run, number: run.Trial, dir: dir, logDir: logDir}))
}

// EvaluateAside is Evaluate for runs that are no trials: each gets a folder of its own.
func (r *Runner) EvaluateAside(ctx context.Context, run bayesopt.Run) bayesopt.Result {
	r.SkipIntroduction()
	if err := os.MkdirAll(r.program.AsideFolder(), folderMode); err != nil {
		return abort(err)
	}
	dir, err := os.MkdirTemp(r.program.AsideFolder(), "")
	if err != nil {
		return abort(err)
	}
	result := r.scrub(r.claimAndRun(ctx, placedRun{Run: run, number: NoTrial, dir: dir, logDir: dir}))
	if r.program.Keep > 0 && result.Err == nil {
		r.clearAside(dir)
	}
	if result.Err != nil {
		r.failedAside.Store(dir)
	}
	return result
}

// FailedAside gives the folder of the last run of EvaluateAside that failed, and the last lines of its output.
// The folder is empty if none has.
func (r *Runner) FailedAside(count int) (folder string, lines []string) {
	folder, hasFailed := r.failedAside.Load().(string)
	if !hasFailed {
		return "", nil
	}
	return folder, lastLines(filepath.Join(folder, logName), count, r.scrubber.Replace)
}

// claimAndRun makes a run once it has what it needs to itself, and sees that its inputs stay as they were.
func (r *Runner) claimAndRun(ctx context.Context, run placedRun) bayesopt.Result {
	claim, err := r.program.claim(ctx, r.needs, r.definition.Params, run, func() {
		if !r.toldOfWait.Swap(true) {
			r.notef("Trial %d waits for a slot or for its turn, which another run has.", run.Trial)
		}
	})
	if err != nil {
		return abort(err)
	}
	defer claim.release()
	run.slot = claim.slot

	snapshot, err := r.watch.Before(ctx, r.study)
	if err != nil {
		return abort(err)
	}
	result := r.expandAndRun(ctx, run)
	overwritten, err := r.watch.After(ctx, r.study, snapshot, result.Err == nil)
	if err != nil {
		result.Err = aborting(err)
	}
	if overwritten != nil {
		r.notef("Trial %d wrote to %s. That counts as output, so changes to it are no conflict.",
			run.Trial, strings.Join(overwritten, ", "))
	}
	return result
}

// expandAndRun turns a run's setting into a job and its files, and runs that.
func (r *Runner) expandAndRun(ctx context.Context, run placedRun) bayesopt.Result {
	params := r.definition.Params
	e := r.program.placedExpander(params, run)
	job, err := r.program.job(e)
	if err != nil {
		return abort(err)
	}
	job.Needs = r.neededMetrics()
	job.Limit = r.limit(run)
	job.Parallel = r.Parallel
	job.Note = r.note

	if r.program.usesCheckpoint(params) {
		if run.part, err = r.beginPart(run, e); err != nil {
			return abort(err)
		}
		defer r.closePart(run)
		job = run.part.prepare(job)
	}
	if err := r.program.noteUnfilled(run.dir, e); err != nil {
		return abort(err)
	}
	defer func() { r.tellIfStillFilled(run.Trial, unfill(run.dir)) }()
	if err := writeParams(run.dir, params, run.Point); err != nil {
		return abort(err)
	}
	pasted := r.program.pastedExpander(params, run.Run)
	if err := r.program.writeTemplates(run.dir, run.keptFolder(), e, pasted); err != nil {
		return abort(err)
	}
	if !r.toldCommand.Swap(true) {
		r.tellCommand(run.Trial, e)
	}
	return r.runJob(ctx, run, job, e)
}

func (r *Runner) closePart(run placedRun) {
	if err := run.part.Close(); err != nil {
		r.notef("some steps of trial %d will not outlast an interruption: %v", run.Trial, err)
	}
}

func (r *Runner) tellIfStillFilled(trial int, err error) {
	if err != nil {
		r.notef("a template in the folder of trial %d still holds a variable's value: %v", trial, err)
	}
}

func (r *Runner) tellCommand(trial int, e expander) {
	public, _ := r.program.public(e.params)
	job, _ := public.job(e.withVariables(unfilled)) // the program itself has given one
	r.notef("trial %d runs: %s", trial, shellLine(job))
}

// runJob launches a job, and reads its output and its files.
func (r *Runner) runJob(ctx context.Context, run placedRun, job launch.Job, e expander) bayesopt.Result {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	units := &runUnits{study: r.study, trial: run.number, used: map[string]string{}}
	hooks := newHooks(ctx, units, stop)
	if run.part != nil {
		hooks = run.part.follow(ctx, hooks)
	}
	reader, err := metric.NewReader(r.program.metricsIn(""), hooks)
	if err != nil {
		return abort(err)
	}
	files, err := r.program.openMetricFiles(e, hooks)
	if err != nil {
		return abort(err)
	}
	defer files.close()
	log, err := openLog(run.logDir)
	if err != nil {
		return abort(err)
	}
	headLog(log, run.Workload)
	beginCleanup := sync.OnceFunc(func() { headCleanup(log, job) })
	buildOutput, checkBuild := r.followBuild(job, run.slot)

	outputs := func(step string, stream int) io.Writer {
		switch step {
		case launch.PrepareStep:
			return io.MultiWriter(log, buildOutput)
		case launch.CommandStep:
			if err := checkBuild(); err != nil {
				stop(err)
			}
			return io.MultiWriter(log, reader.Output(stream))
		case launch.CleanupStep:
			beginCleanup()
			return log
		case launch.UsageOutput:
			return run.part
		default:
			return log
		}
	}
	ends := newStepEnds()
	stopFollowing := files.follow(ctx)
	end := r.program.launcher().Run(running, job, ends.follow(outputs))
	stopFollowing()
	beginCleanup() // even if it was silent, so that the last heading is the last run's
	r.tellOfLeftovers(run, end)
	if err := log.close(); err != nil {
		r.notef("the log of trial %d is not whole: %v", run.Trial, err)
	}
	readings := append(reader.Close(), files.read(end.Verdict != launch.Succeeded)...)
	if run.part != nil {
		run.part.finish(ctx, end.Usage, readings)
	}

	commandRan := end.Usage != nil
	if commandRan && checkBuild() != nil {
		return abort(checkBuild())
	}
	result := r.result(end, readings, ends)
	result.Units = units.used
	stoppedByRunner := running.Err() != nil && ctx.Err() == nil
	if stoppedByRunner && end.Verdict == launch.Cancelled {
		result.Err = context.Cause(running)
	}
	return result
}

// newHooks returns those that report each step of a curve to the study, and call stop if that says so.
func newHooks(ctx context.Context, units *runUnits, stop func(error)) metric.Hooks {
	return metric.Hooks{
		Unit: func(name, printed string) (string, error) { return units.agree(ctx, name, printed), nil },
		Step: func(name string, step, value float64) {
			if err := bayesopt.ReportAt(ctx, step, name, value); err != nil {
				stop(err)
			}
		},
	}
}

// followBuild returns a writer for the output of prepare, and a check to call once that has ended.
func (r *Runner) followBuild(job launch.Job, slot int) (output io.Writer, check func() error) {
	if r.buildCheck == nil {
		return io.Discard, func() error { return nil }
	}
	build := r.buildCheck.start(r.program, r.watch, job, slot)
	return build, sync.OnceValue(build.check)
}
