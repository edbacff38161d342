package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
)

func readConstraints(c *Campaign, f field) error {
	for _, item := range f.items() {
		constraint, err := c.parseConstraint(item)
		if err != nil {
			return err
		}
		c.Options.Constraints = append(c.Options.Constraints, constraint)
	}
	return nil
}

// inequality matches a name, an operator and a bound.
var inequality = regexp.MustCompile(`^([^<>=≤≥]+?)\s*(<=|>=|<|>|≤|≥)\s*([^<>=]+)$`)

// boundWithUnit matches a number and a unit, as in 5ms or 1.5 MB/s.
var boundWithUnit = regexp.MustCompile(`^(-?[\d.]+) ?(\pL[\pL/]*)$`)

// unitRemedy says how to write an inequality whose bound has a unit.
func unitRemedy(inequality []string) string {
	name, operator := inequality[1], inequality[2]
	bound := boundWithUnit.FindStringSubmatch(inequality[3])
	switch {
	case launch.IsTime(name):
		return "give it in seconds"
	case name == launch.MaxRSS:
		return "give it in bytes"
	default:
		return fmt.Sprintf("write `%s %s %s`, and under metrics, `%[1]s: {unit: %[4]s}`",
			name, operator, bound[1], bound[2])
	}
}

func (c *Campaign) parseConstraint(f field) (bayesopt.Constraint, error) {
	var none bayesopt.Constraint
	written, err := f.text()
	if err != nil {
		return none, err
	}
	match := inequality.FindStringSubmatch(strings.TrimSpace(written))
	if match != nil && boundWithUnit.MatchString(match[3]) && !decimal.MatchString(match[3]) {
		return none, f.errorf("%q has a unit, and a bound is a plain number: %s", written, unitRemedy(match))
	}
	if match == nil || !decimal.MatchString(match[3]) {
		return none, f.errorf("%q is not a metric, <= or >=, and a plain number, as in latency_ms <= 50", written)
	}
	name, operator, number := match[1], match[2], match[3]
	if _, isParam := c.Definition().Param(name); isParam {
		return none, f.errorf("%s is a parameter: conditions on parameters go under rules", name)
	}
	bound, err := f.child(scalar(number), "", f.line).number()
	if err := errors.Join(err, c.checkMetric(name, f)); err != nil {
		return none, err
	}

	// A constraint includes its bound, so a strict one has the next float for that.
	switch operator {
	case "<":
		return bayesopt.AtMost(name, math.Nextafter(bound, math.Inf(-1))), nil
	case ">":
		return bayesopt.AtLeast(name, math.Nextafter(bound, math.Inf(1))), nil
	case "<=", "≤":
		return bayesopt.AtMost(name, bound), nil
	default:
		return bayesopt.AtLeast(name, bound), nil
	}
}
