package surrogate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/kernels"
)

// A Classifier is a Gaussian process over log odds, by the Laplace approximation. Beyond two
// classes it sets each against the rest, with hyperparameters of its own.
type Classifier struct {
	classes []int
	models  []classModel // for two classes, only that of the second
}

// NewClassifier conditions a classifier on the labels of the points x, with the hyperparameters as given.
func NewClassifier(x [][]float64, labels []int, options Options) (*Classifier, error) {
	ctx := context.Background()
	return newClassifier(ctx, x, labels, options, func(m *laplace) error { return m.condition(ctx) })
}

// FitClassifier is like NewClassifier, with the hyperparameters that maximize the approximate
// marginal likelihood times their priors.
func FitClassifier(ctx context.Context, x [][]float64, labels []int, options Options) (*Classifier, error) {
	inverse := new(linalg.Inverse) // serves every class
	return newClassifier(ctx, x, labels, options, func(m *laplace) error {
		_, err := fit(ctx, m, m.kernel.Hypers(), options, inverse)
		return err
	})
}

// newClassifier has train condition or fit the model of each class.
func newClassifier(
	ctx context.Context, x [][]float64, labels []int, options Options, train func(*laplace) error,
) (*Classifier, error) {
	if len(labels) != len(x) {
		return nil, fmt.Errorf("surrogate: x has %d points and there are %d labels", len(x), len(labels))
	}
	classes := distinctLabels(labels)
	if len(classes) < 2 {
		return nil, fmt.Errorf("surrogate: a classifier needs at least two classes, and the labels hold %d",
			len(classes))
	}

	err := cmp.Or(options.checkForClassifier(), tile.Check(x), checkMemory(len(x), exactMatrices, useFewerPoints))
	if err != nil {
		return nil, packageError(err)
	}

	c := &Classifier{classes: classes}
	covariances := linalg.NewUpper(len(x)) // serves every class
	for _, class := range classes[c.firstModelled():] {
		g, err := newGram(ctx, options.Kernel, x, 1)
		if err != nil {
			return nil, packageError(err)
		}
		model := newLaplace(g, covariances, labels, class)
		if err := train(model); err != nil {
			return nil, packageError(err)
		}
		c.models = append(c.models, model.classModel)
	}
	return c, nil
}

// distinctLabels returns them in ascending order.
func distinctLabels(labels []int) []int { return slices.Compact(slices.Sorted(slices.Values(labels))) }

func (c *Classifier) isBinary() bool { return len(c.classes) == 2 }

// firstModelled is the index of the first class that has a model. Of two classes, the first needs none.
func (c *Classifier) firstModelled() int {
	if c.isBinary() {
		return 1
	}
	return 0
}

// Classes lists the labels, in ascending order.
func (c *Classifier) Classes() []int { return slices.Clone(c.classes) }

// Kernels returns the fitted kernel of each class, or the only one if there are two classes.
func (c *Classifier) Kernels() []kernels.Kernel {
	var all []kernels.Kernel
	for _, m := range c.models {
		all = append(all, m.currentKernel())
	}
	return all
}

// LogMarginalLikelihood is the approximate log probability of the labels; beyond two classes,
// its mean over the classes.
func (c *Classifier) LogMarginalLikelihood() float64 {
	mean := 0.0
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
	c.mustHaveData()
	mustHaveRows("probabilities", dst, len(x), len(c.classes))
	for i, m := range c.models {
		class := c.firstModelled() + i
		m.eachGroup(x, 1, func(w *worker, first, end int) {
			means := m.means(w)
			stds := m.deviations(w)
			for l, p := range dst[first:end] {
				p[class] = meanLogistic(means[l], stds[l])
			}
		})
	}
	for _, row := range dst {
		p := row[:len(c.classes)]
		if c.isBinary() {
			p[0] = 1 - p[1]
		} else {
			floats.Scale(1/floats.Sum(p), p)
		}
	}
}
