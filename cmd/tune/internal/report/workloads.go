package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/numeral"
)

// workloadTable has a recommendation's value on each workload, with the defaults' and the gain if they are known.
// It is empty without workloads.
func (s Study) workloadTable(results []bayesopt.WorkloadResult) Table {
	if results == nil {
		return Table{}
	}
	table := Table{Header: []string{"workload", s.Objectives[0].Name}}
	if slices.ContainsFunc(results, func(r bayesopt.WorkloadResult) bool { return r.Gain != nil }) {
		table.Header = append(table.Header, "defaults", "measured gain")
	}
	for _, r := range results {
		row := []any{r.Name, r.Value}
		if r.Gain != nil {
			share := math.NaN()
			if r.Relative != nil {
				share = *r.Relative
			}
			row = append(row, *r.Baseline, numeral.WithPercentage(*r.Gain, share))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// worseWorkloads names those on which a recommendation has lost. It is empty if there are none.
func worseWorkloads(results []bayesopt.WorkloadResult) string {
	var names []string
	for _, r := range results {
		if r.Worse {
			names = append(names, r.Name)
		}
	}
	if names == nil {
		return ""
	}
	return text.Plain(fmt.Sprintf("It measured worse on %s.", strings.Join(names, ", ")))
}

// isWorkedOut reports whether a column's metric comes from others, so that no one is asked for it.
func (s Study) isWorkedOut(title string) bool {
	metric, workload := s.SplitWorkload(title)
	isCombined := len(s.Workloads) > 0 && workload == "" && slices.Contains(s.neededMetrics(), metric)
	return isCombined || slices.Contains(s.Derived(), metric)
}
