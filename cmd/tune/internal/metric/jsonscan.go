package metric

import (
	"bytes"
	"encoding/json"
	"strconv"
)

const (
	// deepestJSON is how many containers may be open. A deeper document counts as broken.
	deepestJSON = 256
	// longestToken is how much is kept of a key or a value. A longer value is no number.
	longestToken = 1024
)

// A jsonVisitor is told what a scanner finds. It may look at the scanner, but must not keep its bytes.
type jsonVisitor interface {
	// scalar is a string without its quotes, or a bare value. The scanner's frames are its path.
	scalar(s *jsonScanner, text []byte)
	// leave comes before the innermost frame is closed.
	leave(s *jsonScanner)
	end(s *jsonScanner, how jsonEnding)
	// debris is text that is left of a broken document.
	debris(text []byte)
}

type jsonEnding int

const (
	jsonComplete jsonEnding = iota
	jsonMistaken            // it only looked like the start of a document, and is text
	jsonBroken              // it was cut off, or other output got into it
)

// A jsonState tells what a scanner expects next.
type jsonState uint8

const (
	wantDocument jsonState = iota
	wantKey                // or the end of an object
	wantColon
	wantValue // or the end of an array
	wantComma // or the end of a container
	inKey
	inString
	inBare
	inMistake // the rest of the line is text
	inDebris  // the rest of the line is of a broken document
)

// A jsonFrame is an open container, at one of its members.
type jsonFrame struct {
	isArray  bool
	count    int // of the members so far, this one included
	keyStart int // in the scanner's keys, where it ends at the next frame's
}

// A jsonScanner finds the documents in an output, in bounded memory. One may start anywhere in a line.
//
// It also reads what Python prints for a dict: strings may have single quotes, and a value in an object may be any
// text with balanced brackets, such as NaN, True or tensor(0.5, device='cuda:0').
type jsonScanner struct {
	visitor jsonVisitor
	state   jsonState
	frames  []jsonFrame
	keys    []byte

	token      []byte // the start of one that the last piece cut
	tokenStart int    // the column of the last value
	quote      byte   // that ends the string, also within a bare value
	escaped    bool   // the last piece ended in a backslash
	nesting    int    // of the brackets within a bare value

	firstQuote  byte // of the document's first key, or 0 if it has had none
	multiline   bool // the document started in an earlier line
	firstIndent int  // of its first line
	hasPrefix   bool // in its first line
	isIndented  bool // one of its further lines was
	afterBreak  bool // what follows may be the rest of a broken document

	column     int // of the next piece in its line
	indent     int // of the line, or -1 while it is blank
	start, pos int // the columns where the document starts in this line, and up to which it is known to reach
}

func newJSONScanner(visitor jsonVisitor) *jsonScanner {
	return &jsonScanner{visitor: visitor, indent: -1}
}

// isIdle reports whether lines without an opening bracket are of no concern.
func (s *jsonScanner) isIdle() bool { return len(s.frames) == 0 && !s.afterBreak && s.column == 0 }

// isInDocument reports whether a document is open that is more than a bracket or a list in some text.
func (s *jsonScanner) isInDocument() bool { return len(s.frames) > 0 && s.firstQuote != 0 }

// feed reads the next piece of a line, without the line break.
func (s *jsonScanner) feed(piece []byte) {
	i := 0
	if s.indent < 0 {
		i = s.startLine(piece)
	}
	s.pos = s.column + len(piece)
	for i < len(piece) {
		switch s.state {
		case wantDocument:
			i = s.findDocument(piece, i)
		case inKey, inString:
			i = s.readString(piece, i)
		case inBare:
			i = s.readBare(piece, i)
		case inMistake:
			i = len(piece)
		case inDebris:
			s.visitor.debris(piece[i:])
			i = len(piece)
		default:
			i = s.readMarks(piece, i)
		}
	}
	s.column += len(piece)
}

// startLine passes over the indentation, and decides whether the line goes on with what came before.
func (s *jsonScanner) startLine(piece []byte) int {
	i := skipSpaces(piece, 0)
	if i == len(piece) {
		return i
	}
	s.indent = s.column + i
	if len(s.frames) > 0 && !s.mayGoOn(piece[i:]) {
		s.abandon(true)
		s.state = wantDocument
	}
	s.isIndented = s.isIndented || s.indent > 0
	if len(s.frames) == 0 && s.afterBreak && s.isDebris(piece[i:]) {
		s.state = inDebris
	}
	return i
}

// mayGoOn reports whether a line, less its indentation, can be the open document's next.
func (s *jsonScanner) mayGoOn(line []byte) bool {
	c := line[0]
	switch {
	case s.state == wantKey:
		return isQuote(c) || c == '}' || isDigit(c) && s.firstQuote == '\''
	case s.state == wantColon:
		return c == ':'
	case s.state == wantComma:
		return c == ',' || isCloser(c)
	case isLetter(c):
		return s.innermost().isArray && isJSONLiteral(bytes.TrimRight(line, ",]} \t"))
	case s.indent > 0:
		return true
	}
	// A line at the margin is rather something new than the value that a cut-off document lacks.
	isWholeObject := c == '{' && line[len(line)-1] == '}'
	endsText := s.firstQuote == 0 && s.hasPrefix // as the bracket of "progress ["
	isNew := s.isIndented && !isCloser(c) || isWholeObject && endsText
	return s.innermost().isArray && !isNew
}

// isDebris reports whether a line after a break is from within a document.
func (s *jsonScanner) isDebris(line []byte) bool {
	if s.indent > 0 && isOpener(line[0]) {
		return true
	}
	head := line[:nextOpener(line, 0)]
	return bytes.Contains(head, []byte(`":`)) || bytes.Contains(head, []byte(`" :`))
}

func (s *jsonScanner) endLine() {
	s.pos = s.column
	switch s.state {
	case inBare:
		if s.nesting > 0 || s.quote != 0 {
			s.abandon(true)
		} else {
			s.endBare(nil)
		}
	case inKey, inString:
		s.abandon(true)
	}
	if len(s.frames) == 0 {
		s.state = wantDocument
	}
	s.multiline = len(s.frames) > 0
	s.column = 0
	s.start = 0
	s.pos = 0
	s.indent = -1
}

// close ends the output, after its last line.
func (s *jsonScanner) close() {
	if len(s.frames) > 0 {
		s.abandon(true)
	}
}

func (s *jsonScanner) findDocument(piece []byte, i int) int {
	i = nextOpener(piece, i)
	if i == len(piece) {
		return i
	}
	s.start, s.pos = s.column+i, s.column+len(piece)
	s.firstQuote = 0
	s.multiline = false
	s.firstIndent = s.indent
	s.hasPrefix = s.start > s.indent
	s.isIndented = false
	s.enter(piece[i])
	return i + 1
}

// readMarks reads on until a token is cut off, or the document or the piece ends.
func (s *jsonScanner) readMarks(piece []byte, i int) int {
	for i < len(piece) && wantKey <= s.state && s.state <= wantComma {
		c := piece[i]
		switch {
		case c == ' ' || c == '\t':
			i++
		case s.state == wantColon && c == ':':
			s.state = wantValue
			i++
		case s.state == wantComma && c == ',':
			s.expectMember()
			i++
		case isCloser(c) && s.afterBreak && len(s.frames) == 1 && s.wasMember(at(piece, i+1)):
			s.abandon(true)
		case isCloser(c) && s.mayClose(c):
			i++
			s.leave(s.column + i)
		case s.state == wantKey:
			i = s.startKey(piece, i)
		case s.state == wantValue:
			i = s.startValue(piece, i)
		default:
			s.abandon(false)
		}
	}
	return i
}

// wasMember reports whether what is about to close was no document, but a member of the broken one before it.
func (s *jsonScanner) wasMember(next byte) bool {
	return next == ',' || isCloser(next) || s.multiline && s.indent > s.firstIndent
}

// mayClose allows a comma before the bracket, as programs that print JSON by hand often leave one.
func (s *jsonScanner) mayClose(bracket byte) bool {
	if s.innermost().isArray {
		return bracket == ']'
	}
	return bracket == '}' && (s.state == wantKey || s.state == wantComma)
}

func (s *jsonScanner) innermost() *jsonFrame { return &s.frames[len(s.frames)-1] }

func (s *jsonScanner) enter(bracket byte) {
	if len(s.frames) == deepestJSON {
		s.abandon(true)
		return
	}
	s.frames = append(s.frames, jsonFrame{isArray: bracket == '[', keyStart: len(s.keys)})
	s.expectMember()
}

func (s *jsonScanner) expectMember() {
	s.state = wantKey
	if s.innermost().isArray {
		s.state = wantValue
	}
}

// leave closes a container that ends at a column.
func (s *jsonScanner) leave(end int) {
	s.visitor.leave(s)
	s.keys = s.keys[:s.innermost().keyStart]
	s.frames = s.frames[:len(s.frames)-1]
	s.state = wantComma
	if len(s.frames) == 0 {
		s.state = wantDocument
		s.pos = end
		s.afterBreak = s.afterBreak && s.firstQuote == 0
		s.visitor.end(s, jsonComplete)
	}
}

// abandon gives up the open document, either where it is cut off or at a byte that does not fit.
func (s *jsonScanner) abandon(isCut bool) {
	how := jsonMistaken
	switch {
	case s.firstQuote == 0:
		s.state = wantDocument
	case !s.multiline && (!isCut || s.firstQuote == '\''):
		s.state = inMistake
		s.afterBreak = s.afterBreak || s.firstQuote == '"'
	case s.firstQuote == '\'': // Python prints much that is no JSON, such as an array over several lines
		s.state = inMistake
		s.pos = 0
		how = jsonComplete
	default:
		s.state = inDebris
		s.afterBreak = true
		how = jsonBroken
	}
	s.frames = s.frames[:0]
	s.keys = s.keys[:0]
	s.token = s.token[:0]
	s.escaped = false
	s.visitor.end(s, how)
}

// key is that of the member where a frame is. It is empty in an array.
func (s *jsonScanner) key(depth int) []byte {
	end := len(s.keys)
	if depth+1 < len(s.frames) {
		end = s.frames[depth+1].keyStart
	}
	return s.keys[s.frames[depth].keyStart:end]
}

// appendPath appends the keys and indices of the frames from one depth up to another, with dots between them.
func (s *jsonScanner) appendPath(path []byte, from, to int) []byte {
	for depth := from; depth < to; depth++ {
		if depth > from {
			path = append(path, '.')
		}
		if frame := &s.frames[depth]; frame.isArray {
			path = strconv.AppendInt(path, int64(frame.count-1), 10)
		} else {
			path = append(path, s.key(depth)...)
		}
	}
	return path
}

func (s *jsonScanner) setKey(key []byte) {
	if bytes.IndexByte(key, '\\') >= 0 {
		key = unescapeJSON(key)
	}
	frame := s.innermost()
	frame.count++
	s.keys = append(s.keys[:frame.keyStart], key...)
	s.state = wantColon
}

// unescapeJSON leaves a text as it is if its escapes are not JSON's.
func unescapeJSON(text []byte) []byte {
	var plain string
	if json.Unmarshal([]byte(`"`+string(text)+`"`), &plain) != nil {
		return text
	}
	return []byte(plain)
}

func isOpener(c byte) bool { return c == '{' || c == '[' }

func isCloser(c byte) bool { return c == '}' || c == ']' }

// nextOpener returns the text's length if there is none.
func nextOpener(text []byte, i int) int {
	const windowSize = 256 // bounds the search for one kind of bracket, which may be far behind the other
	for ; i < len(text); i += windowSize {
		window := prefix(text[i:], windowSize)
		brace := bytes.IndexByte(window, '{')
		if brace >= 0 {
			window = window[:brace]
		}
		if bracket := bytes.IndexByte(window, '['); bracket >= 0 {
			return i + bracket
		}
		if brace >= 0 {
			return i + brace
		}
	}
	return len(text)
}
