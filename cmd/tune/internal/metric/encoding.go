package metric

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A decoder passes on an output as UTF-8. It is UTF-16 if it starts with that byte-order mark, as PowerShell writes it.
type decoder struct {
	to      io.Writer
	head    []byte // held until there is enough for a mark
	isKnown bool
}

func (d *decoder) Write(p []byte) (int, error) {
	const littleEndian, bigEndian = "\xff\xfe", "\xfe\xff"
	if d.isKnown {
		return d.to.Write(p)
	}
	d.head = append(d.head, p...)
	if len(d.head) < len(littleEndian) {
		return len(p), nil
	}
	if mark := string(d.head[:len(littleEndian)]); mark == littleEndian || mark == bigEndian {
		d.to = transform.NewWriter(d.to, unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder())
	}
	return len(p), d.flush()
}

// flush passes on what is held.
func (d *decoder) flush() error {
	_, err := d.to.Write(d.head)
	d.head = nil
	d.isKnown = true
	return err
}
