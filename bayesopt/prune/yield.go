package prune

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// An input is what the model of yields knows of a run.
type input struct {
	x        []float64
	logReach float64
	logNeed  float64 // of its reach and its gap to the best result
	// logRoom is that of the share of its reach which would bring it to the best result, or 0 if all would not.
	// Of two runs that are as fast, the one that is further behind has more left to gain.
	logRoom float64
}

// The prior of a yield's logarithm. It has no units, and is not fitted, as a study has few complete runs.
const (
	usualLogYield = -0.7 // most curves flatten
	reachSlope    = -0.3 // a pace is partly noise
	roomSlope     = 0.6  // 1 if all runs end alike, and 0 if each keeps its distance

	// These are the deviations of its terms.
	commonDeviation  = 1.5 // what all of a study's runs share
	trendDeviation   = 0.3 // for each unit of the reach's logarithm
	roomDeviation    = 0.4 // for each unit of the room's
	settingDeviation = 0.4 // what runs of similar settings share
	curveDeviation   = 0.5 // what runs with similar curves share
	ownDeviation     = 0.5

	// settingLength is the root mean square distance, in the unit cube, within which settings are similar.
	settingLength = 0.3
	// priorWeight is how many runs it takes to outweigh the prior about the size of all those deviations.
	priorWeight = 6
)

// yields is a Gaussian process for the logarithm of a run's yield. Its scale is estimated as in a Student-t process,
// so it is unsure where the curves so far have said little of their ends.
type yields struct {
	inputs  []input
	centre  input // about which the trends turn
	factor  mat.Cholesky
	weights mat.VecDense
	scale   float64
}

// fitYields reports false if the values overflow.
func fitYields(inputs []input, logYields []float64) (*yields, bool) {
	n := len(inputs)
	y := &yields{inputs: inputs}
	for _, in := range inputs {
		y.centre.logReach += in.logReach / float64(n)
		y.centre.logRoom += in.logRoom / float64(n)
	}
	gram := mat.NewSymDense(n, nil)
	residuals := mat.NewVecDense(n, nil)
	for i, in := range inputs {
		for j, other := range inputs[:i] {
			gram.SetSym(i, j, y.covariance(in, other))
		}
		gram.SetSym(i, i, y.covariance(in, in)+square(ownDeviation))
		residuals.SetVec(i, logYields[i]-y.priorMean(in))
	}
	if !y.factor.Factorize(gram) || y.factor.SolveVecTo(&y.weights, residuals) != nil {
		return nil, false
	}
	y.scale = (priorWeight + mat.Dot(&y.weights, residuals)) / float64(priorWeight+n)
	return y, !math.IsNaN(y.scale)
}

// logGain predicts the logarithm of a run's gain: its reach times its yield.
func (y *yields) logGain(at input) distuv.Normal {
	cross := mat.NewVecDense(len(y.inputs), nil)
	for i, in := range y.inputs {
		cross.SetVec(i, y.covariance(in, at))
	}
	var solved mat.VecDense
	_ = y.factor.SolveVecTo(&solved, cross) // as it has solved for the weights
	variance := y.covariance(at, at) + square(ownDeviation) - mat.Dot(&solved, cross)
	return distuv.Normal{
		Mu:    at.logReach + y.priorMean(at) + mat.Dot(&y.weights, cross),
		Sigma: math.Sqrt(y.scale * variance),
	}
}

func (y *yields) priorMean(at input) float64 {
	return usualLogYield + reachSlope*(at.logReach-y.centre.logReach) + roomSlope*(at.logRoom-y.centre.logRoom)
}

func (y *yields) covariance(a, b input) float64 {
	betweenCurves := square(a.logReach-b.logReach) + square(a.logNeed-b.logNeed)
	betweenSettings := meanSquareGap(a.x, b.x) / square(settingLength)
	return square(commonDeviation) +
		square(trendDeviation)*(a.logReach-y.centre.logReach)*(b.logReach-y.centre.logReach) +
		square(roomDeviation)*(a.logRoom-y.centre.logRoom)*(b.logRoom-y.centre.logRoom) +
		square(settingDeviation)*math.Exp(-betweenSettings/2) +
		square(curveDeviation)*math.Exp(-betweenCurves/2)
}

// meanSquareGap puts an inactive parameter in the middle of its range.
func meanSquareGap(a, b []float64) float64 {
	place := func(u float64) float64 {
		if math.IsNaN(u) {
			return 0.5
		}
		return u
	}
	mean := 0.0
	for k := range a {
		mean += square(place(a[k])-place(b[k])) / float64(len(a))
	}
	return mean
}

func square(v float64) float64 { return v * v }
