package metric

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// A transcript is all that a scanner has told.
type transcript []string

func (t *transcript) scalar(s *jsonScanner, text []byte) {
	*t = append(*t, fmt.Sprintf("%s=%s", s.appendPath(nil, 0, len(s.frames)), unescapeJSON(text)))
}

func (t *transcript) end(_ *jsonScanner, how jsonEnding) { *t = append(*t, fmt.Sprint("end ", how)) }
func (*transcript) leave(*jsonScanner)                   {}
func (*transcript) debris([]byte)                        {}

// scan feeds a scanner each line of a text in pieces of the given size.
func scan(s *jsonScanner, text []byte, size int) {
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		for piece := range slices.Chunk(line, size) {
			s.feed(piece)
		}
		s.endLine()
	}
	s.close()
}

// decoded adds to a transcript the next value as encoding/json reads it.
func (t *transcript) decoded(d *json.Decoder, path []string) {
	token, _ := d.Token()
	switch token {
	case json.Delim('{'), json.Delim('['):
		for i := 0; d.More(); i++ {
			member := strconv.Itoa(i)
			if token == json.Delim('{') {
				key, _ := d.Token()
				member = fmt.Sprint(key)
			}
			t.decoded(d, append(path, member))
		}
		_, _ = d.Token()
	case nil:
		*t = append(*t, strings.Join(path, ".")+"=null")
	default:
		*t = append(*t, fmt.Sprint(strings.Join(path, "."), "=", token))
	}
}

// A valid document is read as encoding/json reads it, however it is indented and cut into pieces.
func FuzzJSONScanner(f *testing.F) {
	for _, seed := range []string{
		`{"a": {"b.c": [1, -2.5e3, {"d": null}], "e": "x\"}\\"}, "\u00e9\/": [[], {}, true]}`,
		`[1, null, false, "x", [{"": 0}]]`,
		"[train] {'a': tensor([1, 2], d='x)'), 3: (4,\n 'b': 5}\n  {\"c\": 1\n\"d\": [",
	} {
		f.Add([]byte(seed), uint8(2))
	}
	f.Fuzz(func(t *testing.T, text []byte, size uint8) {
		scan(newJSONScanner(&transcript{}), text, 1+int(size))

		var compact, indented bytes.Buffer
		isDocument := json.Compact(&compact, text) == nil && isOpener(compact.Bytes()[0]) && utf8.Valid(text)
		if !isDocument || len(text) > deepestJSON {
			return
		}
		var want transcript
		d := json.NewDecoder(bytes.NewReader(text))
		d.UseNumber()
		want.decoded(d, nil)
		want.end(nil, jsonComplete)

		check := func(text []byte, size int) {
			var got transcript
			scan(newJSONScanner(&got), text, size)
			if !slices.Equal(got, want) {
				t.Errorf("%s in pieces of %d:\ngot  %q\nwant %q", text, size, got, want)
			}
		}
		check(append([]byte("INFO done: "), compact.Bytes()...), 1+int(size))
		for _, indent := range []string{"", "  ", "\t"} {
			indented.Reset()
			_ = json.Indent(&indented, compact.Bytes(), "", indent)
			check(indented.Bytes(), longestLine)
		}
	})
}
