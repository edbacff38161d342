package sheet

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode streams a file as UTF-8 whose lines end with \n.
func decode(from io.Reader) io.Reader {
	toUTF8 := unicode.BOMOverride(unicode.UTF8.NewDecoder())
	return &lineEnds{from: transform.NewReader(from, toUTF8)}
}

// lineEnds turns \r\n and a lone \r into \n.
type lineEnds struct {
	from    io.Reader
	afterCR bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	kept := p[:0]
	for _, b := range p[:n] {
		switch {
		case b == '\r':
			kept = append(kept, '\n')
		case b != '\n' || !l.afterCR:
			kept = append(kept, b)
		}
		l.afterCR = b == '\r'
	}
	return len(kept), err
}
