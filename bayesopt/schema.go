package bayesopt

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/errs"
	"github.com/tune/tune/bayesopt/space"
)

// A schema is the definition by which a process reads a study's trials and checks new results. It never changes.
type schema struct {
	Definition
	encoding    *space.Encoding
	outcomes    []history.OutcomeSpec
	derivations []history.Derivation
	cache       history.Cache
	required    []string // the metrics that each result must have; with workloads, on each
	// ofOneWorkload is the schema without the workloads, or nil if there are none.
	ofOneWorkload *schema
}

func newSchema(d Definition) *schema {
	derivations, _ := d.Derivations() // the definition was validated before it was stored
	s := &schema{
		Definition:  d,
		encoding:    d.Encoding(),
		outcomes:    d.Outcomes(),
		derivations: derivations,
		required:    d.PerWorkload(d.Required()...),
	}
	if len(d.Workloads) > 0 {
		d.Workloads = nil
		s.ofOneWorkload = newSchema(d)
	}
	return s
}

// checkRules tells why no setting can be chosen, if a rule or a condition has no function.
func (s *schema) checkRules() error {
	const cannot = "the study has a rule or condition that only the program which defined it can check"
	for _, rule := range s.Conditions() {
		if rule.Holds != nil || rule.Text == history.UnknownCondition {
			continue
		}
		if rule.Text == "" {
			return errors.New(cannot)
		}
		_, err := space.ParseRule(rule.Text, s.Params) // a condition has the same syntax
		return fmt.Errorf("%s, as %q cannot be read: %w", cannot, rule.Text, err)
	}
	return nil
}

// hasGoRules reports whether a rule or a condition may be a function of the user's.
func (s *schema) hasGoRules() bool {
	return slices.ContainsFunc(s.Conditions(), func(rule *space.Rule) bool {
		_, isParsed := rule.Reads()
		return !isParsed
	})
}

func (s *schema) newTrial(number int, origin Origin, p Point, now time.Time) Trial {
	return Trial{
		Number:    number,
		Outcome:   Outcome{Point: p},
		Origin:    origin,
		Seed:      deriveSeed(s.Seed, number),
		Started:   now,
		Objective: s.Objectives[0].Name,
	}
}

// deriveSeed gives each index a seed of 31 bits. The complement keeps its stream apart from the sampler's.
func deriveSeed(seed uint64, index int) int {
	return rand.New(rand.NewPCG(^seed, uint64(index))).IntN(math.MaxInt32)
}

// soleMetric names a value after the study's metric, if it has only one.
func (s *schema) soleMetric(value float64) (Metrics, error) {
	names := s.required
	if len(names) != 1 {
		const several = "the study needs the metrics %s, and not one value: use Record or Import"
		return nil, fmt.Errorf(several, strings.Join(names, ", "))
	}
	return Metrics{names[0]: value}, nil
}

// setting checks a setting with some of its parameters changed. Those that the study no longer has are dropped,
// unless they are among the changes.
func (s *schema) setting(base, changes Point) (Point, error) {
	p := merged(base, changes)
	maps.DeleteFunc(p, func(name string, _ any) bool {
		_, exists := s.Param(name)
		return !exists && changes[name] == nil
	})
	accepted, err := s.encoding.Accept(p)
	if err != nil {
		return nil, errs.Mark(err, ErrBadResult)
	}
	return accepted, nil
}

// outcome checks the result of a suggested setting, or of none.
func (s *schema) outcome(suggested Point, result Result) (Outcome, error) {
	point := suggested
	if len(result.Point) > 0 || suggested == nil {
		var err error
		point, err = s.setting(suggested, result.Point)
		if err != nil {
			return Outcome{}, err
		}
	}
	if err := s.checkMeasurements(result); err != nil {
		return Outcome{}, errs.Mark(err, ErrBadResult)
	}
	var failure error
	result.Metrics, failure = s.derive(point, result.Metrics)
	result.StdErrs = s.CombineStdErrs(result.Metrics, result.StdErrs)
	result.Err = cmp.Or(result.Err, failure)
	o := Outcome{Point: point, Metrics: finiteOnly(result.Metrics), StdErrs: finiteOnly(result.StdErrs)}
	o.State, o.Reason = s.stateOf(result)
	return o, nil
}

// checkComplete refuses a result that a user has told, and that lacks a metric. That is most likely a slip,
// which must not fail the trial.
func (s *schema) checkComplete(number int, result Result) error {
	for _, name := range s.required {
		if _, told := result.Metrics[name]; !told && result.Err == nil {
			return fmt.Errorf("trial %d: %w: %s", number, ErrIncomplete, name)
		}
	}
	return nil
}

func (s *schema) checkMeasurements(result Result) error {
	for name := range result.Metrics {
		_, isParam := s.Param(name)
		if isParam || space.CheckName(name) != nil {
			return fmt.Errorf("%q cannot name a metric: it is empty, not plain text, or a parameter's name", name)
		}
	}
	for name, stdErr := range result.StdErrs {
		if stdErr < 0 {
			return fmt.Errorf("the standard error of %s is negative", name)
		}
	}
	return nil
}

// stateOf is the one place that decides what an error means, or a value that is missing or not finite.
func (s *schema) stateOf(result Result) (state State, reason string) {
	if result.Err != nil {
		reason = strings.ToValidUTF8(result.Err.Error(), "?")
		if errors.Is(result.Err, ErrStopped) {
			return Stopped, reason
		}
		return Failed, reason
	}
	for _, name := range slices.Backward(slices.Concat(s.Metrics(), s.required)) {
		value, told := result.Metrics[name]
		if !told {
			return Failed, noValueFor(name)
		}
		if !finite(value) {
			return Failed, fmt.Sprintf("%s is %v", name, value)
		}
	}
	return Complete, ""
}

// noValueFor is the reason of a trial that failed as it lacks a metric.
func noValueFor(metric string) string { return "there is no value for " + metric }

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func finiteOnly(metrics Metrics) Metrics {
	metrics = maps.Clone(metrics)
	maps.DeleteFunc(metrics, func(_ string, v float64) bool { return !finite(v) })
	return metrics
}

// merged is a new map with the entries of both. Those of the second win.
func merged[M ~map[string]V, V any](base, over M) M {
	all := make(M, len(base)+len(over))
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
