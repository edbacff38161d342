package surrogate

import (
	"context"
	"fmt"
	"slices"

	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/kernels"
)

// savedRegression is the saved form of a GP and of Outputs. Its fields are those of a regression.
// A field that is added later must be left out when it is empty, or older checksums would not match.
type savedRegression struct {
	Kernel         savedKernel   `json:"kernel"`
	Mean           savedMean     `json:"mean,omitzero"`
	Noise          float64       `json:"noise"`
	Jitter         float64       `json:"jitter,omitzero"`
	LogPrior       float64       `json:"logPrior,omitzero"`
	Robust         bool          `json:"robust,omitzero"`
	Inducing       int           `json:"inducing,omitzero"`
	InducingPoints [][]float64   `json:"inducingPoints,omitempty"`
	X              [][]float64   `json:"x"`
	Outputs        []savedOutput `json:"outputs"`
	SampleNoise    []float64     `json:"sampleNoise,omitempty"` // left out if all are zero
	ExcessNoise    []float64     `json:"excessNoise,omitempty"` // likewise
}

type savedOutput struct {
	Shift        float64   `json:"shift"`
	Scale        float64   `json:"scale"`
	LeastSquares []float64 `json:"leastSquares,omitempty"`
	Y            []float64 `json:"y"`
}

type savedMean struct {
	Kind           meanKind  `json:"kind"`
	Name           string    `json:"name,omitempty"`
	Origin         []float64 `json:"origin,omitempty"`
	Spreads        []float64 `json:"spreads,omitempty"`
	PriorDeviation float64   `json:"priorDeviation,omitzero"`
}

// MarshalJSON saves the model with its data.
func (gp GP) MarshalJSON() ([]byte, error) { return gp.marshal(gpKind) }

// MarshalJSON saves the model with its data.
func (m Outputs) MarshalJSON() ([]byte, error) { return m.marshal(outputsKind) }

// UnmarshalJSON loads a saved model, which takes about as long as [New]. After an error, gp is as it was.
func (gp *GP) UnmarshalJSON(data []byte) error { return gp.unmarshal(gpKind, data) }

// UnmarshalJSON loads a saved model, which takes about as long as [NewOutputs]. After an error, m is as it was.
func (m *Outputs) UnmarshalJSON(data []byte) error { return m.unmarshal(outputsKind, data) }

func (r *regression) marshal(kind modelKind) ([]byte, error) {
	if len(r.outputs) == 0 {
		return nil, errEmptyModel
	}
	kernel, err := saveKernel(r.Kernel())
	if err != nil {
		return nil, err
	}
	saved := savedRegression{
		Kernel:         kernel,
		Mean:           saveMean(r.mean),
		Noise:          r.noise.Values[0],
		Jitter:         r.jitter,
		LogPrior:       r.logPrior,
		Robust:         r.isRobust(),
		Inducing:       r.inducing,
		InducingPoints: r.InducingPoints(),
		X:              r.data.points(),
		SampleNoise:    unlessAllZero(r.sampleNoise),
		ExcessNoise:    unlessAllZero(r.excessNoise),
	}
	for _, o := range r.outputs {
		saved.Outputs = append(saved.Outputs,
			savedOutput{Shift: o.shift, Scale: o.scale, LeastSquares: o.leastSquares, Y: o.y})
	}
	return marshalForm(kind, saved)
}

func unlessAllZero(values []float64) []float64 {
	if slices.ContainsFunc(values, func(v float64) bool { return v != 0 }) {
		return values
	}
	return nil
}

func (r *regression) unmarshal(kind modelKind, data []byte) error {
	saved, err := unmarshalForm[savedRegression](kind, data)
	if err != nil {
		return packageError(err)
	}
	if kind == gpKind && len(saved.Outputs) != 1 {
		return packageError(damaged("it has %d outputs", len(saved.Outputs)))
	}
	loaded, err := saved.load()
	if err != nil {
		return packageError(err)
	}
	*r = *loaded
	return nil
}

func (saved savedRegression) load() (*regression, error) {
	if err := tile.Check(saved.X); err != nil {
		return nil, damaged("%w", err)
	}
	r := &regression{
		noise:       kernels.Hyper{Values: []float64{saved.Noise}},
		inducing:    saved.Inducing,
		leastJitter: saved.Jitter,
		logPrior:    saved.LogPrior,
	}
	if err := r.checkMemory(len(saved.X)); err != nil {
		return nil, err
	}
	var err error
	r.data, err = saved.Kernel.load(saved.X)
	if err != nil {
		return nil, err
	}
	r.mean, err = saved.Mean.load(r.data.dim)
	if err != nil {
		return nil, err
	}
	for _, load := range []func(*regression) error{saved.loadOutputs, saved.loadNoise, saved.loadBasis} {
		if err := load(r); err != nil {
			return nil, damaged("%w", err)
		}
	}
	return r, r.condition(context.Background())
}

func (saved savedRegression) loadOutputs(r *regression) error {
	if len(saved.Outputs) == 0 {
		return fmt.Errorf("it has no targets for its %d points", r.data.n)
	}
	for j, o := range saved.Outputs {
		if err := checkTargets(o.Y, r.data.n); err != nil {
			return err
		}
		if o.Scale <= 0 || len(o.LeastSquares) != r.mean.termCount() {
			return fmt.Errorf("output %d has the scale %v and %d coefficients", j, o.Scale, len(o.LeastSquares))
		}
		r.outputs = append(r.outputs, output{shift: o.Shift, scale: o.Scale, leastSquares: o.LeastSquares, y: o.Y})
	}
	return nil
}

func (saved savedRegression) loadNoise(r *regression) (err error) {
	if saved.Noise < 0 || !slices.Contains(jitters, saved.Jitter) {
		return fmt.Errorf("it has the noise %v and the jitter %v", saved.Noise, saved.Jitter)
	}
	r.sampleNoise, err = sampleVariances(saved.SampleNoise, r.data.n, 1)
	if err == nil && saved.Robust {
		r.excessNoise, err = sampleVariances(saved.ExcessNoise, r.data.n, 1)
	}
	return err
}

func (saved savedRegression) loadBasis(r *regression) error {
	if !r.isSparse() {
		r.setBasis(r.data)
		return nil
	}
	points := saved.InducingPoints
	if len(points) != r.inducing || tile.Check(points) != nil || len(points[0]) != r.data.dim {
		return fmt.Errorf("it lacks %d inducing points of %d coordinates", r.inducing, r.data.dim)
	}
	r.setBasis(r.data.on(points))
	return nil
}

func saveMean(m meanFunction) savedMean {
	return savedMean{Kind: m.kind, Name: m.name, Origin: m.origin, Spreads: m.spreads, PriorDeviation: m.priorDeviation}
}

// load returns the mean function, for so many inputs.
func (saved savedMean) load(dim int) (meanFunction, error) {
	m := meanFunction{Mean: Mean{kind: saved.Kind}, origin: saved.Origin, spreads: saved.Spreads}
	m.priorDeviation = saved.PriorDeviation
	if m.termCount() > 0 && m.priorDeviation <= 0 {
		return m, damaged("its mean's coefficients have the prior deviation %v", m.priorDeviation)
	}
	switch saved.Kind {
	case defaultMean, constantMean:
		return m, nil
	case linearMean:
	case ownMean:
		registered, ok := registeredMeans.Load(saved.Name)
		if !ok {
			return m, fmt.Errorf("the mean function %q is unknown: call surrogate.RegisterMean first", saved.Name)
		}
		m.Mean = registered.(Mean)
	default:
		return m, damaged("its mean is of the unknown kind %q", saved.Kind)
	}
	if len(m.origin) != dim || len(m.spreads) != dim || slices.Min(m.spreads) <= 0 {
		return m, damaged("its mean lacks an origin and a spread for each input")
	}
	return m, nil
}
