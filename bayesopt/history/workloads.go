package history

// With workloads, a trial has each metric once for each of them, as loss@small. Under the metric's own name it has
// one value for them all, which combine.go works out.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt/space"
)

// MaxWorkloads is the most that a study may have.
const MaxWorkloads = 1000

// OnWorkload is the name under which a trial has a metric's value on one workload, such as loss@small.
func OnWorkload(metric, workload string) string { return metric + "@" + workload }

// A Round is what has been measured of a setting's runs on the workloads, one on each, by the names of OnWorkload.
type Round struct {
	Metrics Metrics `json:"metrics,omitempty"`
	StdErrs Metrics `json:"std_errs,omitempty"`
}

// PerWorkload gives the names of some metrics on each workload. Without workloads, those are their own.
func (d Definition) PerWorkload(metrics ...string) []string { return perWorkload(metrics, d.Workloads) }

func perWorkload(metrics, workloads []string) []string {
	if len(workloads) == 0 {
		return metrics
	}
	var names []string
	for _, metric := range metrics {
		for _, workload := range workloads {
			names = append(names, OnWorkload(metric, workload))
		}
	}
	return names
}

// SplitWorkload is the inverse of OnWorkload. Any other name is a metric's own, with an empty workload.
func (d Definition) SplitWorkload(name string) (metric, workload string) {
	for i, letter := range name {
		if letter == '@' && slices.Contains(d.Workloads, name[i+1:]) {
			return name[:i], name[i+1:]
		}
	}
	return name, ""
}

// SameWorkloads reports whether another definition has the same workloads, in any order.
func (d Definition) SameWorkloads(other Definition) bool {
	return slices.Equal(slices.Sorted(slices.Values(d.Workloads)), slices.Sorted(slices.Values(other.Workloads)))
}

func (d Definition) workloadConflicts(old Definition) []string {
	if d.SameWorkloads(old) {
		return nil
	}
	const changed = "the workloads were [%s], and are now [%s]"
	return []string{fmt.Sprintf(changed, strings.Join(old.Workloads, ", "), strings.Join(d.Workloads, ", "))}
}

// CheckWorkloads reports what is wrong with the list of workloads.
func (d Definition) CheckWorkloads() error {
	if len(d.Workloads) > MaxWorkloads {
		return fmt.Errorf("there are %d workloads, and the limit is %d", len(d.Workloads), MaxWorkloads)
	}
	for i, workload := range d.Workloads {
		if err := space.CheckName(workload); err != nil {
			return fmt.Errorf("a workload: %w", err)
		}
		if slices.Contains(d.Workloads[:i], workload) {
			return fmt.Errorf("the workload %s comes twice", workload)
		}
	}
	names := slices.Concat(d.Workloads, d.Wanted(), d.Derived())
	for _, spec := range d.Params {
		names = append(names, spec.Name)
	}
	return d.CheckApartFromWorkloads(names)
}

// CheckApartFromWorkloads refuses a name that could be taken for one of OnWorkload.
func (d Definition) CheckApartFromWorkloads(names []string) error {
	for _, name := range names {
		if metric, workload := d.SplitWorkload(name); workload != "" {
			const ambiguous = "the name %s would be taken for %q on the workload %s: rename one"
			return fmt.Errorf(ambiguous, name, metric, workload)
		}
	}
	return nil
}
