package metric

import (
	"encoding/binary"
	"math/bits"
)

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

// commonPrefix returns how many bytes two texts start alike with. It compares eight at a time.
func commonPrefix(a, b []byte) int {
	const word = 8
	length := min(len(a), len(b))
	i := 0
	for ; i+word <= length; i += word {
		if difference := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); difference != 0 {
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
	i := len(text) - 1
	for i >= 0 && '-' <= text[i] && text[i] <= '9' || at(text, i) == '_' {
		i--
	}
	return isLetter(at(text, i)) && !isInSymbol(text, i)
}
