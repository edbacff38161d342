package model

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// An Estimate is a median and a 95% interval, in the outcome's units.
type Estimate struct{ Value, Low, High float64 }

// Tail is the normal deviate of a 95% interval.
const Tail = 1.959964

func (p *Posterior) estimate(mean, std float64) Estimate {
	warp := p.model.Warp
	return Estimate{Value: warp.Invert(mean), Low: warp.Invert(mean - Tail*std), High: warp.Invert(mean + Tail*std)}
}

func (p *Posterior) predict(us [][]float64) (means, stds []float64) {
	means, stds = make([]float64, len(us)), make([]float64, len(us))
	p.model.PredictTo(means, stds, p.problem.Embed(us))
	return means, stds
}

// Estimates gives the outcome's true value at settings.
func (p *Posterior) Estimates(us [][]float64) []Estimate {
	means, stds := p.predict(us)
	estimates := make([]Estimate, len(us))
	widening := p.widening()
	for i := range us {
		estimates[i] = p.estimate(means[i], widening*stds[i])
	}
	return estimates
}

// LeftOut yields each trial's index, and its measurement as the other trials predict it.
func (p *Posterior) LeftOut() iter.Seq2[int, Estimate] {
	return func(yield func(int, Estimate) bool) {
		means, stds := p.model.LeaveOneOut()
		for k, i := range p.model.Trials {
			if !yield(i, p.estimate(means[k], stds[k])) {
				return
			}
		}
	}
}

// Noise is the standard deviation of a measurement at a setting.
func (p *Posterior) Noise(u []float64) float64 {
	m := p.model
	told := 0.0
	for _, stdErr := range m.StdErrs {
		told += stdErr / float64(len(m.Y))
	}
	means, _ := p.predict([][]float64{u})
	half := math.Sqrt(m.NoiseVariance()) / 2
	return math.Hypot(told, m.Warp.Invert(means[0]+half)-m.Warp.Invert(means[0]-half))
}

// widening allows for hyperparameters that were fitted and are taken for known, as Student's t does for a variance.
func (p *Posterior) widening() float64 {
	const (
		valuesPerDegree = 3   // as a search's trials lie close together, and tell much the same
		fewestDegrees   = 3   // below which t has no variance
		misfit          = 0.5 // over the root of the values: the fewer they are, the more a wrong kernel tells
	)
	degrees := max(float64(len(p.model.Y)-len(p.model.X[0]))/valuesPerDegree, fewestDegrees)
	forMisfit := 1 + misfit/math.Sqrt(float64(len(p.model.Y)))
	return forMisfit * distuv.StudentsT{Sigma: 1, Nu: degrees}.Quantile(0.975) / Tail
}
