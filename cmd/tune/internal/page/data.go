package page

// The types of this file are those of script/data.d.ts, which documents their fields.

import (
	"encoding/json"
	"math"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/report"
)

// A Report tells which studies the page can reach.
type Report struct {
	Served  bool      `json:"served"`
	Studies []string  `json:"studies"`
	First   string    `json:"first"`
	LeftOut int       `json:"leftOut"`
	Made    time.Time `json:"made,omitzero"`
	Version string    `json:"version,omitzero"`
}

// A Study is all that the page shows of one, but for the details of its trials.
type Study struct {
	Name        string       `json:"name"`
	Goal        string       `json:"goal"`
	Counts      string       `json:"counts"`
	Objectives  []Objective  `json:"objectives"`
	Constraints []Constraint `json:"constraints"`
	Rules       []string     `json:"rules"`
	Columns     []Column     `json:"columns"`
	Standings   []Standing   `json:"standings"`
	Baseline    *int         `json:"baseline"`
	Answer      Answer       `json:"answer"`
	Advice      []string     `json:"advice"`
	Cost        *Cost        `json:"cost"`
	Sources     []SourceHelp `json:"sources"`
	Drift       *Drift       `json:"drift"`
	Analyses    []Analysis   `json:"analyses"`
	Curves      []Curves     `json:"curves"`
}

// An Objective comes with the rows that were the best so far.
type Objective struct {
	Metric    string   `json:"metric"`
	Direction string   `json:"direction"`
	Match     *float64 `json:"match"`
	Target    *float64 `json:"target"`
	Records   []int    `json:"records"`
}

// A Constraint bounds a metric.
type Constraint struct {
	Metric  string  `json:"metric"`
	AtLeast bool    `json:"atLeast"`
	Bound   float64 `json:"bound"`
	Text    string  `json:"text"`
}

// A Standing tells how a trial counts.
type Standing string

// The standings.
const (
	Complete   Standing = "complete"
	Infeasible Standing = "infeasible"
	Outside    Standing = "outside"
	Excluded   Standing = "excluded"
	Stopped    Standing = "stopped"
	Failed     Standing = "failed"
	Pending    Standing = "pending"
)

// A Column is one of tune trials.
type Column struct {
	Name      string             `json:"name"`
	Role      report.Role        `json:"role"`
	Kind      Kind               `json:"kind"`
	Texts     []*string          `json:"texts"`
	Units     map[string]float64 `json:"units"`
	Amounts   []*float64         `json:"amounts"`
	Parameter *Parameter         `json:"parameter"`
}

// A Kind tells how a column's values compare.
type Kind string

// The kinds.
const (
	NumberKind Kind = "number"
	LabelKind  Kind = "label"
)

// A Parameter is one of today's.
type Parameter struct {
	Low     *float64 `json:"low"`
	High    *float64 `json:"high"`
	Log     bool     `json:"log"`
	Unit    string   `json:"unit"`
	Levels  []string `json:"levels"`
	Ordered bool     `json:"ordered"`
	Default *string  `json:"default"`
	Context bool     `json:"context"`
	Tied    bool     `json:"tied"`
}

// An Answer is what tune best says.
type Answer struct {
	Heading       string          `json:"heading"`
	Rows          []int           `json:"rows"`
	Feasible      bool            `json:"feasible"`
	Estimate      *Estimate       `json:"estimate"`
	Notes         []string        `json:"notes"`
	Workloads     [][]string      `json:"workloads"`
	Confirmations []Confirmation  `json:"confirmations"`
	Simplest      *Simplest       `json:"simplest"`
	InContexts    []BestInContext `json:"inContexts"`
}

// A Confirmation is what fresh runs of a trial have shown.
type Confirmation struct {
	Row  int    `json:"row"`
	Text string `json:"text"`
}

// Simplest is what tune simplify has found.
type Simplest struct {
	Row     int        `json:"row"`
	Notes   []string   `json:"notes"`
	Changes [][]string `json:"changes"`
	Command string     `json:"command"`
}

// BestInContext is what tune best says in one context.
type BestInContext struct {
	Context  string    `json:"context"`
	Feasible bool      `json:"feasible"`
	Settings []Setting `json:"settings"`
}

// A Setting is one that the model expects to be best.
type Setting struct {
	Values    [][2]string         `json:"values"`
	Estimates map[string]Estimate `json:"estimates"`
	Command   string              `json:"command"`
}

// An Estimate has a 95% interval.
type Estimate struct {
	Value Number `json:"value"`
	Low   Number `json:"low"`
	High  Number `json:"high"`
}

func newEstimate(e bayesopt.Estimate) Estimate {
	return Estimate{Value: Number(e.Value), Low: Number(e.Low), High: Number(e.High)}
}

// A Cost is what the trials have been paid in.
type Cost struct {
	Metric string    `json:"metric"`
	Each   []float64 `json:"each"`
	Spent  float64   `json:"spent"`
	CutOff []int     `json:"cutOff"`
}

// A SourceHelp tells how much an earlier study helps.
type SourceHelp struct {
	Name      string  `json:"name"`
	Results   int     `json:"results"`
	Agreement *Number `json:"agreement"`
	Weight    Number  `json:"weight"`
	Text      string  `json:"text"`
}

// A Drift is a change of the results with time.
type Drift struct {
	Trial int `json:"trial"`
}

// Curves are the trials' learning curves of one metric.
type Curves struct {
	Metric string     `json:"metric"`
	Axis   string     `json:"axis"`
	Curves []RowCurve `json:"curves"`
	Note   string     `json:"note"`
}

// A RowCurve is one of Curves.
type RowCurve struct {
	Row int `json:"row"`
	Curve
}

// A Curve has a value for each step.
type Curve struct {
	Steps  []float64 `json:"steps"`
	Values []float64 `json:"values"`
}

// A TrialDetail is what is shown of a trial besides its columns.
type TrialDetail struct {
	Command string        `json:"command"`
	Notes   []string      `json:"notes"`
	Facts   [][2]string   `json:"facts"`
	Curves  []MetricCurve `json:"curves"`
	Log     *string       `json:"log"`
	LogNote string        `json:"logNote"`
}

// A MetricCurve is one of a trial's curves.
type MetricCurve struct {
	Metric string `json:"metric"`
	Curve
}

// A Number was computed, so it may not be finite. What was measured or declared always is.
type Number float64

// MarshalJSON writes an infinity as a number that overflows to it, and NaN as null.
func (n Number) MarshalJSON() ([]byte, error) {
	switch v := float64(n); {
	case math.IsNaN(v):
		return []byte("null"), nil
	case math.IsInf(v, 1):
		return []byte("1e999"), nil
	case math.IsInf(v, -1):
		return []byte("-1e999"), nil
	default:
		return json.Marshal(v)
	}
}

func rowOf(t bayesopt.Trial) int { return t.Number - 1 }

// joined is slices.Concat, but never returns nil.
func joined[T any](parts ...[]T) []T {
	all := []T{}
	for _, part := range parts {
		all = append(all, part...)
	}
	return all
}
