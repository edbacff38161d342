package problems

import (
	"math"
	"math/rand/v2"
)

type random = *rand.Rand

// Yardstick is the suite on which every peer was recorded, less its tables.
var Yardstick = Suite{
	"branin-2":   func() Problem { return cube(2, 40, 1e-3, func(u []float64, _ random) float64 { return branin(u) }) },
	"hartmann-6": func() Problem { return cube(6, 100, 1e-2, func(u []float64, _ random) float64 { return hartmann6(u) }) },
	"hartmann-6-in-30": func() Problem {
		return cube(30, 100, 1e-2, func(u []float64, _ random) float64 { return hartmann6(u[:6]) })
	},
	"rosenbrock-4": func() Problem {
		return cube(4, 100, 1e-1, func(u []float64, in random) float64 { return rosenbrock(shifted(u, 6, in)) })
	},
	"ellipsoid-6": func() Problem {
		return cube(6, 100, 1e-1, func(u []float64, in random) float64 { return ellipsoid(rotated(shifted(u, 10, in), in)) })
	},
	"ackley-8": func() Problem {
		return cube(8, 100, 1e-1, func(u []float64, in random) float64 { return ackley(shifted(u, 30, in)) })
	},
	"levy-10": func() Problem {
		return cube(10, 100, 1e-1, func(u []float64, in random) float64 { return levy(shifted(u, 20, in)) })
	},
	"noisy-timing-5": noisyTiming,
	"cliff-4":        cliff,
	"edge-6":         edge,
	"training-7":     training,
}

func branin(u []float64) float64 {
	x, y := 15*u[0]-5, 15*u[1]
	const least = 5 / (4 * math.Pi)
	return square(y-5.1*x*x/(4*math.Pi*math.Pi)+5*x/math.Pi-6) + 10*(1-1/(8*math.Pi))*math.Cos(x) + 10 - least
}

func hartmann6(u []float64) float64 {
	depth := [4]float64{1, 1.2, 3, 3.2}
	sharpness := [4][6]float64{
		{10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14},
	}
	centre := [4][6]float64{
		{1312, 1696, 5569, 124, 8283, 5886}, {2329, 4135, 8307, 3736, 1004, 9991},
		{2348, 1451, 3522, 2883, 3047, 6650}, {4047, 8828, 8732, 5743, 1091, 381},
	}
	regret := 3.32237
	for i := range depth {
		distance := 0.0
		for j := range 6 {
			distance += sharpness[i][j] * square(u[j]-1e-4*centre[i][j])
		}
		regret -= depth[i] * math.Exp(-distance)
	}
	return regret
}

func rosenbrock(z []float64) (sum float64) {
	for i := range len(z) - 1 {
		sum += 100*square(z[i+1]+1-square(z[i]+1)) + square(z[i])
	}
	return sum
}

func ellipsoid(z []float64) (sum float64) {
	for i := range z {
		sum += math.Pow(100, float64(i)/float64(len(z)-1)) * square(z[i])
	}
	return sum
}

func ackley(z []float64) float64 {
	var radius, ripple float64
	for _, x := range z {
		radius += x * x / float64(len(z))
		ripple += math.Cos(2*math.Pi*x) / float64(len(z))
	}
	return 20 + math.E - 20*math.Exp(-0.2*math.Sqrt(radius)) - math.Exp(ripple)
}

func levy(z []float64) float64 {
	last := len(z) - 1
	sum := square(math.Sin(math.Pi*z[0]/4)) + square(z[last]/4)*(1+square(math.Sin(math.Pi*z[last]/2)))
	for _, x := range z[:last] {
		sum += square(x/4) * (1 + 10*square(math.Sin(math.Pi*x/4+1)))
	}
	return sum
}

// noisyTiming imitates a wall-clock time: 3% jitter, and one run in ten is disturbed.
func noisyTiming() Problem {
	p := cube(5, 80, 1e-2, func(u []float64, in *rand.Rand) (sum float64) {
		for i, x := range shifted(u, 4, in) {
			sum += (math.Exp(x) - x - 1) / float64(1+i)
		}
		return sum
	})
	p.observe = func(regret float64, noise *rand.Rand) float64 {
		seconds := (2 + regret) * math.Exp(0.03*noise.NormFloat64())
		if noise.IntN(10) == 0 {
			seconds *= 1 + noise.ExpFloat64()
		}
		return seconds
	}
	return p
}

// cliff has its optimum just short of a region in which the program crashes.
func cliff() Problem {
	return cube(4, 60, 1e-2, func(u []float64, in *rand.Rand) float64 {
		z := shifted(u, 4, in)
		if z[0]+z[1] > 0.3 {
			return math.NaN()
		}
		return square(z[0]) + 2*square(z[1]) + square(z[2]-z[0]/2) + 0.3*math.Abs(z[3])
	})
}

// edge has half of its parameters at a bound at the optimum, as when more is always better.
func edge() Problem {
	return cube(6, 60, 1e-2, func(u []float64, in *rand.Rand) (sum float64) {
		for i, x := range shifted(u[3:], 3, in) {
			sum += 2*math.Log1p(3*u[i])/float64(1+i) + math.Log1p(2*square(x-u[i]))
		}
		return sum
	})
}

// training imitates a neural network's validation loss: mixed parameters, a plateau
// where nothing is learned, and divergence when the rate is too high.
func training() Problem {
	optimizers, activations := []string{"sgd", "adam", "rmsprop", "adagrad"}, []string{"relu", "tanh", "gelu"}
	return Problem{
		Budget: 80, Tolerance: 5e-3,
		Params: []Param{
			{Name: "lr", Type: "float", Min: 1e-5, Max: 1, Log: true},
			{Name: "decay", Type: "float", Min: 1e-7, Max: 0.1, Log: true},
			{Name: "dropout", Type: "float", Max: 0.7},
			{Name: "layers", Type: "int", Min: 1, Max: 8},
			{Name: "width", Type: "choice", Values: []string{"32", "64", "128", "256", "512", "1024"}, Ordered: true},
			{Name: "optimizer", Type: "choice", Values: optimizers},
			{Name: "activation", Type: "choice", Values: activations},
		},
		regret: func(s Setting, in *rand.Rand) float64 {
			var bestRate, excess float64
			for rank, i := range in.Perm(len(optimizers)) {
				if rate := -4 + 2.5*in.Float64(); optimizers[i] == s["optimizer"] {
					bestRate, excess = rate, 0.03*float64(rank)
				}
			}
			for rank, i := range in.Perm(len(activations)) {
				if activations[i] == s["activation"] {
					excess += 0.015 * float64(rank)
				}
			}
			depth := s.number("layers") - float64(2+in.IntN(6))
			width := math.Log2(s.number("width")) - float64(6+in.IntN(5))
			rate := math.Log10(s.number("lr")) - bestRate + 0.08*depth
			if rate > 1.5 {
				return math.NaN()
			}
			decay := math.Log10(s.number("decay")) + 3 + 2*in.Float64()
			dropout := s.number("dropout") - 0.1 - 0.3*in.Float64() - 0.04*width
			excess += 0.12*square(rate) + 0.2*square(square(rate))/(1+square(rate)) + 0.006*square(depth) +
				0.008*square(width) + 0.6*square(dropout) + 0.02*(math.Exp(decay)-1-decay)
			return 2.2 * math.Tanh(excess/2.2)
		},
		observe: func(regret float64, noise *rand.Rand) float64 { return 0.1 + regret + 0.003*noise.NormFloat64() },
	}
}
