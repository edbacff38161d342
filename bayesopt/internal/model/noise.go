package model

import (
	"math"
)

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
