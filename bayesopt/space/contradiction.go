package space

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/internal/xslices"
)

// proofEffort bounds the branches of a proof times the variables, to a few hundredths of a second.
const proofEffort = 400_000

// Contradiction names linear rules that no setting can keep together, none of which can be left out of that.
// It is nil if there are none, or if that is too hard to show. The error is an ErrNoSetting.
func (e *Encoding) Contradiction() error {
	s := e.system().solver()
	if s == nil {
		return nil
	}
	p := s.problem(slices.Repeat([]float64{centre}, len(e.Axes)), nil)
	p.Effort = max(p.Effort, proofEffort/(len(s.variables)+1))
	contradict := func(rules []int) bool {
		var demands []demand
		for _, i := range rules {
			demands = append(demands, s.demands[i])
		}
		p.Demand = s.demandAt(nil, demands)
		return p.IsImpossible()
	}
	culprits := xslices.Indexes(len(e.rules))
	if !contradict(culprits) {
		// Steps that miss a sum are seen at once, but other rules may hide that among their branches.
		i := slices.IndexFunc(culprits, func(i int) bool { return contradict([]int{i}) })
		if i < 0 {
			return nil
		}
		culprits = []int{i}
	}
	for i := len(culprits) - 1; i >= 0; i-- { // the deletion filter of Chinneck and Dravnieks (1991)
		if rest := slices.Delete(slices.Clone(culprits), i, i+1); contradict(rest) {
			culprits = rest
		}
	}
	mayMissSteps := len(e.held) > 0 && len(p.Lattices) > 0 // the rows have already rounded what given values leave
	p.Lattices = nil
	return e.contradictionOf(culprits, mayMissSteps || !contradict(culprits))
}

func (e *Encoding) contradictionOf(culprits []int, needsSteps bool) error {
	var texts []string
	for _, i := range culprits {
		texts = append(texts, "`"+e.rules[i].Text+"`")
	}
	what := texts[0] + " cannot hold"
	if last := len(texts) - 1; last > 0 {
		what = strings.Join(texts[:last], ", ") + " and " + texts[last] + " cannot hold together"
	}
	limits := "ranges"
	if needsSteps {
		limits = "ranges and steps"
	}
	return noSettingError(fmt.Sprintf("the rules allow no setting: %s within the parameters' %s", what, limits))
}
