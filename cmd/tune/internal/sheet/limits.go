package sheet

import (
	"fmt"
	"io"
)

// These limits keep an import under 600 MB of memory, also when the study holds the same sheet already.
const (
	largestFile = 256 << 20
	longestRow  = 1 << 20
	mostRows    = 200_000
	mostValues  = 1_800_000
	// mostText bounds the bytes in the columns that are read.
	mostText = 64 << 20
	// largestUnpacked bounds the sum of a workbook's parts.
	largestUnpacked = 256 << 20
	mostSheets      = 256
)

// HeapBudget is the part of that memory which Go's heap may take, garbage included.
const HeapBudget = 450 << 20

const inParts = "split it, and import the parts one by one"

var errTooLarge = fmt.Errorf("it is over the limit of %d MB: %s", largestFile>>20, inParts)

// checkLimits takes the rows so far, the values that each stands for, and their size in bytes.
func checkLimits(rows, width, size int) error {
	switch {
	case rows > mostRows:
		return fmt.Errorf("it is over the limit of %d rows: %s", mostRows, inParts)
	case rows*width > mostValues:
		const format = "it is over the limit of %d values, which is %d rows of %d parameters and results: %s"
		return fmt.Errorf(format, mostValues, mostValues/width, width, inParts)
	case size > mostText:
		return fmt.Errorf("its parameters and results are over the limit of %d MB of text: %s", mostText>>20, inParts)
	}
	return nil
}

// limited fails where io.LimitReader would pretend that the file has ended.
type limited struct {
	from io.Reader
	size int
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	l.size += n
	if l.size > largestFile {
		return 0, errTooLarge
	}
	return n, err
}
