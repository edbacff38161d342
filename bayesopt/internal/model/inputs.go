package model

import (
	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xslices"
)

// Embed gives the models' inputs at some settings.
func (p Problem) Embed(us [][]float64) [][]float64 {
	return p.embed(us, func(k int) []float64 { return p.Informants[k].Scores(us, nil) })
}

// InputsOf gives the models' inputs at some trials.
func (p Problem) InputsOf(trials []int) [][]float64 {
	us := p.Settings(trials)
	return p.embed(us, func(k int) []float64 { return p.Informants[k].scoresAtTrials(us) })
}

// EmbedWithPullback is Embed, and also gives the way from gradients by the inputs to those by the coordinates.
func (p Problem) EmbedWithPullback(us [][]float64) (x [][]float64, pullback func(byCoordinate, byInput [][]float64)) {
	slopes := make([][][]float64, len(p.Informants))
	x = p.embed(us, func(k int) []float64 {
		slopes[k] = xslices.Matrix(len(us), len(p.Region.Dims))
		return p.Informants[k].Scores(us, slopes[k])
	})
	own := len(p.Region.Embedding.Inputs())
	return x, func(byCoordinate, byInput [][]float64) {
		for i, u := range us {
			p.Region.Embedding.Pullback(byCoordinate[i], byInput[i][:own], u)
			for k := range p.Informants {
				floats.AddScaled(byCoordinate[i], byInput[i][own+k], slopes[k][i])
			}
		}
	}
}

func (p Problem) embed(us [][]float64, scoresOf func(informant int) []float64) [][]float64 {
	own := len(p.Region.Embedding.Inputs())
	x := xslices.Matrix(len(us), own+len(p.Informants))
	for i, u := range us {
		p.Region.Embedding.Embed(x[i][:own], u)
	}
	for k := range p.Informants {
		for i, score := range scoresOf(k) {
			x[i][own+k] = score
		}
	}
	return x
}
