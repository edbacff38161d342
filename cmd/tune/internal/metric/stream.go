package metric

import "bytes"

const (
	// A line longer than this is read in pieces that overlap.
	longestLine = 1 << 16
	// overlap is how far a match may reach past its start.
	overlap = 1 << 12
	// lookBehind is how far a match looks back from its start.
	lookBehind = 8
)

// A stream reads one output, in bounded memory.
type stream struct {
	cursors   []*cursor
	bare      *sample      // nil if no metric takes lines that are just a number
	documents *jsonScanner // of that metric

	outline  outline
	line     line   // the one being read
	buffer   []byte // the unfinished line
	plain    int    // so much of the buffer has no escape codes
	searched int    // so much of it was read, as part of a long line

	isAfterReturn bool // a carriage return has ended the last line, which was not empty
}

func (s *stream) Write(p []byte) (int, error) {
	s.buffer = append(s.buffer, p...)
	kept, unfinished := stripEscapes(s.buffer[s.plain:])
	plain := s.plain + len(kept)
	s.buffer = append(s.buffer[:plain], unfinished...)

	done := 0
	if i := lastBreak(kept); i >= 0 {
		done = s.plain + i + 1
		s.readLines(s.buffer[:done])
	}
	if plain-done > longestLine {
		done += s.readPiece(s.buffer[done:plain])
	}
	left := copy(s.buffer, s.buffer[done:])
	s.buffer = s.buffer[:left]
	s.plain = plain - done
	return len(p), nil
}

// close ends the last line, and drops an unfinished escape code.
func (s *stream) close() {
	s.buffer = s.buffer[:s.plain]
	_, _ = s.Write([]byte{'\n'})
	for _, c := range s.cursors {
		c.flush()
		if c.json != nil {
			c.json.close()
		}
	}
}

// readPiece reads the start of a long line, and returns how much of it is no longer needed.
func (s *stream) readPiece(text []byte) int {
	end := len(text) - overlap
	s.setLine(text, end)
	for _, c := range s.cursors {
		c.read(&s.line)
	}
	s.searched = lookBehind
	return end - lookBehind
}

// setLine takes text[:end] for the next line or piece, of which a part may have been searched already.
func (s *stream) setLine(text []byte, end int) {
	l := &s.line
	if s.searched == 0 {
		if indent := skipSpaces(text, 0); indent < len(text) {
			l.number++
			l.headings = s.outline.read(text, indent)
		}
	}
	l.text = text
	l.from = s.searched
	l.to = end
	l.isPiece = s.searched > 0 || end < len(text)
}

// readLines reads text that ends with a line break.
func (s *stream) readLines(text []byte) {
	newline, carriageReturn := -1, -1 // the next of each
	for start := 0; start < len(text); {
		if newline < start {
			newline = indexFrom(text, start, '\n')
		}
		if carriageReturn < start {
			carriageReturn = indexFrom(text, start, '\r')
		}
		end := min(newline, carriageReturn)
		if isBlankLine := newline == start && !s.isAfterReturn && s.searched == 0; isBlankLine {
			s.outline.readBlank()
		}
		s.isAfterReturn = end != newline && end > start
		s.setLine(text[start:end], end-start)
		for _, c := range s.cursors {
			if end > start {
				c.read(&s.line)
			}
			c.endLine(&s.line, end == newline)
		}
		if s.bare != nil {
			s.readBareNumber()
		}
		start = end + 1
		s.searched = 0
	}
}

func lastBreak(text []byte) int {
	for i := len(text) - 1; i >= 0; i-- {
		if text[i] == '\n' || text[i] == '\r' {
			return i
		}
	}
	return -1
}

// indexFrom returns the place of the first c from a start on, or the text's end.
func indexFrom(text []byte, start int, c byte) int {
	if offset := bytes.IndexByte(text[start:], c); offset >= 0 {
		return start + offset
	}
	return len(text)
}
