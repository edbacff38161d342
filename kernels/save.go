package kernels

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// maxDepth is how deeply the terms of a saved kernel may nest. It is far beyond any formula in use.
const maxDepth = 1000

var errTooDeep = fmt.Errorf("the terms nest more than %d deep", maxDepth)

// savedTerm is the JSON form of a node.
type savedTerm struct {
	Kind     Kind           `json:"kind"`
	Name     string         `json:"name,omitempty"`
	Fields   map[string]any `json:"fields,omitempty"` // see exportedFields
	Nu       number         `json:"nu,omitempty"`
	Exponent number         `json:"exponent,omitempty"`
	Inputs   []*int         `json:"inputs,omitempty"` // pointers, or null would be read as input 0
	Hypers   []Hyper        `json:"hypers,omitempty"`
	Parts    []*savedTerm   `json:"parts,omitempty"`
}

func (n *node) MarshalJSON() ([]byte, error) {
	saved, err := n.saved(1)
	if err != nil {
		return nil, fmt.Errorf("kernels: %w", err)
	}
	return json.Marshal(saved)
}

func (n *node) saved(depth int) (*savedTerm, error) {
	if n == nil {
		return nil, errors.New("a part is nil")
	}
	if depth > maxDepth {
		return nil, errTooDeep
	}
	saved := &savedTerm{
		Kind:     n.kind,
		Name:     n.name,
		Fields:   n.exportedFields(),
		Nu:       number(n.nu),
		Exponent: number(n.exponent),
		Hypers:   n.hypers,
	}
	for _, k := range n.inputs {
		saved.Inputs = append(saved.Inputs, &k)
	}
	for _, part := range n.parts {
		savedPart, err := part.saved(depth + 1)
		if err != nil {
			return nil, err
		}
		saved.Parts = append(saved.Parts, savedPart)
	}
	return saved, nil
}

// Parse reads a kernel that encoding/json has written. All of it comes back exactly, except for priors of your own
// types, which are not saved. A kernel of your own must have been given to [Register].
//
// Parse checks the form. Whether the values are in range and suit the data is checked when a model is built.
func Parse(data []byte) (Kernel, error) {
	var saved *savedTerm
	if err := decodeStrictly(data, &saved); err != nil {
		return nil, fmt.Errorf("kernels: %w", err)
	}
	n, err := saved.node(1)
	if err != nil {
		return nil, fmt.Errorf("kernels: %w", err)
	}
	return n, nil
}

// decodeStrictly is json.Unmarshal, except that an unknown key is an error: a damaged key would lose its value.
func decodeStrictly[T any](data []byte, dst *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(dst); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the JSON value")
	}
	return nil
}

func (s *savedTerm) node(depth int) (*node, error) {
	if s == nil {
		return nil, errors.New("a kernel is null")
	}
	if depth > maxDepth {
		return nil, errTooDeep
	}
	var parts []Kernel
	for _, savedPart := range s.Parts {
		part, err := savedPart.node(depth + 1)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	blank, err := s.blank(parts)
	if err != nil {
		return nil, err
	}
	n := blank.root()
	if err := s.fill(n); err != nil {
		return nil, fmt.Errorf("%s: %w", n.label(), err)
	}
	return n, nil
}

// blank makes a new term of the saved kind and settings, whose own hyperparameters are yet to be filled in.
func (s *savedTerm) blank(parts []Kernel) (Kernel, error) {
	var first Kernel
	if len(parts) > 0 {
		first = parts[0]
	}
	var inputs []int
	for _, k := range s.Inputs {
		if k == nil || *k < 0 {
			return nil, fmt.Errorf("%s: an input is negative or null", s.Kind)
		}
		inputs = append(inputs, *k)
	}

	switch s.Kind {
	case KindAdditive:
		return Additive(), nil
	case KindCategorical:
		return Categorical(), nil
	case KindCauchy:
		return Cauchy(), nil
	case KindConstant:
		return Constant(1), nil
	case KindCustom:
		if n := registered(s.Name); n != nil {
			return n.clone(), nil
		}
		return nil, fmt.Errorf("the kernel %q %w: call kernels.Register with it first", s.Name, ErrUnregistered)
	case KindDotProduct:
		return DotProduct(1), nil
	case KindMatern:
		return Matern(float64(s.Nu)), nil
	case KindOn:
		return On(first, inputs...), nil
	case KindPeriodic:
		return Periodic(1, 1), nil
	case KindPower:
		return Power(first, float64(s.Exponent)), nil
	case KindProduct:
		return Product(parts...), nil
	case KindRationalQuadratic:
		return RationalQuadratic(1, 1), nil
	case KindRBF:
		return RBF(), nil
	case KindSum:
		return Sum(parts...), nil
	case KindUnordered:
		return Unordered(first, inputs...), nil
	default:
		return nil, fmt.Errorf("there is no kernel of the kind %q", s.Kind)
	}
}

// fill gives a blank term the saved hyperparameters, and checks that it has taken all that was saved.
func (s *savedTerm) fill(n *node) error {
	if len(s.Parts) != len(n.parts) {
		return fmt.Errorf("it has %d parts, and takes %d", len(s.Parts), len(n.parts))
	}
	if len(s.Hypers) != len(n.hypers) {
		return fmt.Errorf("it has %d hyperparameters, and takes %d", len(s.Hypers), len(n.hypers))
	}
	for i, h := range s.Hypers {
		blank := n.hypers[i]
		if h.role != blank.role {
			return fmt.Errorf("%s has the role %q, and needs %q", h.Name, h.role, blank.role)
		}
		if len(blank.Values) > 0 && len(h.Values) != len(blank.Values) && n.kind == KindCustom {
			return fmt.Errorf("%s has %d values, and is registered with %d", h.Name, len(h.Values), len(blank.Values))
		}
	}
	n.hypers = slices.Clone(s.Hypers)
	if err := n.check(); err != nil {
		return err
	}
	sameNumbers := float64(s.Nu) == n.nu && float64(s.Exponent) == n.exponent
	if !sameNumbers || len(s.Inputs) != len(n.inputs) || s.Name != n.name {
		return errors.New("it has a setting of another kind of kernel")
	}
	return n.checkFields(s.Fields)
}
