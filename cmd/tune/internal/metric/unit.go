package metric

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
	"unique"
)

// In seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// seconds holds the length of each unit of time. A bare m is a minute, and never milli or a million.
var seconds = bySpelling(map[float64]string{
	1e-9:   "ns nsec nsecs nanosecond nanoseconds",
	1e-6:   "us µs μs micros usec usecs µsec μsec microsecond microseconds",
	1e-3:   "ms msec msecs millis millisecond milliseconds",
	1:      "s sec secs second seconds",
	minute: "m min mins minute minutes",
	hour:   "h hr hrs hour hours",
	day:    "d day days",
})

// prefixes holds the factor of each prefix. As in IEC 80000-13, only those with an i are powers of 1024.
var prefixes = bySpelling(map[float64]string{
	1e3:     "k K thousand",
	1e6:     "M million",
	1e9:     "G billion",
	1e12:    "T",
	1 << 10: "Ki ki",
	1 << 20: "Mi",
	1 << 30: "Gi",
	1 << 40: "Ti",
})

func bySpelling(units map[float64]string) map[string]float64 {
	factors := map[string]float64{}
	for factor, spellings := range units {
		for spelling := range strings.FieldsSeq(spellings) {
			factors[spelling] = factor
		}
	}
	return factors
}

// A term is one side of a unit such as MB/s: so many times a base. Terms of one base convert into each other.
type term struct {
	factor float64
	base   string
}

// The bases that have more than one spelling.
const (
	countBase = ""
	timeBase  = "ns" // times are whole in it, so that their ratios are exact
	sizeBase  = "bit"
	// A bare b is written for bits and for bytes, so it converts into neither.
	bareSizeBase = "b"
)

const bitsInByte = 8

// terms holds the words that are told from an ordinary one after a space.
var terms = knownTerms()

func knownTerms() map[string]term {
	known := map[string]term{"%": {factor: 1, base: "%"}}
	add := func(spellings string, factor float64, base string) {
		for spelling := range strings.FieldsSeq(spellings) {
			known[spelling] = term{factor: factor, base: base}
		}
	}
	addPrefixed := func(spellings string, factor float64, base string) {
		for spelling := range strings.FieldsSeq(spellings) {
			for prefix, multiple := range prefixes {
				add(prefix+spelling, multiple*factor, base)
			}
		}
	}
	addBoth := func(spellings string, factor float64, base string) {
		add(spellings, factor, base)
		addPrefixed(spellings, factor, base)
	}

	for spelling, length := range seconds {
		add(spelling, nearWhole(length*1e9), timeBase)
	}
	for prefix, factor := range prefixes {
		add(prefix, factor, countBase)
	}
	addBoth("bit bits bps", 1, sizeBase)
	addBoth("B byte bytes Byte Bytes Bps", bitsInByte, sizeBase)
	addBoth("b", 1, bareSizeBase)
	for prefix, factor := range map[string]float64{"kilo": 1e3, "mega": 1e6, "giga": 1e9, "tera": 1e12} {
		add(prefix+"bytes", factor*bitsInByte, sizeBase)
		add(prefix[:1]+"b", factor, bareSizeBase)
	}
	for _, base := range []string{"Hz", "FLOPS", "W", "J"} {
		addBoth(base, 1, base)
	}
	addPrefixed("flops Flops FLOPs", 1, "FLOPS")
	// Without a prefix these are as often the name of the next metric.
	for _, base := range []string{"ops", "IOPS", "pps", "qps", "rps", "tps"} {
		addPrefixed(base, 1, base)
	}
	return known
}

// parseTerm takes a word that it does not know, such as elem or Melem, for a base with or without a prefix.
func parseTerm(word string) term {
	if known, ok := terms[word]; ok {
		return known
	}
	if len(word) > 1 {
		factor := prefixes[word[:1]]
		_, restIsKnown := terms[word[1:]] // km is no thousand minutes
		if factor > 0 && !restIsKnown {
			return term{factor: factor, base: word[1:]}
		}
	}
	return term{factor: 1, base: word}
}

// A ratio is what a unit means. Where it has no slash, it is per a count of one.
type ratio struct{ amount, per term }

func parseUnit(unit string) ratio {
	amount, per, _ := strings.Cut(unit, "/")
	r := ratio{amount: parseTerm(amount), per: parseTerm(per)}
	if per == "" && r.amount.base == sizeBase && strings.HasSuffix(amount, "ps") { // as in Mbps
		r.per = terms["s"]
	}
	return r
}

func (r ratio) isLike(other ratio) bool {
	return r.amount.base == other.amount.base && r.per.base == other.per.base
}

func (r ratio) isCount() bool { return r.amount.base == countBase && r.per.base == countBase }

// readUnit reads the unit after a number that ends at i, and returns where it ends.
// Any word that touches the number is its unit. After a space, only a known one is.
func readUnit(s []byte, i int) (unit string, end int) {
	start := skipSpaces(s, i)
	end = unitEnd(s, start)
	word := s[start:end]
	if len(word) == 0 || start > i && !isUnitAfterSpace(word, s[end:]) {
		return "", i
	}
	return unique.Make(string(word)).Value(), end // a unit that was seen before costs no allocation
}

// unitEnd returns the end of a word such as ms, % or MB/s.
func unitEnd(s []byte, i int) int {
	for i < len(s) {
		r, width := utf8.DecodeRune(s[i:])
		belongs := unicode.IsLetter(r) || r == '%' || r == '/' && isLetter(at(s, i+1))
		if !belongs {
			break
		}
		i += width
	}
	return i
}

// isUnitAfterSpace tells a unit from the name of the next metric, as in "loss 0.3 min 0.1".
func isUnitAfterSpace(word, rest []byte) bool {
	next := rest[skipSpaces(rest, 0):]
	goesOn := at(rest, 0) == '_' || isDigit(at(rest, 0)) || len(word) == 1 && at(rest, 0) == '-' // as in k-fold
	if goesOn || isAssignment(at(next, 0)) {
		return false
	}
	stem, per, hasPer := bytes.Cut(word, []byte("/"))
	known, isKnown := terms[string(stem)]
	if isDigit(at(next, 0)) && isKnown {
		isTime := known.base == timeBase
		if isTime && seconds[string(stem)] >= minute && !startsWithTime(next) {
			return false
		}
		isInitial := len(word) == 1 && word[0] != '%'
		if !isTime && isInitial {
			return false
		}
	}
	return isKnown || hasPer && seconds[string(per)] > 0
}

// startsWithTime reports whether s starts with a number and a unit of time, or with a clock's reading.
func startsWithTime(s []byte) bool {
	if _, _, ok := readClock(s); ok {
		return true
	}
	_, n, err := readNumber(s)
	if err != nil {
		return false
	}
	start := skipSpaces(s, n)
	end := start
	for isLetter(at(s, end)) {
		end++
	}
	return seconds[string(s[start:end])] > 0
}
