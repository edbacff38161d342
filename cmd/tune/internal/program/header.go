package program

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"slices"

	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

// longestHeader is room for some thousands of columns.
const longestHeader = 1 << 16

// numberInLine matches the start of a number that is no part of a name such as top5 or mAP50-95.
var numberInLine = regexp.MustCompile(`(^|[\s,;|:="'(\[])[-+]?\.?\d+([\s,;|."')\]eE]|$)`)

// oldHeader returns the header that appended rows stand under: the last line of a file's old part that names one of
// the metrics and has no number. So it can bring no earlier run's value with it. It is nil if there is none.
func oldHeader(old *io.SectionReader, specs []metric.Spec) (header []byte) {
	var names [][]byte
	for _, spec := range specs {
		names = append(names, []byte(spec.Name))
	}
	lines := bufio.NewReaderSize(io.NewSectionReader(old, 0, filewatch.LargestOutput), longestHeader)
	for {
		line, err := lines.ReadSlice('\n')
		if err != nil && err != bufio.ErrBufferFull && len(line) == 0 { //nolint:errorlint // bufio wraps none
			return header
		}
		hasName := slices.ContainsFunc(names, func(name []byte) bool { return bytes.Contains(line, name) })
		if hasName && isHeader(line, specs) {
			header = append(bytes.TrimSuffix(slices.Clone(line), []byte("\n")), '\n')
		}
	}
}
