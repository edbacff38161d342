package search

import "github.com/tune/tune/bayesopt/internal/model"

// ModelConfig is the part of a Config that concerns the models.
type ModelConfig = model.Config

// Config holds the constants of the GP search. Start from [DefaultConfig]. It is there to measure what each part
// is worth, and its fields change as the search does.
type Config struct {
	ModelConfig

	// InitialTrials come before a model is worth asking.
	InitialTrials int
	// InitialWidth is the share of each range, about its centre, in which the first of them lie. The edges are
	// seldom best, and tell least.
	InitialWidth float64

	// Exploration multiplies the deviation in the expected improvement. A fit that takes its hyperparameters
	// for certain is too sure of itself, and one step's improvement leaves out what the step teaches.
	Exploration float64
	// NoiseDiscount lowers the worth of a point where noise would hide what it teaches. Without it, the search
	// keeps measuring its incumbent.
	NoiseDiscount bool
	// CentrePrior weighs the belief that people put the values which they expect to be good in the middle of
	// a range. It fades as the trials come to show otherwise.
	CentrePrior float64
	// SourcePrior weighs the belief that what did well in a trusted source will do well again. It fades too.
	SourcePrior float64
	// PlateauWeight weighs the chance that a trial ties with the best, given sources, a cost or a mixture.
	PlateauWeight float64
	// CostWeight is the power of its expected cost by which a point's worth is divided, for the first CostCooling
	// trials. After those it falls, so that the search ends at the best setting however dear (Lee et al., 2020).
	CostWeight  float64
	CostCooling int
	// FailureModel keeps the search away from where trials fail.
	FailureModel bool
	// ReferenceMargin is how far the hypervolume's reference point lies past the front, in deviations of each
	// objective. It lets the front grow at its ends.
	ReferenceMargin float64

	// Committee lets models that expect roughness join in the choice, where the evidence is for them.
	Committee bool
	// SmoothOdds is the evidence, in nats, at which they get half the trials of a continuous space. A smooth
	// function looks rough for its first trials, and would lose more by them than a rough one gains.
	SmoothOdds float64

	// TrustRegion turns on the steps that refine the incumbent, with a model of only the nearest trials.
	TrustRegion bool
	// LocalExploration replaces Exploration in those steps, since the others explore.
	LocalExploration float64

	// FarCandidates are drawn from the whole space, and NearCandidates about the best trials. A model takes
	// 24 points for the price of one, so both are multiples of that.
	FarCandidates, NearCandidates int
	// Starts of each kind then follow the gradient, for ClimbSteps.
	Starts, ClimbSteps int
	// Sweeps bounds the rounds in which discrete parameters then change, one at a time.
	Sweeps int
	// ScoreAllUpTo is the size of a finite space that is cheaper to score whole.
	ScoreAllUpTo int
}

// DefaultConfig returns the constants that were measured to work best.
func DefaultConfig() Config {
	return Config{
		ModelConfig:      model.DefaultConfig(),
		InitialTrials:    5,
		InitialWidth:     0.7,
		Exploration:      1.2,
		NoiseDiscount:    true,
		CentrePrior:      1.2,
		SourcePrior:      1.4,
		PlateauWeight:    3,
		CostWeight:       1,
		CostCooling:      20,
		FailureModel:     true,
		ReferenceMargin:  1.8,
		Committee:        true,
		SmoothOdds:       4,
		TrustRegion:      true,
		LocalExploration: 0.35,
		FarCandidates:    48,
		NearCandidates:   96,
		Starts:           6,
		ClimbSteps:       10,
		Sweeps:           4,
		ScoreAllUpTo:     512,
	}
}
