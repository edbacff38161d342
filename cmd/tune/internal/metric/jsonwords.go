package metric

import "slices"

// A jsonWord is a member of an open object that may tell whose number a hit is, as "split": "val" does.
type jsonWord struct {
	scope    int
	end      int  // in the text of all words, where it starts at the end of the one before
	isWanted bool // its line matches Spec.Line
}

// jsonWords are those of all the open objects, from the outermost on.
type jsonWords struct {
	list []jsonWord
	text []byte // each with a comma before it
}

// add passes over a value with digits, such as a time or an identifier, and over a long text.
func (w *jsonWords) add(value []byte, scope int, isWanted bool) {
	if len(w.list) < mostWords && len(value) <= longestHeading && isWords(value) {
		w.text = append(append(w.text, ", "...), value...)
		w.list = append(w.list, jsonWord{scope: scope, end: len(w.text), isWanted: isWanted})
	}
}

// areWanted reports whether Spec.Line has picked one of the open objects by a word.
func (w *jsonWords) areWanted() bool {
	return slices.ContainsFunc(w.list, func(word jsonWord) bool { return word.isWanted })
}

// drop removes the words from a scope inwards, and returns them. They stay valid until the next is added.
func (w *jsonWords) drop(scope int) []byte {
	n, end := len(w.list), 0
	for n > 0 && w.list[n-1].scope >= scope {
		n--
	}
	if n > 0 {
		end = w.list[n-1].end
	}
	dropped := w.text[end:]
	w.list = w.list[:n]
	w.text = w.text[:end]
	return dropped
}
