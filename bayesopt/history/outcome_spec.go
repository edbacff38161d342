package history

// An OutcomeSpec describes one of the numbers that models are fitted to. Lower is better for each,
// and a constraint holds at or under zero.
type OutcomeSpec struct {
	Metric string
	Role   Role
	// The outcome is Sign × (the metric - Origin).
	Sign, Origin float64
	// Match is that of an Objective. Unless it is nil, the outcome is the metric's distance from it, and models are
	// fitted to the metric itself.
	Match *float64
	// Noisy and Exact are those of an Objective.
	Noisy, Exact bool
	// IsCost tells that it grows while a trial runs, so that a stopped trial's value is a lower bound.
	IsCost bool
	// Workloads are those on each of which a constraint must hold, or a match be near.
	Workloads []string
}

// A Role is what an outcome is for.
type Role int

// The roles of outcomes.
const (
	Minimized Role = iota // an objective
	Bounded               // a constraint
)

// FromMetric turns a value of the metric into the outcome.
func (o OutcomeSpec) FromMetric(value float64) float64 {
	if o.Match != nil {
		return Distance(value, *o.Match)
	}
	if o.Role == Bounded && o.Sign < 0 {
		return o.Origin - value // which is +0 on the bound
	}
	return o.Sign * (value - o.Origin)
}

// ToMetric is the inverse of FromMetric. A distance has none, so for a match it leaves a value as it is.
func (o OutcomeSpec) ToMetric(outcome float64) float64 { return o.Sign*outcome + o.Origin }

// Outcomes describes the objectives, and after them the constraints.
func (d Definition) Outcomes() []OutcomeSpec {
	var outcomes []OutcomeSpec
	noisy := map[string]bool{}
	for _, o := range d.Objectives {
		noisy[o.Name] = o.Noisy
		outcome := o.outcome()
		if o.Match != nil {
			outcome.Workloads = d.Workloads
		}
		outcomes = append(outcomes, outcome)
	}
	if d.CostIsObjective() {
		outcomes[0].IsCost = true
	}
	for _, c := range d.Constraints {
		outcome := c.outcome(noisy[c.Metric])
		outcome.Workloads = d.Workloads
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

func (o Objective) outcome() OutcomeSpec {
	return OutcomeSpec{Metric: o.Name, Role: Minimized, Sign: o.Sign(), Match: o.Match, Noisy: o.Noisy, Exact: o.Exact}
}

// outcome describes a constraint. It is noisy if its metric is also a noisy objective.
func (c Constraint) outcome(noisy bool) OutcomeSpec {
	o := OutcomeSpec{Metric: c.Metric, Role: Bounded, Sign: 1, Origin: c.Bound, Noisy: noisy}
	if c.AtLeast {
		o.Sign = -1
	}
	return o
}
