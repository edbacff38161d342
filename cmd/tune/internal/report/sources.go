package report

import (
	"fmt"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

const (
	// leastWeight is that of a source which counts. Three that are alike and perfect have a third each.
	leastWeight = 0.15
	// closeAgreement explains half of the variation in the ranks.
	closeAgreement = 0.7
)

// SourceLine says how much an earlier study helps.
func SourceLine(s bayesopt.SourceHelp) string {
	kept := text.Count(s.Results, "result") + " kept"
	if s.Agreement == nil {
		return fmt.Sprintf("%s cannot be judged yet (%s)", s.Name, kept)
	}
	return fmt.Sprintf("%s %s (agreement %.2f, weight %.0f%%, %s)",
		s.Name, verdictOn(*s.Agreement, s.Weight), *s.Agreement, 100*s.Weight, kept)
}

func verdictOn(agreement, weight float64) string {
	switch {
	case weight >= leastWeight && agreement <= -closeAgreement:
		return "has things backwards, and counts the other way round"
	case weight < leastWeight && agreement >= closeAgreement:
		return "agrees, but adds little to the others"
	case weight < leastWeight:
		return "has faded, and adds little or nothing"
	case agreement <= 0:
		return "does not help so far"
	case agreement < closeAgreement:
		return "helps a little"
	default:
		return "helps a lot"
	}
}
