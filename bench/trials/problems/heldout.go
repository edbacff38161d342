package problems

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"
)

// HeldOut holds problems that only check the search: no choice in it was made by their scores.
var HeldOut = Suite{
	"goldstein-2": func() Problem {
		return cube(2, 50, 0.1, func(u []float64, _ random) float64 {
			x, y := 4*u[0]-2, 4*u[1]-2
			return (1+square(x+y+1)*(19-14*x+3*x*x-14*y+6*x*y+3*y*y))*(30+square(2*x-3*y)*(18-32*x+12*x*x+48*y-36*x*y+27*y*y)) - 3
		})
	},
	"michalewicz-4": sync.OnceValue(func() Problem {
		return searched(4, 80, 1e-2, func(u []float64) (sum float64) {
			for i, v := range u {
				sum -= math.Sin(math.Pi*v) * math.Pow(math.Sin(float64(i+1)*math.Pi*v*v), 4)
			}
			return sum
		})
	}),
	"powers-8": func() Problem {
		return cube(8, 100, 1e-2, func(u []float64, in random) (sum float64) {
			for i, z := range rotated(shifted(u, 5, in), in) {
				sum += math.Pow(math.Abs(z), 2+float64(i)/2)
			}
			return math.Sqrt(sum)
		})
	},
	"rastrigin-3": func() Problem {
		return cube(3, 80, 0.1, func(u []float64, in random) (sum float64) {
			for _, z := range rotated(shifted(u, 8, in), in) {
				sum += z*z + 3*(1-math.Cos(2*math.Pi*z))
			}
			return sum
		})
	},
	"stairs-6": func() Problem {
		return cube(6, 80, 0.05, func(u []float64, in random) (sum float64) {
			for i, z := range shifted(u, 14, in) {
				sum += math.Abs(math.Round(z)) / float64(1+i)
			}
			return sum
		})
	},
	"branin-in-50": func() Problem { return cube(50, 80, 1e-2, func(u []float64, _ random) float64 { return branin(u) }) },
	"noisy-arm-6": func() Problem {
		return noisy(cube(6, 80, 2e-2, func(u []float64, in random) float64 {
			var angle, x, y, strain float64
			for _, z := range shifted(u, 2, in) {
				angle += z
				x, y, strain = x+math.Cos(angle+1)-math.Cos(1), y+math.Sin(angle+1)-math.Sin(1), strain+z*z
			}
			return math.Hypot(x, y)/2 + 0.3*strain
		}), 0.05)
	},
	"regression-5": sync.OnceValue(func() Problem { return searched(5, 60, 1e-3, kernelRidge()) }),
	"server-6":     sync.OnceValue(server),
	"menu-8":       sync.OnceValue(func() Problem { return categories(8, 3, 60, 3) }),
}

// kernelRidge really trains a model: it gives the validation error of kernel ridge regression,
// by its penalty and the widths of its four inputs.
func kernelRidge() func(u []float64) float64 {
	const train, all = 20, 40
	rng, x, y := rand.New(rand.NewPCG(5, 5)), make([][4]float64, all), make([]float64, all)
	for i := range x {
		x[i] = [4]float64{rng.Float64(), rng.Float64(), rng.Float64(), rng.Float64()}
		y[i] = math.Sin(5*x[i][0]) + 2*x[i][1]*x[i][2] + 0.1*rng.NormFloat64()
	}
	return func(u []float64) float64 {
		var weights [4]float64
		for k := range weights {
			weights[k] = math.Pow(10, 5*u[k]-3)
		}
		gram := mat.NewDense(all, train, nil)
		gram.Apply(func(i, j int, _ float64) float64 {
			distance := 0.0
			for k, w := range weights {
				distance += w * square(x[i][k]-x[j][k])
			}
			if i == j {
				return 1 + math.Pow(10, 7*u[4]-6)
			}
			return math.Exp(-distance)
		}, gram)
		var alpha, residuals mat.VecDense
		if alpha.SolveVec(gram.Slice(0, train, 0, train), mat.NewVecDense(train, y[:train])) != nil {
			return math.NaN()
		}
		residuals.MulVec(gram.Slice(train, all, 0, train), &alpha)
		residuals.SubVec(&residuals, mat.NewVecDense(all-train, y[train:]))
		return mat.Dot(&residuals, &residuals) / (all - train)
	}
}

// server imitates a service's throughput: contention between threads, a cache, batching, and
// a crash when memory runs out.
func server() Problem {
	codecs, policies := []string{"none", "fast", "dense"}, []string{"lru", "lfu", "clock", "random"}
	throughput := func(threads, cache, batch, buffer float64, codec, policy int) float64 {
		if cache+threads*buffer*(1+batch/64) > 3000 {
			return math.NaN()
		}
		misses := []float64{1, 0.85, 1.1, 1.5}[policy] / math.Sqrt(1+cache*[]float64{1, 2, 3.5}[codec]/40)
		work := 0.3 + 2/batch + batch/400 + []float64{0, 0.08, 0.3}[codec] + misses*(1+3/buffer)
		return 100 * threads / (1 + 0.04*(threads-1) + []float64{3, 5, 1.5, 1}[policy]*1e-3*threads*(threads-1)) / work
	}
	highest := -least(6, func(u []float64) float64 {
		return -throughput(math.Round(1+63*u[0]), 16*math.Pow(256, u[1]), math.Round(math.Pow(512, u[2])),
			math.Exp2(math.Round(7*u[3])), int(2.99*u[4]), int(3.99*u[5]))
	})
	return Problem{
		Budget: 60, Tolerance: 5,
		Params: []Param{
			{Name: "threads", Type: "int", Min: 1, Max: 64},
			{Name: "cache", Type: "float", Min: 16, Max: 4096, Log: true},
			{Name: "batch", Type: "int", Min: 1, Max: 512, Log: true},
			{Name: "buffer", Type: "choice", Values: []string{"1", "2", "4", "8", "16", "32", "64", "128"}, Ordered: true},
			{Name: "codec", Type: "choice", Values: codecs},
			{Name: "policy", Type: "choice", Values: policies},
		},
		regret: func(s Setting, _ random) float64 {
			return highest - throughput(s.number("threads"), s.number("cache"), s.number("batch"), s.number("buffer"),
				slices.Index(codecs, s["codec"]), slices.Index(policies, s["policy"]))
		},
		observe: func(regret float64, noise random) float64 {
			return (regret - highest) * (1 + 0.005*noise.NormFloat64())
		},
	}
}
