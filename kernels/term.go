package kernels

import "slices"

// A Kind is a sort of term, named after the function that makes it.
type Kind string

// The kinds of term. [Matern12], [Matern32] and [Matern52] are of KindMatern, and a [Func] is of KindCustom.
const (
	KindAdditive          Kind = "Additive"
	KindCategorical       Kind = "Categorical"
	KindCauchy            Kind = "Cauchy"
	KindConstant          Kind = "Constant"
	KindCustom            Kind = "Custom"
	KindDotProduct        Kind = "DotProduct"
	KindMatern            Kind = "Matern"
	KindOn                Kind = "On"
	KindPeriodic          Kind = "Periodic"
	KindPower             Kind = "Power"
	KindProduct           Kind = "Product"
	KindRationalQuadratic Kind = "RationalQuadratic"
	KindRBF               Kind = "RBF"
	KindSum               Kind = "Sum"
	KindUnordered         Kind = "Unordered"
)

// A Term describes one term of a kernel's formula. It is a copy, so a change to it does not reach the kernel.
// Fields that its kind has no use for are zero.
type Term struct {
	Kind   Kind
	Hypers []Hyper  // its own, without those of its parts
	Parts  []Kernel // of a Sum or a Product, or the one of a Power, an On or an Unordered

	Nu       float64 // of a Matern
	Exponent float64 // of a Power
	Inputs   []int   // of an On or an Unordered
	Name     string  // of a Custom
}

func (n *node) Term() Term {
	term := Term{
		Kind:     n.kind,
		Hypers:   cloneHypers(n.hypers),
		Nu:       n.nu,
		Exponent: n.exponent,
		Inputs:   slices.Clone(n.inputs),
		Name:     n.name,
	}
	for _, part := range n.parts {
		if part == nil {
			term.Parts = append(term.Parts, nil) // and not a Kernel that holds a nil pointer
		} else {
			term.Parts = append(term.Parts, part)
		}
	}
	return term
}
