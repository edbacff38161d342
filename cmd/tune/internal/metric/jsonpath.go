package metric

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A jsonPath is keys and indices with dots between them. A key may hold dots itself, so a path is never split:
// the document's own keys are laid against it.
type jsonPath struct {
	text string

	// For the message if it leads to no number: the furthest that it got, and the members there.
	reached int
	members []string
	more    bool
}

// A pin is a negative index. Whether it is the member's is known only when the array ends.
type pin struct {
	depth  int
	length int // that the array must have
}

const (
	// furthestFromEnd bounds a negative index, and with it the members that are held until their array ends.
	furthestFromEnd = 1000
	// mostMembers is as many as a message can list.
	mostMembers = 40
)

// follow lays the scanner's place against the path. It returns how many frames agree, and what is left of the path.
func (p *jsonPath) follow(s *jsonScanner, pins []pin) (depth int, rest string, _ []pin) {
	rest = p.text
	for ; depth < len(s.frames) && rest != ""; depth++ {
		frame := &s.frames[depth]
		if !frame.isArray {
			key := s.key(depth)
			if len(key) > len(rest) || rest[:len(key)] != string(key) || len(key) < len(rest) && rest[len(key)] != '.' {
				break
			}
			rest = rest[min(len(key)+1, len(rest)):]
			continue
		}
		first, after, _ := strings.Cut(rest, ".")
		index, ok := parseIndex(first)
		if !ok || index >= 0 && index != frame.count-1 {
			break
		}
		if index < 0 {
			pins = append(pins, pin{depth: depth, length: frame.count - 1 - index})
		}
		rest = after
	}
	return depth, rest, pins
}

func parseIndex(text string) (index int, ok bool) {
	digits := strings.TrimPrefix(text, "-")
	if digits == "" || !isDigit(digits[0]) { // this spares a key the allocation of an error
		return 0, false
	}
	index, err := strconv.Atoi(text)
	return index, err == nil && index >= -furthestFromEnd
}

// noteMiss remembers the member at which the scanner's place leaves the path, if no other got further.
func (p *jsonPath) noteMiss(s *jsonScanner, depth int, rest string) {
	reached := len(p.text) - len(rest)
	if reached < p.reached {
		return
	}
	if reached > p.reached {
		*p = jsonPath{text: p.text, reached: reached}
	}
	if depth == len(s.frames) || p.more {
		return
	}
	var buffer [64]byte // holds the usual ones without an allocation
	member := s.appendPath(buffer[:0], depth, depth+1)
	if slices.ContainsFunc(p.members, func(known string) bool { return known == string(member) }) {
		return
	}
	p.more = len(p.members) == mostMembers
	if !p.more {
		p.members = append(p.members, string(member))
	}
}

func (p *jsonPath) sawNothing() bool { return len(p.members) == 0 && p.reached == 0 }

// whatIsThere tells where the path went astray.
func (p *jsonPath) whatIsThere() string {
	place := strings.TrimSuffix(p.text[:p.reached], ".")
	members := strings.Join(p.members, ", ")
	if p.more {
		members += ", ..."
	}
	switch {
	case p.sawNothing():
		return "there is no JSON document"
	case len(p.members) == 0 && p.reached == len(p.text):
		return "there is no number at " + place
	case len(p.members) == 0:
		return place + " has no members"
	case p.reached == 0:
		return "the JSON has " + members
	}
	return fmt.Sprintf("%s has %s", place, members)
}

// asSetting writes a path as the key of the configuration, quoted where YAML would read it otherwise.
func asSetting(path []byte) string {
	isPlain := isLetter(at(path, 0)) && !bytes.ContainsFunc(path, func(r rune) bool {
		return r <= ' ' || strings.ContainsRune(`:#,[]{}"'`, r)
	})
	if isPlain {
		return "json: " + string(path)
	}
	return "json: " + strconv.Quote(string(path))
}
