package kernels

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tune/tune/internal/xmath"
)

// savedHyper is the JSON form of a Hyper. It has at most one of the priors.
type savedHyper struct {
	Name      string          `json:"name"`
	Role      role            `json:"role,omitempty"`
	Values    []number        `json:"values,omitempty"`
	Min       number          `json:"min,omitempty"`
	Max       number          `json:"max,omitempty"`
	Fixed     bool            `json:"fixed,omitempty"`
	Typical   []number        `json:"typical,omitempty"`
	Others    [][]number      `json:"others,omitempty"`
	LogNormal *savedLogNormal `json:"log_normal,omitempty"`
	Gamma     *savedGamma     `json:"gamma,omitempty"`
}

type savedLogNormal struct {
	Median number `json:"median"`
	Sigma  number `json:"sigma"`
	Shared number `json:"shared,omitempty"`
}

type savedGamma struct {
	Shape number `json:"shape"`
	Rate  number `json:"rate"`
}

// MarshalJSON writes all of the hyperparameter, except for a prior that is not a [LogNormal] or a [Gamma].
func (h Hyper) MarshalJSON() ([]byte, error) {
	saved := savedHyper{
		Name:    h.Name,
		Role:    h.role,
		Values:  converted[number](h.Values),
		Min:     number(h.Min),
		Max:     number(h.Max),
		Fixed:   h.Fixed,
		Typical: converted[number](h.Typical),
	}
	for _, other := range h.Others {
		saved.Others = append(saved.Others, converted[number](other))
	}
	if p, ok := priorAs[LogNormal](h.Prior); ok {
		saved.LogNormal = &savedLogNormal{Median: number(p.Median), Sigma: number(p.Sigma), Shared: number(p.Shared)}
	}
	if p, ok := priorAs[Gamma](h.Prior); ok {
		saved.Gamma = &savedGamma{Shape: number(p.Shape), Rate: number(p.Rate)}
	}
	return json.Marshal(saved)
}

// priorAs returns the prior if it is a P, or points to one.
func priorAs[P Prior](prior Prior) (P, bool) {
	if pointer, ok := any(prior).(*P); ok && pointer != nil {
		return *pointer, true
	}
	p, ok := prior.(P)
	return p, ok
}

// UnmarshalJSON reads what MarshalJSON writes. It checks the form, and [Hyper.Adapt] checks the values.
func (h *Hyper) UnmarshalJSON(data []byte) error {
	var saved *savedHyper
	if err := decodeStrictly(data, &saved); err != nil {
		return err
	}
	switch {
	case saved == nil:
		return errors.New("a hyperparameter is null")
	case !slices.Contains(allRoles, saved.Role):
		return fmt.Errorf("%s has the unknown role %q", saved.Name, saved.Role)
	case saved.LogNormal != nil && saved.Gamma != nil:
		return fmt.Errorf("%s has two priors", saved.Name)
	}
	*h = Hyper{
		Name:    saved.Name,
		Values:  converted[float64](saved.Values),
		Min:     float64(saved.Min),
		Max:     float64(saved.Max),
		Fixed:   saved.Fixed,
		Typical: converted[float64](saved.Typical),
		role:    saved.Role,
	}
	for _, other := range saved.Others {
		h.Others = append(h.Others, converted[float64](other))
	}
	if p := saved.LogNormal; p != nil {
		h.Prior = LogNormal{Median: float64(p.Median), Sigma: float64(p.Sigma), Shared: float64(p.Shared)}
	}
	if p := saved.Gamma; p != nil {
		h.Prior = Gamma{Shape: float64(p.Shape), Rate: float64(p.Rate)}
	}
	return nil
}

// A number is a float64 that JSON can always hold: one that is not finite is the string "+Inf", "-Inf" or "NaN".
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	v := float64(n)
	if !xmath.IsFinite(v) {
		return json.Marshal(fmt.Sprint(v))
	}
	return json.Marshal(v)
}

func (n *number) UnmarshalJSON(data []byte) error {
	text := string(data)
	if text == `"+Inf"` || text == `"-Inf"` || text == `"NaN"` {
		text = text[1 : len(text)-1]
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fmt.Errorf("%.40s is not a number that a float64 holds", text)
	}
	*n = number(v)
	return nil
}

func converted[To, From ~float64](values []From) []To {
	var result []To
	for _, v := range values {
		result = append(result, To(v))
	}
	return result
}
