package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// Validate reports what is wrong with the definition.
func (d Definition) Validate() error {
	if len(d.Params) == 0 || len(d.Params) > space.MaxParams {
		return fmt.Errorf("a space needs 1 to %d parameters, and has %d", space.MaxParams, len(d.Params))
	}
	taken := map[string]bool{} // parameters and metrics are columns of one table, so they share their names
	for _, s := range d.Params {
		if err := s.Validate(); err != nil {
			return fmt.Errorf("parameter %s: %w", s.Name, err)
		}
		if taken[s.Name] {
			return fmt.Errorf("two parameters are named %s", s.Name)
		}
		taken[s.Name] = true
	}
	if !slices.ContainsFunc(d.Params, func(s space.Spec) bool { return !s.Context }) {
		return errors.New("every parameter is a context parameter, so there is nothing to choose")
	}
	for _, name := range d.Metrics() {
		if err := space.CheckName(name); err != nil {
			return fmt.Errorf("a metric: %w", err)
		}
		if taken[name] {
			return fmt.Errorf("the metric %s has the name of a parameter or of another objective", name)
		}
		taken[name] = true
	}
	for _, o := range d.Objectives {
		if o.Match != nil && (o.Maximize || !finite(*o.Match)) {
			return fmt.Errorf("the objective to %v needs a finite value, and cannot be maximized too", o)
		}
	}
	for _, c := range d.Constraints {
		if !finite(c.Bound) {
			return fmt.Errorf("the constraint %v needs a finite bound", c)
		}
	}
	if _, isParam := d.Param(d.Cost); isParam || (d.Cost != "" && space.CheckName(d.Cost) != nil) {
		return fmt.Errorf("the cost %q must name a metric: to pay by a parameter, give a metric its formula", d.Cost)
	}
	if _, err := d.Derivations(); err != nil {
		return err
	}
	if err := d.CheckWorkloads(); err != nil {
		return err
	}
	return d.ValidateMetadata()
}

// ValidateMetadata reports metadata that is not JSON.
func (d Definition) ValidateMetadata() error {
	for key, value := range d.Metadata {
		if !json.Valid(value) {
			return fmt.Errorf("the metadata %q is not JSON", key)
		}
	}
	return nil
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
