package metric

import "bytes"

// A scanner's tokens are its keys, strings and bare values. Each may be cut by the end of a piece.

func (s *jsonScanner) startKey(piece []byte, i int) int {
	if isQuote(piece[i]) {
		s.state = inKey
		s.quote = piece[i]
		return s.readString(piece, i+1)
	}
	end := skipDigits(piece, i)
	if s.firstQuote == '\'' && end > i { // Python's keys may be whole numbers
		s.setKey(prefix(piece[i:end], longestToken))
		return end
	}
	s.abandon(false)
	return i
}

func (s *jsonScanner) startValue(piece []byte, i int) int {
	if frame := s.innermost(); frame.isArray {
		frame.count++
	} else if s.firstQuote == 0 {
		s.firstQuote = s.quote // a key and its colon are what sets a document apart from text
	}
	switch c := piece[i]; {
	case isOpener(c):
		s.enter(c)
		return i + 1
	case isQuote(c):
		s.state = inString
		s.tokenStart = s.column + i + 1
		s.quote = c
		return s.readString(piece, i+1)
	case c == ',' || isCloser(c):
		s.abandon(false)
		return i
	}
	s.state = inBare
	s.tokenStart = s.column + i
	s.quote = 0
	s.nesting = 0
	return s.readBare(piece, i)
}

func (s *jsonScanner) readString(piece []byte, start int) int {
	i := start
	if s.escaped {
		i++
	}
	quote := s.quote
	for i < len(piece) && piece[i] != quote {
		if piece[i] == '\\' {
			i++
		}
		i++
	}
	s.escaped = i > len(piece)
	switch {
	case i >= len(piece):
		s.keep(piece[start:])
		return len(piece)
	case s.state == inKey:
		s.setKey(s.wholeToken(piece[start:i]))
	default:
		s.state = wantComma
		s.visitor.scalar(s, s.wholeToken(piece[start:i]))
	}
	return i + 1
}

// bareMarks holds the bytes that may end a bare value, or put off its end.
var bareMarks = [256]bool{
	',': true, '"': true, '\'': true,
	'(': true, ')': true, '[': true, ']': true, '{': true, '}': true,
}

func (s *jsonScanner) readBare(piece []byte, start int) int {
	for i := start; i < len(piece); i++ {
		c := piece[i]
		switch {
		case !bareMarks[c]:
		case s.nesting == 0 && (c == ',' || isCloser(c)):
			s.endBare(piece[start:i])
			return i
		case s.quote != 0:
			if c == s.quote {
				s.quote = 0
			}
		case s.nesting == 0 && (c != '(' || s.firstQuote == 0):
			s.abandon(false)
			return i
		case isQuote(c):
			s.quote = c
		case c == '(' || isOpener(c):
			s.nesting++
		case c != ',':
			s.nesting--
		}
	}
	s.keep(piece[start:])
	return len(piece)
}

func (s *jsonScanner) endBare(last []byte) {
	text := s.wholeToken(last)
	for c := at(text, len(text)-1); c == ' ' || c == '\t'; c = at(text, len(text)-1) {
		text = text[:len(text)-1]
	}
	if s.firstQuote == 0 && !isJSONLiteral(text) { // as in [train] or [3/10]
		s.abandon(false)
		return
	}
	s.state = wantComma
	s.visitor.scalar(s, text)
}

func isJSONLiteral(text []byte) bool {
	if bytes.Equal(text, []byte("true")) || bytes.Equal(text, []byte("false")) {
		return true
	}
	_, n, err := readNumber(text)
	return err == nil && n == len(text)
}

// placeOf returns the columns of the value that a visitor is being told.
func (s *jsonScanner) placeOf(text []byte) span {
	return span{start: s.tokenStart, end: s.tokenStart + len(text)}
}

// keep holds the start of a token, and one byte too many of one that is too long.
func (s *jsonScanner) keep(part []byte) {
	s.token = append(s.token, prefix(part, longestToken+1-len(s.token))...)
}

// wholeToken returns the token that ends with the given part. It is good until the next one starts.
func (s *jsonScanner) wholeToken(last []byte) []byte {
	if len(s.token) == 0 {
		return prefix(last, longestToken+1)
	}
	s.keep(last)
	token := s.token
	s.token = s.token[:0]
	return token
}
