package report

import (
	"fmt"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// The weights from which a source is said to help. One that agrees perfectly, and is alone, comes near 1.
const (
	weightOfMuch   = 0.5
	weightOfLittle = 0.15
	// closeAgreement is that of a source which would help, if others did not tell the same.
	closeAgreement = 0.5
)

// sourceLine says how much an earlier study helps.
func sourceLine(s bayesopt.SourceHelp) string {
	kept := text.Count(s.Results, "result") + " kept"
	if s.Agreement == nil {
		return fmt.Sprintf("%s cannot be judged yet (%s)", s.Name, kept)
	}
	return fmt.Sprintf("%s %s (agreement %.2f, weight %s, %s)",
		s.Name, verdictOn(*s.Agreement, s.Weight), *s.Agreement, percentage(s.Weight), kept)
}

func verdictOn(agreement, weight float64) string {
	switch {
	case weight < weightOfLittle && agreement >= closeAgreement:
		return "agrees, but adds little to the others"
	case weight < weightOfLittle:
		return "does not help, and has faded"
	case agreement <= -closeAgreement:
		return "has things backwards, and counts the other way round"
	case agreement <= 0:
		return "does not help so far"
	case weight < weightOfMuch || agreement < closeAgreement:
		return "helps a little"
	default:
		return "helps a lot"
	}
}
