package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/tune/tune/bayesopt"
)

var (
	//go:embed page.html
	pageText string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string

	pageTemplate = sync.OnceValue(func() *template.Template {
		funcs := template.FuncMap{"number": Number, "interval": interval, "percent": percentage}
		return template.Must(template.New("page").Funcs(funcs).Parse(pageText))
	})
)

func percentage(share float64) string { return fmt.Sprintf("%.0f%%", 100*min(share, 1)) }

// A page is what the template shows.
type page struct {
	Study
	Analysis bayesopt.Analysis
	trials   []bayesopt.Trial
	complete []bayesopt.Trial // with a value of the first objective, and not excluded
	pareto   []bayesopt.Trial

	Live   bool
	Style  template.CSS
	Script template.JS
	Goal   string
	Counts string
	// Earlier says how much each source helps.
	Earlier []string

	// The recommendation.
	DependsOn  string // in place of one, if there are context parameters
	Outside    string
	Values     []namedValue
	Verdict    []string
	Parameters []namedValue
	Command    string
	Needs      string

	// The charts.
	Progress []template.HTML
	Fronts   []template.HTML
	Effects  []template.HTML
	Contour  template.HTML
	Legend   []band
	Checks   template.HTML
	Covered  float64
	Curves   template.HTML
	Parallel template.HTML

	// The tables, whose first row is the header.
	FrontTable [][]string
	Table      [][]string
	LeftOut    int // trials
}

type namedValue struct{ Name, Value string }

// WritePage writes the report, which needs no network. A live one follows its server's changes.
func (s Study) WritePage(to io.Writer, trials, front []bayesopt.Trial, a bayesopt.Analysis, live bool) error {
	p := &page{
		Study:    s,
		Analysis: a,
		trials:   trials,
		pareto:   front,
		Live:     live,
		Style:    template.CSS(pageStyle), //nolint:gosec // our own file
		Script:   template.JS(pageScript), //nolint:gosec // our own file
		Goal:     s.goal(),
		Earlier:  mapped(a.Sources, sourceLine),
		Counts:   TallyOf(trials).String(),
	}
	p.complete = filtered(trials, func(t bayesopt.Trial) bool {
		_, measured := t.Metrics[s.Objectives[0].Name]
		return t.State == bayesopt.Complete && !t.Excluded && measured
	})
	if a.Best != nil {
		p.recommend(*a.Best)
		p.drawCharts()
	}
	if len(a.Context) > 0 {
		p.DependsOn = dependsOn(a.Context)
		p.Checks = p.checks()
		p.Covered = p.coverage()
	}
	p.fillTables()
	return pageTemplate().Execute(to, p)
}

func (p *page) recommend(best bayesopt.Recommendation) {
	command, needs := p.Program.CommandLine(p.Params, best.Trial)
	p.Command = command
	p.Needs = strings.TrimSpace(p.filesRemoved(best.Trial) + " " + alsoNeeds(needs))
	p.Verdict = verdict(best)
	if best.Outside {
		p.Outside = p.outside(best.Trial)
	}
	for _, name := range p.Metrics() {
		if value, measured := best.Metrics[name]; measured {
			p.Values = append(p.Values, namedValue{Name: name, Value: Number(value)})
		}
	}
	for _, spec := range p.Params {
		if value, active := best.Point[spec.Name]; active {
			p.Parameters = append(p.Parameters, namedValue{Name: spec.Name, Value: spec.Format(value)})
		}
	}
}

// drawCharts needs a best trial, which all the charts take for granted.
func (p *page) drawCharts() {
	p.Progress = mapped(p.Objectives, p.progress)
	p.Fronts = p.fronts()
	p.Effects = p.effects()
	p.Contour, p.Legend = p.contour()
	p.Checks = p.checks()
	p.Covered = p.coverage()
	p.Curves = p.curves()
	p.Parallel = p.parallel()
}
