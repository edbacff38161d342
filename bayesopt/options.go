package bayesopt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"time"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/kernels"
)

// Unlimited is a budget that is never spent.
const Unlimited = math.MaxInt

const (
	// defaultTrials is enough to get close in a handful of parameters.
	defaultTrials = 50
	// defaultLease outlasts a store's brief trouble, and is a short wait for the trial of a lost worker.
	defaultLease = time.Minute
)

// Options describe a study, and how to run its campaign. The zero value minimizes "value" in memory.
type Options struct {
	// Name tells the studies in a store apart. The default is "default".
	Name string
	// Store keeps the study, so that it can be resumed and shared.
	Store Store
	// Spool, if set, is a folder in which Optimize keeps a result that the store cannot take.
	// Its next call stores it from there.
	Spool string

	// Setup names what the results depend on besides the setting, such as the version of a data set.
	// Another one than the stored study's is a conflict. The default is the stored one.
	Setup string
	// Metadata is the caller's own JSON, which is stored with the definition. Keys that are left out stay.
	Metadata map[string]json.RawMessage

	// Objectives default to the stored study's, and else to minimizing "value".
	// With no Objectives given, the Constraints default to the stored study's as well.
	Objectives  []Objective
	Constraints []Constraint
	// Formulas define metrics by other metrics and the parameters. They default as the Constraints do.
	Formulas []Formula
	// Cost names a metric, such as a time or a price, of which the search spends as little as it can. If it is the one
	// objective, each Run has a Limit. It defaults as the Constraints do.
	Cost string
	// Workloads name inputs. Each trial runs once on each, as Run.Workload, and has each metric once for each, by the
	// names of OnWorkload. An objective is then the geometric mean, a Match the furthest value, the cost the
	// sum, and a constraint must hold on all. They default as the Constraints do.
	Workloads []string
	// Rules forbid settings. A rule that reads an inactive parameter with Of does not apply.
	Rules []Rule

	// Start lists settings to run first, in order, after the defaults. The sampler chooses what one leaves out.
	// Each runs once in the study's life, and a whole one not at all if it has been tried.
	Start []Point
	// From lists earlier studies to learn from. What is needed of each is stored with the study, so one whose name is
	// stored already needs no results. The default is the stored ones, and an empty list drops them.
	From []Source

	// Seed makes the suggestions repeatable. With 0, one is drawn once and stored with the study.
	Seed uint64
	// Sampler chooses the settings. The default is search.GP, with the Acquisition and the Kernel below.
	Sampler Sampler
	// Acquisition defaults to acquisition.EI. It sees the objective warped and standardized, and may be called
	// concurrently. It cannot be set together with a Sampler.
	Acquisition acquisition.Function
	// Kernel replaces the default composite. Its inputs are the parameters, each scaled to a range of 1.
	// The default sampler uses it, and so do Best, Predict and Analyze with any sampler.
	Kernel kernels.Kernel

	// Trials is the budget of Optimize, in total across restarts and workers. Ask is not bound by it.
	// The default is 50 or, if Time is set, Unlimited.
	Trials int
	// Time, if set, is how long one call of Optimize goes on starting trials.
	Time time.Duration
	// Target, if set, ends Optimize once a feasible trial's first objective has reached it. That of a Match has
	// once it is as near as this value is.
	Target *float64
	// MaxFailures, if set, ends Optimize after that many failures in a row.
	MaxFailures int
	// Parallel is the number of trials that Optimize runs at once. The default is 1.
	Parallel int
	// Repeats is the number of runs of each trial, whose mean is its result. The default is 1.
	Repeats int
	// EarlyStopping, if set, lets Report stop trials whose learning curves fall behind.
	EarlyStopping *EarlyStopping
	// Pruner, if set, decides that instead. It cannot be set together with EarlyStopping.
	Pruner Pruner
	// Lease is how long a silent worker keeps its trial before another runs it again. The default is a minute.
	Lease time.Duration

	// KeepHistory accepts changes to a stored study that would otherwise be a ConflictError.
	KeepHistory bool
	// RetryFailed makes Optimize run its failed trials again. It always does while none has succeeded.
	// It also forgets the failed runs of Settle, which can then be made again.
	RetryFailed bool

	// OnTrial is told of each trial that Optimize has finished and stored.
	OnTrial func(Trial)
	// OnNotice is told what a person watching would want to know, such as that a model failed.
	// Neither is called concurrently.
	OnNotice func(string)
	// Logger, if set, gets the same notices, with a level and the attributes "study" and, where they apply,
	// "trial" and "error".
	Logger *slog.Logger
}

// withDefaults fills in the options whose default does not depend on a stored study.
func (o Options) withDefaults() Options {
	o.Name = cmp.Or(o.Name, "default")
	if o.Store == nil {
		o.Store = unshared{}
	}
	o.Trials = o.Limits().budget()
	o.Parallel = cmp.Or(o.Parallel, 1)
	o.Repeats = cmp.Or(o.Repeats, 1)
	o.Lease = cmp.Or(o.Lease, defaultLease)
	return o
}

func (o Options) validate() error {
	amounts := []struct {
		name  string
		value int64
	}{
		{"Trials", int64(o.Trials)},
		{"Time", int64(o.Time)},
		{"MaxFailures", int64(o.MaxFailures)},
		{"Parallel", int64(o.Parallel)},
		{"Repeats", int64(o.Repeats)},
		{"Lease", int64(o.Lease)},
	}
	for _, amount := range amounts {
		if amount.value < 0 {
			return fmt.Errorf("the option %s is negative", amount.name)
		}
	}
	if o.Sampler != nil && o.Acquisition != nil {
		return errors.New("the option Acquisition is for the default sampler: with a Sampler, set it in search.GP")
	}
	if o.Pruner != nil && o.EarlyStopping != nil {
		return errors.New("the options Pruner and EarlyStopping each select a pruner: set only one")
	}
	if err := space.CheckName(o.Name); err != nil {
		return fmt.Errorf("the study: %w", err)
	}
	return nil
}
