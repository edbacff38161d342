package problems

import (
	"math"
	"sync"
)

// HeldOut holds problems that only check the search: no choice in it was made by their scores.
var HeldOut = Suite{
	"goldstein-2": func() Problem {
		return cube(size{dim: 2, budget: 50, tolerance: 0.1}, fixed(goldsteinPrice))
	},
	"michalewicz-4": sync.OnceValue(func() Problem {
		return searchedCube(size{dim: 4, budget: 80, tolerance: 1e-2}, michalewicz)
	}),
	"powers-8": func() Problem {
		return cube(size{dim: 8, budget: 100, tolerance: 1e-2}, inRotatedBox(5, differentPowers))
	},
	"rastrigin-3": func() Problem {
		return cube(size{dim: 3, budget: 80, tolerance: 0.1}, inRotatedBox(8, rastrigin))
	},
	"stairs-6": func() Problem {
		return cube(size{dim: 6, budget: 80, tolerance: 0.05}, inBox(14, stairs))
	},
	"branin-in-50": func() Problem {
		return cube(size{dim: 50, budget: 80, tolerance: 1e-2}, fixed(branin))
	},
	"noisy-arm-6": func() Problem {
		return noisy(cube(size{dim: 6, budget: 80, tolerance: 2e-2}, inBox(2, arm)), 0.05)
	},
	"regression-5": sync.OnceValue(func() Problem {
		return searchedCube(size{dim: 5, budget: 60, tolerance: 1e-3}, drawRegression().validationError)
	}),
	"server-6": sync.OnceValue(serverProblem),
	"menu-8":   sync.OnceValue(categories{dim: 8, levels: 3, seed: 3}.problem),
}

// stairs is flat between its steps.
func stairs(z []float64) float64 {
	sum := 0.0
	for i, x := range z {
		sum += math.Abs(math.Round(x)) / float64(1+i)
	}
	return sum
}

// arm bends each joint of a straight arm. It adds how far the hand has moved to the strain in the joints.
func arm(bends []float64) float64 {
	var angle, x, y, strain float64
	for _, bend := range bends {
		angle += bend
		x = x + math.Cos(angle+1) - math.Cos(1)
		y = y + math.Sin(angle+1) - math.Sin(1)
		strain += bend * bend
	}
	return math.Hypot(x, y)/2 + 0.3*strain
}
