package metric

import (
	"bytes"
	"regexp"
	"slices"
)

const (
	// mostNames is as many as a message can list.
	mostNames = 30
	// mostTries bounds the work on an output that is all words.
	mostTries = 5000
	// linesOfTable is how many lines are read to try a name: a header, a rule, and rows that may have empty cells.
	linesOfTable = 6
)

// Names lists what could be read as a metric in some plain output, in order and each once.
func Names(output []byte) []string {
	var names []string
	tries := 0
	lines := slices.Collect(bytes.Lines(output))
	for i, text := range lines {
		nearby := bytes.Join(lines[i:min(i+linesOfTable, len(lines))], nil)
		for _, part := range namedParts(bytes.TrimRight(text, "\r\n")) {
			for _, name := range part {
				if slices.Contains(names, name) {
					break
				}
				tries++
				if tries > mostTries || len(names) == mostNames {
					return names
				}
				if isRead(name, nearby) {
					names = append(names, name)
					break
				}
			}
		}
	}
	return names
}

const wordPattern = `\pL[\pL\pN_./@'-]*[\pL\pN]|\pL|^ *\d[\d.]*(?:%|th)`

var (
	anyWord = regexp.MustCompile(wordPattern)
	// phrase matches words with single spaces between them, and a parenthesis after them, as in "lat (ms,95%)".
	phrase = regexp.MustCompile(`(?:` + wordPattern + `)(?: (?:` + wordPattern + `))*(?: ?[(\[][^()\[\]]{1,20}[)\]])?`)
)

// mostWordsOfName tells a name from a sentence.
const mostWordsOfName = 4

// namedParts lists the names to try in a line. Of each part, only the first that can be read is wanted.
func namedParts(text []byte) [][]string {
	var parts [][]string
	for _, place := range phrase.FindAllIndex(text, -1) {
		start, end := place[0], place[1]
		if isDigit(at(text, start-1)) { // a unit
			continue
		}
		start = skipSpaces(text, start)
		words := anyWord.FindAllString(string(text[start:end]), -1)
		last := len(words) - 1
		followsNumber := isDigit(at(text, start-2)) && at(text, start-1) == ' '
		if last >= mostWordsOfName || followsNumber && terms[words[0]].factor > 0 {
			parts = append(parts, words[last:])
		} else {
			parts = append(parts, []string{string(text[start:end]), words[last]})
		}
		for i := range last {
			parts = append(parts, words[i:i+1])
		}
	}
	return parts
}

// isRead reports whether any format finds a number for a name.
func isRead(name string, text []byte) bool {
	r, _ := NewReader([]Spec{{Name: name}}, Hooks{}) // only a regex can fail it
	r.streams[stdout].bare = nil
	_, _ = r.streams[stdout].Write(text)
	r.streams[stdout].close()
	return r.trackers[0].cursors[stdout].finite > 0
}
