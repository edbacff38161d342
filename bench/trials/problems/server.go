package problems

import (
	"math"
	"math/rand/v2"
	"slices"
)

var (
	codecs   = []string{"none", "fast", "dense"}
	policies = []string{"lru", "lfu", "clock", "random"}
)

// A server is a setting of an imitated service.
type server struct {
	threads, cache, batch, buffer float64
	codec, policy                 int // indices into codecs and policies
}

// throughput has contention between threads, a cache, batching, and a crash when memory runs out.
// The threads scale by Gunther's universal scalability law.
func (s server) throughput() float64 {
	const memory = 3000
	if s.cache+s.threads*s.buffer*(1+s.batch/64) > memory {
		return math.NaN()
	}
	compression := []float64{1, 2, 3.5}[s.codec]
	decoding := []float64{0, 0.08, 0.3}[s.codec]
	missFactor := []float64{1, 0.85, 1.1, 1.5}[s.policy]
	coherence := []float64{3, 5, 1.5, 1}[s.policy] * 1e-3

	misses := missFactor / math.Sqrt(1+s.cache*compression/40)
	work := 0.3 + 2/s.batch + s.batch/400 + decoding + misses*(1+3/s.buffer)
	contention := 1 + 0.04*(s.threads-1) + coherence*s.threads*(s.threads-1)
	return 100 * s.threads / contention / work
}

// serverAt maps the unit cube to the settings of serverProblem.
func serverAt(u []float64) server {
	return server{
		threads: math.Round(1 + 63*u[0]),
		cache:   16 * math.Pow(256, u[1]),
		batch:   math.Round(math.Pow(512, u[2])),
		buffer:  math.Exp2(math.Round(7 * u[3])),
		codec:   int(2.99 * u[4]),
		policy:  int(3.99 * u[5]),
	}
}

func serverOf(s Setting) server {
	return server{
		threads: s.number("threads"),
		cache:   s.number("cache"),
		batch:   s.number("batch"),
		buffer:  s.number("buffer"),
		codec:   slices.Index(codecs, s["codec"]),
		policy:  slices.Index(policies, s["policy"]),
	}
}

// serverProblem maximizes a server's throughput, which is measured to 0.5%.
func serverProblem() Problem {
	params := []Param{
		{Name: "threads", Type: "int", Min: 1, Max: 64},
		{Name: "cache", Type: "float", Min: 16, Max: 4096, Log: true},
		{Name: "batch", Type: "int", Min: 1, Max: 512, Log: true},
		orderedChoice("buffer", "1", "2", "4", "8", "16", "32", "64", "128"),
		choice("codec", codecs...),
		choice("policy", policies...),
	}
	highest := -minimum(len(params), func(u []float64) float64 { return -serverAt(u).throughput() })
	return Problem{
		Budget:    60,
		Tolerance: 5,
		Params:    params,
		regret: func(s Setting, _ *rand.Rand) float64 {
			return highest - serverOf(s).throughput()
		},
		observe: func(regret float64, noise *rand.Rand) float64 {
			return (regret - highest) * (1 + 0.005*noise.NormFloat64())
		},
	}
}
