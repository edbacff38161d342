package model

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/internal/xslices"
)

const (
	// sobolEffort bounds the terms of the kernel that are computed, to about a tenth of a second.
	sobolEffort = 1e8
	// Between fewestSamples and mostSamples, the indices are good to a tenth and to a hundredth.
	fewestSamples, mostSamples = 48, 6000
	// Under an equality each point is projected onto it, and mostProjections take about as long as the kernel.
	mostProjections = 12_000
)

// Sensitivities estimates each parameter's first-order and total Sobol index, for the model's mean over the
// allowed space. It uses the design and the estimators of Saltelli et al. (2010): two samples A and B, and A
// with one column from B.
func (p *Posterior) Sensitivities() (main, total []float64) {
	d := len(p.problem.Region.Dims)
	rng := rand.New(rand.NewPCG(1, 1))
	n := int(xmath.Clamp(sobolEffort/float64(p.Size()*(d+2)*(d+3)), fewestSamples, mostSamples))
	if p.problem.Region.HasTies() {
		n = min(n, max(mostProjections/(d+2), fewestSamples))
	}
	both := p.problem.sampleRegion(2*n, rng)
	a, b := both[:n], both[n:]
	onA, settled := p.valuesAt(a, rng)
	onB, _ := p.valuesAt(b, rng)
	mean, variance := stat.MeanVariance(slices.DeleteFunc(slices.Concat(onA, onB), math.IsNaN), nil)

	main, total = make([]float64, d), make([]float64, d)
	mixed := xslices.Matrix(n, d)
	for k := range d {
		var rows []int // where the parameter is active: elsewhere it changes nothing
		for i := range a {
			if !math.IsNaN(settled[i][k]) {
				copy(mixed[i], a[i])
				mixed[i][k] = b[i][k]
				rows = append(rows, i)
			}
		}
		onMixed := slices.Clone(onA)
		changed, _ := p.valuesAt(xslices.Pick(mixed, rows), rng)
		for j, i := range rows {
			onMixed[i] = changed[j]
		}
		main[k], total[k] = sobolIndices(onA, onB, onMixed, mean, variance)
	}
	return main, total
}

func sobolIndices(onA, onB, onMixed []float64, mean, variance float64) (main, total float64) {
	var alone, together, count float64
	for i, value := range onMixed {
		change := value - onA[i]
		if math.IsNaN(change + onB[i]) {
			continue
		}
		alone += (onB[i] - mean) * change
		together += change * change / 2
		count++
	}
	if count == 0 || !(variance > 0) {
		return 0, 0
	}
	total = min(together/count/variance, 1)
	return xmath.Clamp(alone/count/variance, 0, total), total
}

// The model's mean is held within these deviations of the measured values, as far beyond it would be a guess.
const trustedBelow, trustedAbove = 0.5, 0.1

// valuesAt gives the model's mean at the setting nearest to each point, or NaN where that is forbidden, and those
// settings. The values are in the outcome's own scale, up to a factor.
func (p *Posterior) valuesAt(points [][]float64, rng *rand.Rand) (values []float64, settled [][]float64) {
	region, warp := p.problem.Region, p.model.Warp
	lowest, highest := warp.Apply(slices.Min(p.model.Y)), warp.Apply(slices.Max(p.model.Y))
	allowed := make([]bool, len(points))
	settled = xslices.Matrix(len(points), len(region.Dims))
	for i, u := range points {
		copy(settled[i], u)
		allowed[i] = region.Snap(settled[i], rng)
	}
	values = p.model.Means(p.problem.Embed(settled))
	for i, z := range values {
		values[i] = warp.reduced(warp.Invert(xmath.Clamp(z, lowest-trustedBelow, highest+trustedAbove)))
		if !allowed[i] {
			values[i] = math.NaN()
		}
	}
	return values, settled
}
