package surrogate

import (
	"context"
	"slices"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/tile"
)

// savedClassifier holds each class's mode in place of the labels, so that loading need not search for it again.
type savedClassifier struct {
	Classes []int        `json:"classes"`
	X       [][]float64  `json:"x"`
	Models  []savedClass `json:"models"`
}

type savedClass struct {
	Kernel        savedKernel `json:"kernel"`
	LogLikelihood float64     `json:"logLikelihood"`
	Mode          []float64   `json:"mode"`
	Alpha         []float64   `json:"alpha"`
}

// MarshalJSON saves the classifier with its points.
func (c Classifier) MarshalJSON() ([]byte, error) {
	if len(c.models) == 0 {
		return nil, errEmptyModel
	}
	saved := savedClassifier{Classes: c.classes, X: c.models[0].points()}
	for _, m := range c.models {
		kernel, err := saveKernel(m.currentKernel())
		if err != nil {
			return nil, err
		}
		saved.Models = append(saved.Models,
			savedClass{Kernel: kernel, LogLikelihood: m.logLikelihood, Mode: m.mode, Alpha: m.alpha})
	}
	return marshalForm(classifierKind, saved)
}

// UnmarshalJSON loads a saved classifier. After an error, c is as it was.
func (c *Classifier) UnmarshalJSON(data []byte) error {
	saved, err := unmarshalForm[savedClassifier](classifierKind, data)
	if err != nil {
		return packageError(err)
	}
	loaded, err := saved.load()
	if err != nil {
		return packageError(err)
	}
	*c = *loaded
	return nil
}

func (saved savedClassifier) load() (*Classifier, error) {
	if err := tile.Check(saved.X); err != nil {
		return nil, damaged("%w", err)
	}
	if err := checkMemory(len(saved.X), exactMatrices, useFewerPoints); err != nil {
		return nil, err
	}
	c := &Classifier{classes: distinctLabels(saved.Classes)}
	inOrder := slices.Equal(c.classes, saved.Classes)
	if !inOrder || len(c.classes) < 2 || len(saved.Models) != len(c.classes)-c.firstModelled() {
		return nil, damaged("it has %d models for the classes %v", len(saved.Models), saved.Classes)
	}
	covariances := linalg.NewUpper(len(saved.X)) // serves every class
	for _, class := range saved.Models {
		model, err := class.load(saved.X, covariances)
		if err != nil {
			return nil, err
		}
		c.models = append(c.models, model)
	}
	return c, nil
}

func (saved savedClass) load(x [][]float64, covariances linalg.Upper) (classModel, error) {
	if len(saved.Mode) != len(x) || len(saved.Alpha) != len(x) {
		return classModel{}, damaged("a class lacks a mode or a weight for each of its %d points", len(x))
	}
	g, err := saved.Kernel.load(x)
	if err != nil {
		return classModel{}, err
	}
	ctx := context.Background()
	m := newLaplace(g, covariances, nil, 0)
	m.fillCovariances(ctx)
	if !m.factorAt(ctx, saved.Mode) {
		return classModel{}, ErrNotPositiveDefinite
	}
	m.setAlpha(saved.Alpha)
	m.mode = saved.Mode
	m.logLikelihood = saved.LogLikelihood
	return m.classModel, nil
}
