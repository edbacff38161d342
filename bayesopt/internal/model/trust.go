package model

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// An Informant is a source, as the study's own results judge it. Its score is a further input of the models.
type Informant struct {
	*Source
	// Agreement is the correlation of its scores with the normal scores of the study's results, or NaN.
	Agreement float64
	// Trust is that, shrunk towards what is expected of a source. It is negative if the source has things backwards.
	Trust float64
	// Weight shares out the highest trust in an outcome among its informants, with the sign of their own.
	Weight float64
}

const (
	// expectedAgreement is that of a study which a user has picked as a source. It counts as much as
	// expectationWeight results do.
	expectedAgreement, expectationWeight = 0.6, 3
	// uncorrelatable results say nothing of an agreement, as any two lie on a line.
	uncorrelatable = 2
	// mostInformants of an outcome become inputs. Each costs a prediction for every candidate.
	mostInformants = 3
)

// Judge weighs all the sources by how well each orders the trials, as Feurer et al. (2018) do.
// Those of an outcome come together, the most trusted first.
func (p Problem) Judge(sources []*Source, trials []int) []Informant {
	var all []Informant
	for outcome := range p.Outcomes {
		d := p.Data(trials, outcome)
		own, settings := normalScores(d.Y), p.Settings(d.Trials)
		var judged []Informant
		for _, source := range sources {
			if source.Outcome == outcome {
				judged = append(judged, judge(source, settings, own))
			}
		}
		slices.SortStableFunc(judged, mostTrustedFirst)
		all = append(all, weighed(judged)...)
	}
	return all
}

func mostTrustedFirst(a, b Informant) int { return cmp.Compare(math.Abs(b.Trust), math.Abs(a.Trust)) }

func judge(source *Source, settings [][]float64, own []float64) Informant {
	judged := Informant{Source: source, Agreement: math.NaN(), Trust: expectedAgreement}
	if len(own) > uncorrelatable {
		judged.Agreement = stat.Correlation(source.scoresAtTrials(settings), own, nil)
	}
	if !math.IsNaN(judged.Agreement) {
		evidence := float64(len(own) - uncorrelatable)
		judged.Trust += (judged.Agreement - expectedAgreement) * evidence / (evidence + expectationWeight)
	}
	return judged
}

// weighed gives the informants of one outcome, the most trusted first, weights by the variance that each explains.
func weighed(informants []Informant) []Informant {
	explained := math.SmallestNonzeroFloat64
	for _, in := range informants {
		explained += in.Trust * in.Trust
	}
	for i, in := range informants {
		informants[i].Weight = math.Abs(informants[0].Trust) * in.Trust * math.Abs(in.Trust) / explained
	}
	return informants
}

// MostTrusted keeps, of what Judge has returned, those that the models are to use.
func MostTrusted(informants []Informant) []Informant {
	var kept []Informant
	for len(informants) > 0 {
		count := slices.IndexFunc(informants, func(in Informant) bool { return in.Outcome != informants[0].Outcome })
		if count < 0 {
			count = len(informants)
		}
		kept = append(kept, weighed(slices.Clone(informants[:min(count, mostInformants)]))...)
		informants = informants[count:]
	}
	return kept
}

// The priors of the terms in the informants' scores, which together expect to explain about half of the variance.
var (
	linearInScores = Prior{LogMedian: -1.2, Below: 1, Above: 1}
	smoothInScores = Prior{LogMedian: -0.7, Below: 1, Above: 1}
)

// scoreLength is that of a function of a normal score. It lets a source be right about the bad settings,
// and wrong about the best.
const scoreLength = 1.5

// informed adds two terms in the scores of some informants to a kernel on the space's own inputs. The linear one
// learns each source's weight, with its sign.
func (p Problem) informed(kernel kernels.Kernel, informants []int) kernels.Kernel {
	if len(p.Informants) == 0 {
		return kernel
	}
	own := xslices.Indexes(len(p.Region.Embedding.Inputs()))
	kernel = kernels.On(kernel, own...)
	if len(informants) == 0 {
		return kernel
	}
	scores := make([]int, len(informants))
	for i, k := range informants {
		scores[i] = len(own) + k
	}
	count := float64(len(scores))
	const noOffset = 1e-3
	linear := times(1/count, kernels.Fixed(kernels.DotProduct(noOffset), "sigma0"))
	smooth := kernels.Fixed(kernels.Matern52(scoreLength*math.Sqrt(count)), "length")
	terms := kernels.Sum(scaled(linearInScores, linear), scaled(smoothInScores, smooth))
	return kernels.Sum(kernel, kernels.On(terms, scores...))
}
