package metric

import "bytes"

// goBenchmark is the format of "BenchmarkPack-4  812345  1480 ns/op  192 B/op", where each value stands before its
// unit, and the unit names the metric. See https://go.dev/design/14313-benchmark-format.
type goBenchmark struct {
	names
	fields    []span
	benchmark []byte // the last that was named, since one that prints has its results on a later line
	heading   []byte // the last package that was named
}

const benchmarkPrefix = "Benchmark"

func (f *goBenchmark) read(l *line, found *findings) bool {
	if name, isPackage := bytes.CutPrefix(l.text, []byte("pkg: ")); isPackage && !l.isPiece {
		f.heading = append(append(f.heading[:0], name...), ": "...)
	}
	isNamed := string(prefix(l.text, len(benchmarkPrefix))) == benchmarkPrefix
	if l.isPiece || !isNamed && !startsWithIterations(l.text) {
		return false
	}
	f.fields = appendWords(f.fields[:0], l.text)
	fields := f.fields
	if isNamed {
		f.benchmark = append(f.benchmark[:0], fields[0].of(l.text)...)
		fields = fields[1:]
	}
	if !areResults(l.text, fields) {
		return false
	}
	for i := 1; i < len(fields); i += 2 {
		if bytes.Equal(fields[i+1].of(l.text), f.metric) {
			m := mention{start: fields[i].start, series: f.benchmark}
			m.value, _, m.err = readNumber(fields[i].of(l.text))
			found.add(&m)
			found.headings = f.heading
		}
	}
	return true
}

// startsWithIterations reports whether a line starts with a count as Go prints it: eight places wide, before a tab.
func startsWithIterations(text []byte) bool {
	const width = 8
	start := skipSpaces(text, 0)
	end := skipDigits(text, start)
	return end > start && end >= width && at(text, end) == '\t'
}

// areResults reports whether fields are a count of iterations, and then pairs of a value and a unit.
func areResults(text []byte, fields []span) bool {
	if len(fields) < 3 || len(fields)%2 == 0 || skipDigits(text, fields[0].start) != fields[0].end {
		return false
	}
	for i := 1; i < len(fields); i += 2 {
		if !startsValue(fields[i].of(text)) || isPlainNumber(fields[i+1].of(text)) {
			return false
		}
	}
	return true
}
