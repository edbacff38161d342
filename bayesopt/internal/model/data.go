package model

import (
	"errors"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
)

// ErrTooFew reports that there is not enough to model.
var ErrTooFew = errors.New("there are too few results to model: at least two are needed")

// Data is what one model is fitted to.
type Data struct {
	Trials     []int
	X          [][]float64 // the model's inputs
	Y, StdErrs []float64
	Noisy      bool // known to be
	// Match, unless it is nil, is the value that is best. Otherwise lower is better.
	Match *float64
	// InContexts tells that the values are an objective's in several contexts, which may multiply them.
	InContexts bool
	// AtLeast, unless it is nil, tells of each value whether it is only a lower bound.
	AtLeast []bool
	// Scatters, unless it is nil, has one for each value, which is then the mean of all the runs of its setting.
	Scatters []Scatter
	// Informants indexes those of the problem that know this outcome.
	Informants []int
}

// Data gathers an outcome of those trials that have it.
func (p Problem) Data(trials []int, outcome int) Data {
	d := Data{Noisy: p.Outcomes[outcome].Noisy, Match: p.Outcomes[outcome].Match}
	d.InContexts = outcome < p.Objectives && p.hasContext()
	for _, i := range trials {
		if o := p.Observations[i]; o.Has(outcome) {
			d.Trials = append(d.Trials, i)
			d.Y = append(d.Y, o.Modelled(outcome, p.Outcomes[outcome]))
			d.StdErrs = append(d.StdErrs, o.StdErrs[outcome])
			d.AtLeast = append(d.AtLeast, o.Partial && p.Outcomes[outcome].IsCost)
		}
	}
	d.X = p.InputsOf(d.Trials)
	for k, informant := range p.Informants {
		if informant.Outcome == outcome {
			d.Informants = append(d.Informants, k)
		}
	}
	return d
}

// Failures is 1 for each failure and 0 for each other trial. A regression finds a sharp edge in that where
// there is one, and takes it for noise where trials fail at random.
func (p Problem) Failures(w Window) Data {
	d := Data{Trials: slices.Concat(w.Done, w.Failed)}
	d.X = p.InputsOf(d.Trials)
	d.Y = append(make([]float64, len(w.Done)), slices.Repeat([]float64{1}, len(w.Failed))...)
	// A program whose results vary may also fail by chance.
	d.Noisy = slices.ContainsFunc(p.Outcomes, func(o history.OutcomeSpec) bool { return o.Noisy })
	return d
}

// Varies reports whether there is anything to model.
func (d Data) Varies() bool { return len(d.Y) > 1 && slices.Min(d.Y) < slices.Max(d.Y) }

// pick returns the data at some of its places, in arrays of its own.
func (d Data) pick(places []int) Data {
	d.Trials = xslices.Pick(d.Trials, places)
	d.X = xslices.Pick(d.X, places)
	d.Y = xslices.Pick(d.Y, places)
	d.StdErrs = xslices.Pick(d.StdErrs, places)
	d.AtLeast = xslices.Pick(d.AtLeast, places)
	if d.Scatters != nil {
		d.Scatters = xslices.Pick(d.Scatters, places)
	}
	return d
}
