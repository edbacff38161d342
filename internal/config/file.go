package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

const largestFile = 4 << 20

var yamlLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func readFile(path string) ([]entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, &Error{Err: err}
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, largestFile+1))
	if err == nil && len(content) > largestFile {
		err = fmt.Errorf("it is over the limit of %d MB", largestFile>>20)
	}
	if err != nil {
		return nil, &Error{Place: path, Err: err}
	}
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, syntaxError(path, err)
		}
		if root := document.Content[0]; root.Tag != "!!null" {
			documents = append(documents, root)
		}
	}
	switch len(documents) {
	case 0:
		return nil, nil
	case 1:
		return field{documents[0], path, "", documents[0].Line}.entries(names(keys))
	default:
		return nil, field{source: path, line: documents[1].Line}.errorf("a second document starts here: remove the --- before it")
	}
}

func syntaxError(path string, err error) error {
	m := yamlLine.FindStringSubmatch(err.Error())
	if m == nil {
		return &Error{Place: path, Err: err}
	}
	cause := strings.TrimPrefix(err.Error(), m[0])
	switch {
	case strings.Contains(cause, "UTF-8") || strings.Contains(cause, "control characters"):
		return &Error{Place: path, Err: fmt.Errorf("%s: save the file as UTF-8", cause)}
	case strings.Contains(cause, "cannot start any token") || strings.Contains(cause, "tab"):
		cause += ": indent with spaces and not tabs, and quote text that starts with @, % or `"
	case strings.Contains(cause, "did not find expected") || strings.Contains(cause, "not allowed"):
		cause += ` (here or just below): check the indentation and brackets, and quote text that holds braces or ": ", as in "--lr={lr}"`
	}
	return &Error{Place: path + ":" + cmp.Or(m[1], "1"), Err: errors.New(cause)}
}
