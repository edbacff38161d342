package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseYAML lists the top keys of the one document that is not empty.
func parseYAML(source string, content []byte) ([]entry, error) {
	var roots []field
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, syntaxError(source, content, err)
		}
		node := document.Content[0]
		if root := (field{node: node, source: source, line: node.Line}); !root.isNull() {
			roots = append(roots, root)
		}
	}
	switch len(roots) {
	case 0:
		return nil, nil
	case 1:
		return roots[0].entries(names(keys))
	default:
		return nil, roots[1].errorf("a second document starts here: remove the --- before it")
	}
}

// yamlPrefix starts the library's messages, which leave out the line if it is the first.
var yamlPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// syntaxError gives an error of the YAML library's our form, and a remedy for the common ones.
func syntaxError(source string, content []byte, err error) error {
	match := yamlPrefix.FindStringSubmatch(err.Error())
	if match == nil {
		return &Error{Place: source, Err: err}
	}
	cause := strings.TrimPrefix(err.Error(), match[0])
	line := cmp.Or(match[1], "1")
	mentions := func(words string) bool { return strings.Contains(cause, words) }

	switch {
	case mentions("UTF-8"), mentions("control characters"):
		return &Error{Place: source, Err: fmt.Errorf("%s: save the file as UTF-8", cause)}
	case mentions("cannot start any token"), mentions("tab"):
		cause += ": indent with spaces and not tabs, and quote text that starts with @, % or `"
	case mentions("did not find expected"), mentions("not allowed"):
		cause += ` (here or just below): check the indentation and brackets, ` +
			`and quote text that holds braces or ": ", as in "--lr={lr}"`
	}
	return &Error{Place: source + ":" + line, Err: errors.New(cause + noBreakSpaceNote(content))}
}

// noBreakSpaceNote points to a character that comes with text from a web page, and that editors show as a space.
func noBreakSpaceNote(content []byte) string {
	before, _, found := bytes.Cut(content, []byte("\u00a0"))
	if !found {
		return ""
	}
	line := 1 + bytes.Count(before, []byte("\n"))
	return fmt.Sprintf("; line %d has a no-break space, which YAML does not take for a space", line)
}
