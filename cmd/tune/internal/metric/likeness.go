package metric

import (
	"encoding/binary"
	"math/bits"
)

// Most lines of a long output are like the one before. These functions find that out, a chunk of bytes at a time.
const (
	chunk    = 8
	eachByte = 0x0101010101010101 // times a byte, it is a chunk of those
	highBits = eachByte * 0x80
)

func chunkAt(text []byte, i int) uint64 { return binary.LittleEndian.Uint64(text[i:]) }

// nonDigits has the high bit set in each byte of a chunk that is no digit.
func nonDigits(c uint64) uint64 {
	c ^= eachByte * '0' // a digit is now its value
	return (c&^highBits + eachByte*(0x80-10) | c) & highBits
}

// sameLayout reports whether two lines are the same, but that one has other digits in the places of the other's.
func sameLayout(a, b []byte) bool {
	if len(a) != len(b) || len(a) < chunk {
		return false
	}
	for next := 0; next < len(a); next += chunk {
		i := min(next, len(a)-chunk)
		x, y := chunkAt(a, i), chunkAt(b, i)
		mustAgree := (nonDigits(x) | nonDigits(y)) / 0x80 * 0xff
		if (x^y)&mustAgree != 0 {
			return false
		}
	}
	return true
}

// hasNumberedWord reports whether a row has a word with a digit, such as BM_Sort/64.
func hasNumberedWord(text []byte) bool {
	for i, c := range text {
		if isDigit(c) && !isDigit(at(text, i-1)) && endsInWord(text[:i]) {
			return true
		}
	}
	return false
}

// sameWords reports whether two lines differ only in numbers and signs. It spares most lines the parsing of a label.
// In a row, the digits within a word count.
func sameWords(a, b []byte, isRow bool) bool {
	i, j := 0, 0
	for {
		same := commonPrefix(a[i:], b[j:])
		i, j = i+same, j+same
		if i == len(a) && j == len(b) {
			return true
		}
		for same > 0 && isInSymbol(a, i) { // go back to where the character starts
			i, j, same = i-1, j-1, same-1
		}
		if isRow && endsInWord(a[:i]) {
			return false
		}
		nextA, nextB := nextLetter(a, i), nextLetter(b, j)
		if at(a, nextA) != at(b, nextB) {
			return false
		}
		i, j = nextA, nextB
	}
}

// commonPrefix returns how many bytes two texts start alike with.
func commonPrefix(a, b []byte) int {
	length := min(len(a), len(b))
	i := 0
	for ; i+chunk <= length; i += chunk {
		if difference := chunkAt(a, i) ^ chunkAt(b, i); difference != 0 {
			return i + bits.TrailingZeros64(difference)/bitsInByte
		}
	}
	for i < length && a[i] == b[i] {
		i++
	}
	return i
}

func isInSymbol(text []byte, i int) bool {
	return at(text, i-1) == symbolLead || at(text, i-2) == symbolLead
}

// nextLetter returns the place of the first letter from i on, or the end.
func nextLetter(text []byte, i int) int {
	const letterBits = eachByte * 0xc0 // each letter has one of them, and no digit does
	for i+chunk <= len(text) && chunkAt(text, i)&letterBits == 0 {
		i += chunk
	}
	for i < len(text) {
		switch c := text[i]; {
		case c < 'A':
			i++
		case c == symbolLead:
			i += symbolLength
		case isLetter(c):
			return i
		default:
			i++
		}
	}
	return len(text)
}

// endsInWord reports whether a text ends in a word that may have digits, such as BM_Sort/6.
func endsInWord(text []byte) bool {
	const longestNumber = 64 // in a word, which bounds the work
	text = text[max(0, len(text)-longestNumber):]
	i := len(text) - 1
	for i >= 0 && '-' <= text[i] && text[i] <= '9' || at(text, i) == '_' {
		i--
	}
	return isLetter(at(text, i)) && !isInSymbol(text, i)
}

// followDigits reports whether two lines differ only in their runs of digits, and where a place of the first is in
// the second. The place must not be in such a run.
func followDigits(a, b []byte, place int) (moved int, alike bool) {
	if sameLayout(a, b) {
		return place, true
	}
	i, j := 0, 0
	for {
		if i <= place {
			moved = place - i + j
		}
		same := commonPrefix(a[i:], b[j:])
		i, j = i+same, j+same
		if i == len(a) && j == len(b) {
			return moved, true
		}
		nextA, nextB := skipDigits(a, i), skipDigits(b, j)
		areInRuns := isDigit(at(a, i-1)) || nextA > i && nextB > j
		if !areInRuns || nextA == i && nextB == j {
			return 0, false
		}
		i, j = nextA, nextB
	}
}
