package model

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xslices"
)

// A Scatter is how the runs behind a value differ among themselves.
type Scatter struct {
	Runs      int
	Deviation float64 // of one run; 0 if there was only one
}

// pooled gives each setting that has several complete results one value, their mean, under its first trial.
// A model then takes in any number of repeats, and can tell their noise from what is a setting's own.
func (p Problem) pooled(d Data) Data {
	groups := make([][]int, 0, len(d.Trials))
	groupOf := make(map[uint64]int, len(d.Trials))
	for k, trial := range d.Trials {
		o := p.Observations[trial]
		key := space.Key(o.X)
		g, isRepeat := groupOf[key]
		if isRepeat && !o.Partial {
			groups[g] = append(groups[g], k)
			continue
		}
		if !o.Partial {
			groupOf[key] = len(groups)
		}
		groups = append(groups, []int{k})
	}

	firsts := make([]int, len(groups))
	for g, group := range groups {
		firsts[g] = group[0]
	}
	pool := d.pick(firsts)
	pool.Scatters = make([]Scatter, len(groups))
	for g, group := range groups {
		runs := max(p.Observations[pool.Trials[g]].Runs, 1)
		if len(group) == 1 && runs == 1 {
			pool.Scatters[g].Runs = 1
			continue
		}
		deviation := pool.StdErrs[g] * math.Sqrt(float64(runs))
		if len(group) > 1 {
			pool.Y[g], deviation = MeanAndDeviation(xslices.Pick(d.Y, group))
			runs = len(group)
		}
		pool.Scatters[g] = Scatter{Runs: runs, Deviation: deviation}
		pool.StdErrs[g] = 0
	}
	return pool
}

// MeanAndDeviation scales a sample by a power of two, which is exact, so that its squares stay finite.
func MeanAndDeviation(sample []float64) (mean, deviation float64) {
	largest := math.SmallestNonzeroFloat64
	for _, value := range sample {
		largest = max(largest, math.Abs(value))
	}
	_, exponent := math.Frexp(largest)
	scaled := make([]float64, len(sample))
	for i, value := range sample {
		scaled[i] = math.Ldexp(value, -exponent)
	}
	mean, deviation = stat.MeanStdDev(scaled, nil)
	return math.Ldexp(mean, exponent), math.Ldexp(deviation, exponent)
}

// commonRuns is how many runs' worth the scatter of all settings counts for in that of each. A few runs of one
// setting tell little of its noise.
const commonRuns = 8

// degreesOfFreedom counts the runs that show the noise: those of each setting after its first.
func (d Data) degreesOfFreedom() (count float64) {
	for _, scatter := range d.Scatters {
		count += float64(scatter.Runs - 1)
	}
	return count
}

// commonVariance is that of one run on the model's scale, as the repeats of all settings show it. It is 0 without any.
func (w Warp) commonVariance(d Data) (variance float64) {
	all := max(d.degreesOfFreedom(), 1)
	for i, scatter := range d.Scatters {
		variance += float64(scatter.Runs-1) / all * math.Pow(w.stretch(d.Y[i], scatter.Deviation), 2)
	}
	return variance
}

// addScatter adds to each value's variance that of a mean of its runs. Few repeats in all count for less, which
// leaves the rest to the noise that the model learns.
func (w Warp) addScatter(variances []float64, d Data) {
	common := w.commonVariance(d) * d.shownShare()
	for i, scatter := range d.Scatters {
		if d.StdErrs[i] > 0 { // it was told
			continue
		}
		own := math.Pow(w.stretch(d.Y[i], scatter.Deviation), 2)
		ownRuns := float64(scatter.Runs - 1)
		variances[i] += (ownRuns*own + commonRuns*common) / (ownRuns + commonRuns) / float64(scatter.Runs)
	}
}

// shownShare is how far, from 0 to 1, the repeats have settled the size of the noise.
func (d Data) shownShare() float64 {
	const halfShown = 3 // degrees of freedom, which give a deviation to within a factor of about two
	count := d.degreesOfFreedom()
	return count / (count + halfShown)
}
