package surrogate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/kernels"
)

// A Classifier is a Gaussian process over log odds, by the Laplace approximation. Beyond two
// classes it sets each against the rest, with hyperparameters of its own.
type Classifier struct {
	classes []int
	models  []posterior // for two classes, only that of the second
}

// NewClassifier conditions a classifier on the labels of the points x, with the hyperparameters as given.
func NewClassifier(x [][]float64, labels []int, options Options) (*Classifier, error) {
	return newClassifier(x, labels, options.Kernel, (*laplace).condition)
}

// FitClassifier is like NewClassifier, with the hyperparameters that maximize the approximate
// marginal likelihood times their priors.
func FitClassifier(ctx context.Context, x [][]float64, labels []int, options Options) (*Classifier, error) {
	var inverse linalg.Inverse
	return newClassifier(x, labels, options.Kernel, func(m *laplace) error {
		_, err := fit(ctx, m.kernel.Hypers(), options, likelihood{
			condition: func(values []float64) (float64, error) {
				copy(m.values, values)
				err := m.condition()
				return m.logLikelihood, err
			},
			gradient: func() []float64 { return m.likelihoodGradient(&inverse) },
		})
		return err
	})
}

func newClassifier(x [][]float64, labels []int, k kernels.Kernel, train func(*laplace) error) (*Classifier, error) {
	if len(labels) != len(x) {
		return nil, fmt.Errorf("surrogate: x has %d points and there are %d labels", len(x), len(labels))
	}
	c := &Classifier{classes: slices.Compact(slices.Sorted(slices.Values(labels)))}
	if len(c.classes) < 2 {
		return nil, fmt.Errorf("surrogate: a classifier needs at least two classes, and the labels hold %d", len(c.classes))
	}
	modelled := c.classes
	if len(modelled) == 2 {
		modelled = modelled[1:]
	}
	var covariances linalg.Upper
	for _, class := range modelled {
		g, err := newGram(k, x, 1)
		if err != nil {
			return nil, fmt.Errorf("surrogate: %w", err)
		}
		if covariances.N == 0 {
			covariances = linalg.NewUpper(g.n)
		}
		m := laplace{k: covariances, targets: make([]float64, g.n)}
		m.gram, m.factor, m.rowScales = g, linalg.NewCholesky(g.n), make([]float64, g.n)
		for i, label := range labels {
			if label == class {
				m.targets[i] = 1
			}
		}
		if err := train(&m); err != nil {
			return nil, fmt.Errorf("surrogate: %w", err)
		}
		c.models = append(c.models, m.posterior)
	}
	return c, nil
}

// Classes lists the labels, in ascending order.
func (c *Classifier) Classes() []int { return slices.Clone(c.classes) }

// Kernels returns the fitted kernel of each class, or the only one if there are two classes.
func (c *Classifier) Kernels() (all []kernels.Kernel) {
	for _, m := range c.models {
		all = append(all, m.current())
	}
	return all
}

// LogMarginalLikelihood is the approximate log probability of the labels; beyond two classes,
// its mean over the classes.
func (c *Classifier) LogMarginalLikelihood() (mean float64) {
	for _, m := range c.models {
		mean += m.logLikelihood / float64(len(c.models))
	}
	return mean
}

// Predict returns the most probable label at x.
func (c *Classifier) Predict(x []float64) int { return c.classes[floats.MaxIdx(c.Probabilities(x))] }

// Probabilities returns the probability of each class at x, in the order of Classes.
func (c *Classifier) Probabilities(x []float64) []float64 {
	p := make([]float64, len(c.classes))
	c.ProbabilitiesTo([][]float64{p}, [][]float64{x})
	return p
}

// ProbabilitiesTo is Probabilities for many points, and far faster for each. It panics if lengths do not match.
func (c *Classifier) ProbabilitiesTo(dst, x [][]float64) {
	mustMatch("results", len(dst), len(x))
	skipped := len(c.classes) - len(c.models)
	for class, m := range c.models {
		m.eachGroup(x, 1, func(w *worker, first, end int) {
			means := m.means(w)
			stds := m.deviations(w)
			for l, p := range dst[first:end] {
				p[skipped+class] = meanLogistic(means[l], stds[l])
			}
		})
	}
	for _, p := range dst {
		if skipped == 1 {
			p[0] = 1 - p[1]
		} else {
			floats.Scale(1/floats.Sum(p), p)
		}
	}
}

// meanLogistic is the mean of logistic(f) for a normal f. The logistic distribution is a mixture
// of normal ones, and the mean of each one's distribution function has a closed form.
func meanLogistic(mean, std float64) (p float64) {
	for i, variance := range mixtureVariances {
		p += mixtureWeights[i] * math.Erfc(-mean/math.Sqrt(2*(variance+std*std))) / 2
	}
	return min(max(p, math.SmallestNonzeroFloat64), 1)
}

var mixtureVariances, mixtureWeights = logisticMixture()

// logisticMixture discretizes the mixture, whose deviations are twice a Kolmogorov variable v,
// by the trapezoid rule in ln v.
func logisticMixture() (variances, weights [12]float64) {
	for i := range weights {
		v := 0.3 * math.Exp(0.2*float64(i))
		for k, sign := 1.0, 1.0; k < 20; k, sign = k+1, -sign {
			weights[i] += sign * k * k * v * v * math.Exp(-2*k*k*v*v)
		}
		variances[i] = 4 * v * v
	}
	floats.Scale(1/floats.Sum(weights[:]), weights[:])
	return variances, weights
}
