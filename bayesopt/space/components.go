package space

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Described is the embedding of a space with descriptors. After the inputs of Centred come the principal components
// of each described choice. The choice keeps its own input too, for whatever its descriptors do not tell.
type Described struct {
	Centred
	components []*mat.Dense // by parameter, with a row for each level; nil for one without descriptors
}

// embeddingOf gives the embedding of a whole space.
func embeddingOf(dims []Dim) Embedding {
	e := Described{Centred: slices.Clone(dims), components: make([]*mat.Dense, len(dims))}
	var embedding Embedding = e.Centred
	for k, dim := range dims {
		if dim.Descriptors.Standardized() != nil {
			e.components[k] = dim.Descriptors.components
			embedding = e
		}
	}
	return embedding
}

// Weighing returns the embedding in which the standardized descriptors of one parameter count by weights.
func (e Described) Weighing(param int, weights []float64) Described {
	e.components = slices.Clone(e.components)
	e.components[param] = principalComponents(e.Centred[param].Descriptors.Standardized(), weights)
	return e
}

// Inputs implements Embedding.
func (e Described) Inputs() []Input {
	inputs := e.Centred.Inputs()
	for k, components := range e.components {
		if components != nil {
			component := Input{Coarse: true, IsComponent: true, Describes: k}
			inputs = append(inputs, slices.Repeat([]Input{component}, components.RawMatrix().Cols)...)
		}
	}
	return inputs
}

// Embed implements Embedding. A value without descriptors lies at the mean of the others.
func (e Described) Embed(x, u []float64) {
	e.Centred.Embed(x, u)
	rest := x[len(u):]
	clear(rest)
	for k, components := range e.components {
		if components == nil {
			continue
		}
		if row, exists := e.Centred[k].DescribedLevel(u[k]); exists {
			copy(rest, components.RawRowView(row))
		}
		rest = rest[components.RawMatrix().Cols:]
	}
}

const (
	// mostComponents are kept. From 3 to 10 did equally well on tables of reactions and materials.
	mostComponents = 6
	// describedDistance lies between two typical values in all their descriptors, where their own input has 1.
	// So at first a fifth of their squared distance is put down to the descriptors, which often tell little.
	describedDistance = 0.5
	// The components are found among spareComponents more, in powerIterations rounds.
	spareComponents, powerIterations = 4, 3
)

// principalComponents projects the rows of z, with its columns weighted, on the directions in which they differ most.
// It finds those by subspace iteration from a fixed random start (Halko, Martinsson and Tropp, 2011), in linear time.
// Where the columns are unrelated noise, the components keep little of the distances, and so do no harm.
func principalComponents(z *mat.Dense, weights []float64) *mat.Dense {
	rows, columns := z.Dims()
	weighted := withWeightedColumns(z, weights)
	kept := min(mostComponents, rows-1, columns)

	directions := mat.NewDense(columns, min(kept+spareComponents, rows, columns), nil)
	rng := rand.New(rand.NewPCG(0, 0))
	directions.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, directions)
	var projected mat.Dense
	var svd mat.SVD
	for range powerIterations {
		projected.Mul(weighted, directions)
		directions.Mul(weighted.T(), &projected)
		svd.Factorize(directions, mat.SVDThinU) // it fails only for numbers that are not finite
		svd.UTo(directions)
	}
	var components mat.Dense
	components.Mul(weighted, directions.Slice(0, columns, 0, kept))
	return &components
}

// withWeightedColumns scales standardized columns so that two typical rows lie describedDistance apart.
func withWeightedColumns(z *mat.Dense, weights []float64) *mat.Dense {
	total := floats.Sum(weights)
	scales := make([]float64, len(weights))
	for column, weight := range weights {
		scales[column] = describedDistance * math.Sqrt(weight/total/2)
	}
	weighted := mat.DenseCopyOf(z)
	for row := range z.RawMatrix().Rows {
		floats.Mul(weighted.RawRowView(row), scales)
	}
	return weighted
}
