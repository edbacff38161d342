package problems

// Long holds campaigns of a thousand trials.
var Long = Suite{
	"long-levy-12": func() Problem {
		return cube(12, 1000, 1e-3, func(u []float64, in random) float64 { return levy(rotated(shifted(u, 20, in), in)) })
	},
	"long-rosenbrock-8": func() Problem {
		return cube(8, 1000, 1e-3, func(u []float64, in random) float64 { return rosenbrock(shifted(u, 6, in)) })
	},
	"long-noisy-hartmann-6": func() Problem {
		return noisy(cube(6, 1000, 1e-3, func(u []float64, _ random) float64 { return hartmann6(u) }), 0.2)
	},
	"long-noisy-ackley-10": func() Problem {
		return noisy(cube(10, 1000, 1e-2, func(u []float64, in random) float64 { return ackley(shifted(u, 30, in)) }), 0.5)
	},
}
