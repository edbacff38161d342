package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	// operators make a shell do more than run one program.
	operators = "|&;<>`"
	// escapedInQuotes are the characters that a backslash escapes between double quotes (POSIX, section 2.2.3).
	escapedInQuotes = "\"\\$`\n"

	shellHint = `no shell runs the command; for one, put all of it in quotes after bash -o pipefail -c, ` +
		`as in bash -o pipefail -c 'prog {x} | tail > out'`
)

// Split cuts a command into words as a shell would, and expands nothing.
func Split(command string) ([]string, error) {
	s := splitter{rest: []rune(command + "\n")} // the newline ends the last word, or a comment
	for len(s.rest) > 0 {
		if err := s.read(); err != nil {
			return nil, err
		}
	}
	if s.quote != 0 {
		return nil, fmt.Errorf("the quote %c is never closed", s.quote)
	}
	if s.inWord { // the newline was escaped
		return nil, errors.New("it ends with a backslash")
	}
	return s.words, nil
}

// A splitter reads a command from left to right.
type splitter struct {
	rest   []rune
	quote  rune // the one that is open, or 0
	inWord bool // a word has begun, though it may be empty so far
	word   []rune
	words  []string
}

func (s *splitter) next() rune {
	r := s.rest[0]
	s.rest = s.rest[1:]
	return r
}

// read takes one character, or an escape, or a comment.
func (s *splitter) read() error {
	r := s.next()
	switch {
	case r == s.quote:
		s.quote = 0
	case r == '\\' && s.canEscape(s.rest[0]):
		if escaped := s.next(); escaped != '\n' {
			s.add(escaped)
		}
	case s.quote != 0:
		s.add(r)
	case r == '"' || r == '\'':
		s.quote = r
		s.inWord = true
	case unicode.IsSpace(r):
		s.endWord()
		if r == '\n' && s.words != nil && startsCommand(s.rest) {
			const advice = "to go on in the same command, end the first with a backslash"
			return fmt.Errorf("it has a second line: %s; %s", advice, shellHint)
		}
	case r == '#' && !s.inWord:
		s.rest = s.rest[slices.Index(s.rest, '\n')+1:]
	case strings.ContainsRune(operators, r), r == '$' && s.rest[0] == '(':
		return fmt.Errorf("it has an unquoted %c, and %s", r, shellHint)
	default:
		s.add(r)
	}
	return nil
}

func (s *splitter) canEscape(r rune) bool {
	return s.quote == 0 || s.quote == '"' && strings.ContainsRune(escapedInQuotes, r)
}

func (s *splitter) add(r rune) {
	s.word = append(s.word, r)
	s.inWord = true
}

func (s *splitter) endWord() {
	if s.inWord {
		s.words = append(s.words, string(s.word))
	}
	s.word = s.word[:0]
	s.inWord = false
}

// startsCommand reports whether a further line looks like a command, and not like an option, a comment or a
// placeholder.
func startsCommand(line []rune) bool {
	first := slices.IndexFunc(line, func(r rune) bool { return !unicode.IsSpace(r) })
	return first >= 0 && !strings.ContainsRune("-#{", line[first])
}
