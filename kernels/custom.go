package kernels

// A Covariance is a kernel of your own, which [Custom] turns into a [Kernel]. It may also be
// [Tunable], a [HyperDifferentiator], an [InputDifferentiator] or an [InputChecker].
//
// All its methods must be safe to call concurrently, and must not keep or change the points.
type Covariance interface {
	// Covariance returns k(x, y), which must be symmetric and positive semidefinite.
	Covariance(x, y []float64) float64
}

// A Tunable covariance has hyperparameters, which models fit.
type Tunable interface {
	Covariance
	// Hypers lists the hyperparameters, with their present values.
	Hypers() []Hyper
	// WithValues returns the covariance at other values, concatenated in the order of Hypers.
	// It must not change its receiver. It may keep the slice.
	WithValues(values []float64) Covariance
}

// A HyperDifferentiator has exact derivatives by its hyperparameters. They replace central differences in a fit.
type HyperDifferentiator interface {
	// HyperGradient sets dst[i] to the derivative of k(x, y) by value i itself, not by its logarithm.
	// dst starts as zeros.
	HyperGradient(dst, x, y []float64)
}

// An InputDifferentiator has exact derivatives by its inputs.
// They replace central differences in the gradients of predictions.
type InputDifferentiator interface {
	// InputGradient sets dst[i] to the derivative of k(x, y) by y[i], with x held. dst starts as zeros.
	InputGradient(dst, x, y []float64)
}

// An InputChecker takes only some numbers of inputs. Its error becomes that of the model that is built from it.
type InputChecker interface {
	// CheckInputs returns an error unless the covariance takes points of so many coordinates.
	CheckInputs(count int) error
}

// Custom makes a kernel from a covariance of your own. The name stands for it in formulas, and in the saved form:
// see [Register].
func Custom(name string, covariance Covariance) Kernel {
	n := &node{kind: KindCustom, name: name, custom: covariance}
	if tunable, ok := covariance.(Tunable); ok {
		n.hypers = cloneHypers(tunable.Hypers())
	}
	return n
}

// Func is a short way to a [Custom], from a function of two points and of the hyperparameters' values, concatenated
// in order. The function must be symmetric, positive semidefinite and safe to call
// concurrently, and must not keep or change its arguments. Its derivatives are taken by central differences.
func Func(name string, covariance func(x, y, values []float64) float64, hypers ...Hyper) Kernel {
	if covariance == nil {
		return Custom(name, nil)
	}
	return Custom(name, &function{formula: covariance, hypers: cloneHypers(hypers), values: Values(hypers)})
}

// function is the Tunable behind Func.
type function struct {
	formula func(x, y, values []float64) float64
	hypers  []Hyper // as they were given
	values  []float64
}

func (f *function) Covariance(x, y []float64) float64 { return f.formula(x, y, f.values) }

func (f *function) Hypers() []Hyper { return f.hypers }

func (f *function) WithValues(values []float64) Covariance {
	return &function{formula: f.formula, hypers: f.hypers, values: values}
}

// withValues returns the covariance at the values, if it has any. It may keep them.
func withValues(covariance Covariance, values []float64) Covariance {
	if tunable, ok := covariance.(Tunable); ok {
		return tunable.WithValues(values)
	}
	return covariance
}
