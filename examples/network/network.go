package main

import (
	"math"
	"math/rand/v2"
	"slices"
)

type network struct {
	layers []*layer
	steps  float64
}

// A layer has a row of weights for each output, with the bias last.
type layer struct {
	weights, gradient, velocity, power []float64
	input, output, inputError          []float64
}

func newNetwork(rng *rand.Rand) *network {
	net, sizes := &network{}, slices.Concat([]int{2}, slices.Repeat([]int{*width}, *depth), []int{classes})
	for i, outputs := range sizes[1:] {
		zeros := func() []float64 { return make([]float64, outputs*(sizes[i]+1)) }
		l := &layer{weights: zeros(), gradient: zeros(), velocity: zeros(), power: zeros()}
		l.output, l.inputError = make([]float64, outputs), make([]float64, sizes[i])
		for k := range l.weights {
			l.weights[k] = rng.NormFloat64() * math.Sqrt(2/float64(sizes[i]+1))
		}
		net.layers = append(net.layers, l)
	}
	return net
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
	total := x[0] + x[1] + x[2]
	for j := range x {
		x[j] /= total
	}
	return x
}

// backward adds one example's gradient of the cross-entropy.
func (n *network) backward(probabilities []float64, class int) {
	errors, relu := probabilities, *activation == "relu"
	errors[class]--
	for _, l := range slices.Backward(n.layers) {
		clear(l.inputError)
		for j, e := range errors {
			row, gradient := l.weights[j*(len(l.input)+1):], l.gradient[j*(len(l.input)+1):]
			for k, v := range l.input {
				gradient[k] += e * v
				l.inputError[k] += e * row[k]
			}
			gradient[len(l.input)] += e
		}
		for k, v := range l.input {
			if !relu {
				l.inputError[k] *= 1 - v*v
			} else if v == 0 {
				l.inputError[k] = 0
			}
		}
		errors = l.inputError
	}
}

func (n *network) step(rate float64) {
	n.steps++
	adam, correction := *optimizer == "adam", math.Sqrt(1-math.Pow(0.99, n.steps))/(1-math.Pow(0.9, n.steps))
	for _, l := range n.layers {
		for k, sum := range l.gradient {
			g := sum/float64(*batch) + *decay*l.weights[k]
			if adam {
				l.velocity[k], l.power[k] = 0.9*l.velocity[k]+0.1*g, 0.99*l.power[k]+0.01*g*g
				l.weights[k] -= rate * correction * l.velocity[k] / (math.Sqrt(l.power[k]) + 1e-8)
			} else {
				l.velocity[k] = *momentum*l.velocity[k] + g
				l.weights[k] -= rate * l.velocity[k]
			}
		}
		clear(l.gradient)
	}
}
