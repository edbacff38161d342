package main

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A network is a multilayer perceptron with a softmax output.
type network struct {
	layers []*layer
	steps  float64 // of the optimizer, so far
}

type layer struct {
	// These have a row for each output, with the bias last.
	weights    []float64
	gradient   []float64 // summed over the batch
	velocity   []float64 // the momentum of sgd, or adam's first moment
	meanSquare []float64 // adam's second moment

	// These are of the last example.
	input      []float64
	output     []float64
	inputError []float64
}

func newNetwork(rng *rand.Rand) *network {
	hidden := slices.Repeat([]int{*width}, *depth)
	sizes := slices.Concat([]int{inputs}, hidden, []int{classes})
	net := &network{}
	for i := range len(sizes) - 1 {
		net.layers = append(net.layers, newLayer(sizes[i], sizes[i+1], rng))
	}
	return net
}

// newLayer starts from He initialization.
func newLayer(inputs, outputs int, rng *rand.Rand) *layer {
	count := outputs * (inputs + 1)
	l := &layer{
		weights:    make([]float64, count),
		gradient:   make([]float64, count),
		velocity:   make([]float64, count),
		meanSquare: make([]float64, count),
		output:     make([]float64, outputs),
		inputError: make([]float64, inputs),
	}
	for k := range l.weights {
		l.weights[k] = rng.NormFloat64() * math.Sqrt(2/float64(inputs+1))
	}
	return l
}

// size is the number of weights.
func (n *network) size() int {
	count := 0
	for _, l := range n.layers {
		count += len(l.weights)
	}
	return count
}

// forward returns the probability of each class.
func (n *network) forward(x []float64) []float64 {
	relu := *activation == "relu"
	for i, l := range n.layers {
		l.input = x
		for j := range l.output {
			row := l.weights[j*(len(x)+1):]
			sum := row[len(x)]
			for k, v := range x {
				sum += row[k] * v
			}
			switch {
			case i == len(n.layers)-1:
				l.output[j] = math.Exp(sum)
			case relu:
				l.output[j] = max(sum, 0)
			default:
				l.output[j] = math.Tanh(sum)
			}
		}
		x = l.output
	}
	total := 0.0
	for _, v := range x {
		total += v
	}
	for j := range x {
		x[j] /= total
	}
	return x
}

// backward adds one example's gradient of the cross-entropy.
func (n *network) backward(probabilities []float64, class int) {
	relu := *activation == "relu"
	errors := probabilities
	errors[class]--
	for _, l := range slices.Backward(n.layers) {
		clear(l.inputError)
		for j, e := range errors {
			row := l.weights[j*(len(l.input)+1):]
			gradient := l.gradient[j*(len(l.input)+1):]
			for k, v := range l.input {
				gradient[k] += e * v
				l.inputError[k] += e * row[k]
			}
			gradient[len(l.input)] += e
		}
		for k, v := range l.input { // through the activation of the layer before
			if !relu {
				l.inputError[k] *= 1 - v*v
			} else if v == 0 {
				l.inputError[k] = 0
			}
		}
		errors = l.inputError
	}
}

// The constants of Adam (Kingma and Ba, 2015). beta2 is below the paper's 0.999, as a training here has few steps.
const (
	beta1   = 0.9
	beta2   = 0.99
	epsilon = 1e-8
)

// step moves the weights against the gradient of a batch, and clears that.
func (n *network) step(rate float64) {
	n.steps++
	adam := *optimizer == "adam"
	biasCorrection := math.Sqrt(1-math.Pow(beta2, n.steps)) / (1 - math.Pow(beta1, n.steps))
	for _, l := range n.layers {
		for k, sum := range l.gradient {
			g := sum/float64(*batch) + *decay*l.weights[k]
			if adam {
				l.velocity[k] = beta1*l.velocity[k] + (1-beta1)*g
				l.meanSquare[k] = beta2*l.meanSquare[k] + (1-beta2)*g*g
				l.weights[k] -= rate * biasCorrection * l.velocity[k] / (math.Sqrt(l.meanSquare[k]) + epsilon)
			} else {
				l.velocity[k] = *momentum*l.velocity[k] + g
				l.weights[k] -= rate * l.velocity[k]
			}
		}
		clear(l.gradient)
	}
}
