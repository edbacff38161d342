package space

import "math"

// An Embedding maps a setting's coordinates to the inputs of a model. There may be more inputs than
// parameters, or fewer.
type Embedding interface {
	// Inputs describes each input.
	Inputs() []Input
	// Embed writes the inputs x at the coordinates u.
	Embed(x, u []float64)
	// Pullback writes the gradient by the coordinates, given that by the inputs: it multiplies by the transposed
	// Jacobian of Embed at u.
	Pullback(byCoordinate, byInput, u []float64)
}

// An Input is one input of a model.
type Input struct {
	// Categorical tells that its values are only equal or not. Otherwise they lie about zero, over a width of 1.
	Categorical bool
	// HasInterior tells that it runs through a range, which has values between its two ends.
	HasInterior bool
	// Coarse tells that it has few values: it is a switch, a choice or a small count.
	Coarse bool
	// Tied tells that a linear equality reads it, as it does the shares of a mixture.
	Tied bool
	// IsComponent tells that it comes from the descriptors of a choice, whose own input has the index Describes.
	IsComponent bool
	Describes   int
}

// mostCoarseLevels is where a parameter starts to act like a continuous one.
const mostCoarseLevels = 64

// Centred is the embedding with one input for each parameter. An inactive one lies at the centre, or in a
// category of its own, so that trials differ in it only where it is active.
type Centred []Dim

// inactiveCategory lies apart from all the others, which are above -0.5.
const inactiveCategory = -1

// Inputs implements Embedding.
func (dims Centred) Inputs() []Input {
	inputs := make([]Input, len(dims))
	for k, dim := range dims {
		inputs[k] = Input{
			Categorical: dim.Unordered,
			Tied:        dim.Tied,
			HasInterior: !dim.Unordered && dim.Levels != 2,
			Coarse:      dim.Unordered || 0 < dim.Levels && dim.Levels <= mostCoarseLevels,
		}
	}
	return inputs
}

// Embed implements Embedding.
func (dims Centred) Embed(x, u []float64) {
	for k, v := range u {
		switch {
		case !math.IsNaN(v):
			x[k] = v - 0.5
		case dims[k].Unordered:
			x[k] = inactiveCategory
		default:
			x[k] = 0
		}
	}
}

// Pullback implements Embedding.
func (Centred) Pullback(byCoordinate, byInput, _ []float64) { copy(byCoordinate, byInput) }
