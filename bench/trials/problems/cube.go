package problems

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A size gives a problem on the unit cube its number of floats, its budget and its tolerance.
type size struct {
	dim       int
	budget    int
	tolerance float64
}

// A landscape gives the regret at a point u of the unit cube, on an instance.
type landscape func(u []float64, instance *rand.Rand) float64

// emptyCube has the parameters of a cube, and no objective yet.
func emptyCube(s size) Problem {
	p := Problem{Budget: s.budget, Tolerance: s.tolerance, observe: exactly}
	for axis := range s.dim {
		p.Params = append(p.Params, unit(axisName(axis)))
	}
	return p
}

func axisName(axis int) string {
	return fmt.Sprint("x", axis)
}

// cube is a problem on the unit cube.
func cube(s size, f landscape) Problem {
	p := emptyCube(s)
	p.regret = func(setting Setting, instance *rand.Rand) float64 {
		return f(scrambled(setting, s.dim, instance), instance)
	}
	return p
}

// searchedCube is a cube for a function whose minimum is not known, and must be searched for.
func searchedCube(s size, f func(u []float64) float64) Problem {
	lowest := minimum(s.dim, f)
	return cube(s, func(u []float64, _ *rand.Rand) float64 { return f(u) - lowest })
}

// scrambled reads a cube's setting, with the axes shuffled and mirrored.
func scrambled(s Setting, dim int, instance *rand.Rand) []float64 {
	u := make([]float64, dim)
	for i, axis := range instance.Perm(dim) {
		u[i] = s.number(axisName(axis))
		if instance.IntN(2) == 0 {
			u[i] = 1 - u[i]
		}
	}
	return u
}

// fixed is the landscape of a function that each instance only scrambles.
func fixed(f func(u []float64) float64) landscape {
	return func(u []float64, _ *rand.Rand) float64 { return f(u) }
}

// inBox is the landscape of a function that is zero at its origin, in a shifted box of the given width.
func inBox(width float64, f func(z []float64) float64) landscape {
	return func(u []float64, instance *rand.Rand) float64 {
		return f(shifted(u, width, instance))
	}
}

// inRotatedBox is like inBox, and also rotates the function.
func inRotatedBox(width float64, f func(z []float64) float64) landscape {
	return func(u []float64, instance *rand.Rand) float64 {
		return f(rotated(shifted(u, width, instance), instance))
	}
}

// innerPoint draws a coordinate that keeps a tenth away from the bounds.
func innerPoint(instance *rand.Rand) float64 {
	return 0.1 + 0.8*instance.Float64()
}

// shifted maps u into a box of the given width whose origin lies at a random inner point.
func shifted(u []float64, width float64, instance *rand.Rand) []float64 {
	z := make([]float64, len(u))
	for i := range u {
		z[i] = width * (u[i] - innerPoint(instance))
	}
	return z
}

// rotated turns z in place by a random angle in each coordinate plane.
func rotated(z []float64, instance *rand.Rand) []float64 {
	for i := range z {
		for j := range i {
			sin, cos := math.Sincos(2 * math.Pi * instance.Float64())
			z[i], z[j] = cos*z[i]-sin*z[j], sin*z[i]+cos*z[j]
		}
	}
	return z
}

func square(x float64) float64 {
	return x * x
}
