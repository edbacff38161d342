package sheet

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// A number may be written with either decimal mark, and with the other between its thousands.
var (
	withPoint = regexp.MustCompile(`^[-+]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)
	withComma = regexp.MustCompile(`^[-+]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?|,\d+)([eE][-+]?\d+)?$`)
	spaced    = regexp.MustCompile(`^[-+]?\d{1,3}([ '’\x{a0}\x{202f}]\d{3})+([.,]\d*)?$`)
	ungroup   = strings.NewReplacer(" ", "", "'", "", "’", "", "\u00a0", "", "\u202f", "")
)

// A reading is a cell as a number under each decimal mark; empty where it is none.
type reading struct {
	point, comma string
	percent      bool
}

func (r reading) isNumber() bool { return r.point != "" || r.comma != "" }

func readNumber(cell string) reading {
	if r, ok := readSimple(cell); ok {
		return r
	}
	cell = strings.Replace(cell, "−", "-", 1)
	cell, percent := strings.CutSuffix(cell, "%")
	cell = strings.TrimSpace(cell)
	if spaced.MatchString(cell) {
		cell = ungroup.Replace(cell)
	}
	r := reading{percent: percent}
	if withPoint.MatchString(cell) {
		r.point = strings.ReplaceAll(cell, ",", "")
	}
	if withComma.MatchString(cell) {
		ungrouped := strings.ReplaceAll(cell, ".", "")
		r.comma = strings.Replace(ungrouped, ",", ".", 1)
	}
	return r
}

// readSimple reads most cells, and much faster than the regular expressions: digits, with at most a minus
// before them, and a point among them.
func readSimple(cell string) (reading, bool) {
	const group = 3 // digits
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(cell, "-"), ".")
	if whole == "" || !allDigits(whole) || !allDigits(fraction) {
		return reading{}, false
	}
	if !hasPoint {
		return reading{point: cell, comma: cell}, true
	}
	r := reading{point: cell}
	if len(fraction) == group && len(whole) <= group && whole[0] != '0' { // the point may stand between thousands
		r.comma = strings.Replace(cell, ".", "", 1)
	}
	return r, true
}

// startsAsNumber reports whether a digit comes first, after any sign or decimal mark.
func startsAsNumber(cell string) bool {
	rest := strings.TrimLeft(cell, "+-−.,#")
	return rest != "" && allDigits(rest[:1])
}

func allDigits(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// A notation is what a sheet's cells show of its decimal mark.
type notation struct {
	points, commas bool
	semicolons     bool // separate the cells, as they do where commas are decimal marks
	// stored is nil except in a workbook. It has those of its numeric cells that as text would have two readings.
	stored map[string]bool
}

func (n *notation) learn(cell string) {
	r := readNumber(cell)
	if r.point != "" && r.comma == "" {
		n.points = true
	}
	if r.comma != "" && r.point == "" {
		n.commas = true
	}
}

// plain rewrites a number as Go reads it, and leaves other text alone.
func (n notation) plain(cell string) (string, error) {
	r := readNumber(cell)
	switch {
	case !r.isNumber():
		return cell, nil
	case r.comma == "" || r.point == r.comma || n.stored[cell]:
		return r.point, nil
	case r.point == "":
		return r.comma, nil
	}

	// 1,234 and 1.234 are read as the sheet's other numbers are written.
	hasComma := strings.Contains(cell, ",")
	onlyCommas := n.commas && !n.points
	onlyPoints := n.points && !n.commas
	noEvidence := !n.points && !n.commas && !n.semicolons
	// The points may be tune's own or those of numeric cells, and the commas the user's.
	mayBeMixed := hasComma && (n.semicolons || n.stored != nil)
	switch {
	case onlyCommas:
		return r.comma, nil
	case onlyPoints && !mayBeMixed, noEvidence && !hasComma:
		return r.point, nil
	}
	const ambiguous = "%s may mean %s or %s: save numbers without thousands separators, or with a fourth decimal"
	return "", fmt.Errorf(ambiguous, cell, r.point, r.comma)
}

// Exact spells a number with the fewest digits that read back as the same.
func Exact(v float64) string { return bayesopt.Spec{}.Format(v) }
