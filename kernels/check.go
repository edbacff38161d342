package kernels

import (
	"errors"
	"fmt"
	"slices"
)

// check reports what is wrong with the term itself, whatever the data. Evaluators rely on it, and check no lengths.
func (n *node) check() error {
	if i := slices.Index(n.parts, nil); i >= 0 {
		return fmt.Errorf("part %d is nil", i)
	}
	if err := n.checkSettings(); err != nil {
		return err
	}
	return n.checkValueCounts()
}

func (n *node) checkSettings() error {
	switch n.kind {
	case KindSum, KindProduct:
		if len(n.parts) == 0 {
			return errors.New("at least one kernel is needed")
		}
	case KindPower:
		if !isPositiveAndFinite(n.exponent) {
			return fmt.Errorf("the exponent is %v: it must be positive and finite", n.exponent)
		}
	case KindMatern:
		if !(n.nu > 0) {
			return fmt.Errorf("nu is %v: it must be positive", n.nu)
		}
	case KindOn:
		return checkChoice(n.inputs)
	case KindCustom:
		if n.custom == nil {
			return errors.New("the covariance is nil")
		}
	}
	return nil
}

// checkChoice checks the inputs of an On.
func checkChoice(inputs []int) error {
	if len(inputs) == 0 {
		return errors.New("no input is chosen")
	}
	sorted := slices.Sorted(slices.Values(inputs))
	for i, k := range sorted[1:] {
		if k == sorted[i] {
			return fmt.Errorf("input %d is chosen twice", k)
		}
	}
	return nil
}

// checkValueCounts leaves out lengths, whose number depends on the data, and a user's own hyperparameters.
func (n *node) checkValueCounts() error {
	if n.kind == KindCustom {
		return nil
	}
	for _, h := range n.hypers {
		if !h.role.isLength() && len(h.Values) != 1 {
			return fmt.Errorf("%s has %d values: it takes one", h.Name, len(h.Values))
		}
	}
	return nil
}
