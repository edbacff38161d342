package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/bayesopt/space"
)

// RelevantEmbedding gives more weight to the descriptors that the results depend on. Principal components alone would
// lose a telling column among hundreds of useless ones. The weights are chosen on the very results that a model then
// sees, which makes it too sure, so they serve the search and never what is shown to people.
func (p Problem) RelevantEmbedding() space.Embedding {
	embedding, isDescribed := p.Region.Embedding.(space.Described)
	if !isDescribed {
		return p.Region.Embedding
	}
	screens := p.screens()
	for k, dim := range embedding.Centred {
		z := dim.Descriptors.Standardized()
		if z == nil {
			continue
		}
		columns := z.RawMatrix().Cols
		weights := make([]float64, columns)
		for _, s := range screens {
			for column, chance := range s.chancesOfRelevance(dim, k) {
				weights[column] = max(weights[column], chance*chance) // so the many doubtful ones add up to little
			}
		}
		if floats.Sum(weights) > negligibleWeight {
			floats.AddConst(1/float64(columns), weights)
			embedding = embedding.Weighing(k, weights)
		}
	}
	return embedding
}

// negligibleWeight is not worth new components. All the columns together start with 1.
const negligibleWeight = 0.01

// A screen is a rough model of one outcome's normal scores, without the descriptors. It has nothing to fit, so each
// column is quick to test against it.
type screen struct {
	settings   [][]float64
	covariance mat.Cholesky
	alpha      mat.VecDense // K⁻¹y
	misfit     float64      // yᵀK⁻¹y
}

// The variances in a screen, of scores that have 1.
const (
	screenOffset, screenEffects, screenNoise = 0.3, 0.5, 0.2
	// relevantEffect is what a column explains, if it is relevant.
	relevantEffect = 0.3
	// scaleFreedom is the degrees of freedom of the prior on their common scale.
	scaleFreedom = 4
)

// screens has one for each outcome that varies among the latest trials.
func (p Problem) screens() []*screen {
	done := p.All().Done
	latest := done[max(0, len(done)-p.Config.WindowSize):]
	var screens []*screen
	for outcome := range p.Outcomes {
		if d := p.Data(latest, outcome); d.Varies() {
			screens = append(screens, newScreen(p.Region.Dims, p.Settings(d.Trials), normalScores(d.Y)))
		}
	}
	return slices.DeleteFunc(screens, func(s *screen) bool { return s == nil })
}

// newScreen returns nil if its covariance has no factor, as trials that lack some parameters may bring about.
func newScreen(dims []space.Dim, settings [][]float64, scores []float64) *screen {
	covariance := mat.NewSymDense(len(scores), nil)
	for i, u := range settings {
		for j, other := range settings[:i] {
			likeness := 0.0
			for k, dim := range dims {
				likeness += max(0, 1-dim.Gap(u[k], other[k]))
			}
			covariance.SetSym(i, j, screenOffset+screenEffects*likeness/float64(len(dims)))
		}
		covariance.SetSym(i, i, screenOffset+screenEffects+screenNoise)
	}
	s := &screen{settings: settings}
	y := mat.NewVecDense(len(scores), scores)
	if !s.covariance.Factorize(covariance) || s.covariance.SolveVecTo(&s.alpha, y) != nil {
		return nil
	}
	s.misfit = mat.Dot(&s.alpha, y)
	return s
}

// chancesOfRelevance gives, for each descriptor of a parameter, the probability that the outcome has a slope in it.
// Before any result, one of them all is expected to have one.
func (s *screen) chancesOfRelevance(dim space.Dim, param int) []float64 {
	z := dim.Descriptors.Standardized()
	columns := z.RawMatrix().Cols
	atTrials := mat.NewDense(len(s.settings), columns, nil)
	for i, u := range s.settings {
		if row, exists := dim.DescribedLevel(u[param]); exists {
			atTrials.SetRow(i, z.RawRowView(row))
		}
	}
	var solved mat.Dense
	_ = s.covariance.SolveTo(&solved, atTrials) // newScreen has found its condition good

	chances := make([]float64, columns)
	for column := range chances {
		x := atTrials.ColView(column)
		logOdds := s.logBayesFactor(x, solved.ColView(column)) - math.Log(float64(columns))
		chances[column] = 1 / (1 + math.Exp(-logOdds))
	}
	return chances
}

// logBayesFactor is the evidence for a term τxxᵀ in the covariance K, given K⁻¹x. It follows from the Sherman-Morrison
// formula and the matrix determinant lemma, with the scale of the scores integrated out.
func (s *screen) logBayesFactor(x, solved mat.Vector) float64 {
	determinantRatio := 1 + relevantEffect*mat.Dot(x, solved)
	alignment := mat.Dot(x, &s.alpha)
	explained := relevantEffect * alignment * alignment / determinantRatio
	freedom := float64(len(s.settings) + scaleFreedom)
	return -(freedom*math.Log1p(-explained/(s.misfit+scaleFreedom)) + math.Log(determinantRatio)) / 2
}
