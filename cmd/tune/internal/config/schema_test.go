package config

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// validator returns a function that checks a file as an editor does.
func validator(t *testing.T) func(file string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	check(t, err)
	compiler := jsonschema.NewCompiler()
	check(t, compiler.AddResource("urn:tune", document))
	compiled, err := compiler.Compile("urn:tune")
	check(t, err)
	return func(file string) error {
		var value any
		check(t, yaml.Unmarshal([]byte(file), &value))
		return compiled.Validate(value)
	}
}

func TestTheSchemaAcceptsTheManual(t *testing.T) {
	validate, block := validator(t), regexp.MustCompile("(?ms)^```yaml\n(.*?)^```$")
	pages, _ := filepath.Glob("../../../../docs/*/*.md")
	files := []string{"", "# only a comment"}
	for _, path := range append(pages, "../../../../config.yaml", "../../../../cmd/tune/init.yaml") {
		content, err := os.ReadFile(path)
		check(t, err)
		if filepath.Ext(path) == ".yaml" {
			files = append(files, string(content))
		}
		for _, m := range block.FindAllStringSubmatch(string(content), -1) {
			files = append(files, m[1])
		}
	}
	for _, file := range files {
		if err := validate(file); err != nil {
			t.Errorf("%s\n%v", file, err)
		}
	}
}

func TestTheSchemaAcceptsWhateverIsRead(t *testing.T) {
	values := []string{
		"", "null", "~", "true", "False", "yes", "oFF", "'on'",
		"0", "3", "'3'", "010", "+3", "1_000", "'1_000'", "2.0", "1e2", "'1e2'", "0.5",
		"30s", "1d 2h", "word", "EI", "Matern32", "BEST", "Bool",
		"{x}", "{}", "[]", "[prog, {x}]", "[1, true, null]",
		"[a <= 1]", "[x]", "{grace: '5'}", "{ucb: 1_0}", "{A: {x}}", "{A: null, B: 1}", "{loss: }",
	}
	places := []string{
		"parameters: {x: {type: VALUE}}", "parameters: {x: {type: choice, values: VALUE}}",
		"parameters: {x: {type: choice, values: [a, b], ordered: VALUE}}",
		"parameters: {x: {type: choice, values: [VALUE], default: VALUE}}",
		"parameters: {x: {type: float, min: VALUE, max: 1e4}}",
	}
	for _, name := range names(paramKeys)[1:] {
		places = append(places, "parameters: {x: {type: bool, "+name+": VALUE}}")
	}
	for _, name := range names(metricKeys) {
		places = append(places, "parameters: {x: {type: bool}}\nmetrics: {loss: {"+name+": VALUE}}")
	}
	for _, name := range names(keys) {
		places = append(places, "parameters: {x: {type: bool}}\n"+name+": VALUE")
	}
	validate, read := validator(t), 0
	for _, place := range places {
		for _, value := range values {
			file := strings.ReplaceAll(place, "VALUE", value)
			if !strings.Contains(file, "minimize") {
				file += "\nminimize: loss"
			}
			if _, err := loaded(t, file); err != nil {
				continue
			}
			read++
			if err := validate(file); err != nil {
				t.Errorf("%s\n%v", file, err)
			}
		}
	}
	if read < 10*len(values) {
		t.Errorf("only %d files were read", read)
	}
}

func TestTheSchemaStillFindsSlips(t *testing.T) {
	validate := validator(t)
	for _, file := range []string{
		"trails: 5", "trials: many", "trials: 0", "trials: 2.5",
		"noisy: maybe", "kernel: rbf2", "timeout: 30", "seed: -1",
		"command: [prog, {a: b}]", "command: [[prog]]", "env: [A]",
		"parameters: {x: {type: real}}", "parameters: {x: {min: low}}",
	} {
		if validate(file) == nil {
			t.Errorf("it accepts %s", file)
		}
	}
}
