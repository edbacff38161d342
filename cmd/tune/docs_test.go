//go:build unix

package main

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
)

const root = "../.."

var (
	fenced     = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	inlineCode = regexp.MustCompile("`[^`]*`")
	linkToFile = regexp.MustCompile(`\]\(([^):#]+)[#)]`)
	// givenValues finds the comment in which a configuration shows the values of its context parameters.
	givenValues = regexp.MustCompile(`# tune ask (.+)`)
)

// eachBlock visits the code blocks of each page, in order, with a project for the page.
func eachBlock(t *testing.T, visit func(p project, language, code string)) {
	t.Helper()
	pages, _ := filepath.Glob(root + "/docs/*.md")
	for _, page := range append(pages, root+"/README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			p := project{t, t.TempDir()}
			content, err := os.ReadFile(page)
			p.check(err)
			for _, m := range fenced.FindAllStringSubmatch(string(content), -1) {
				visit(p, m[1], m[2])
			}
			prose := inlineCode.ReplaceAllString(fenced.ReplaceAllString(string(content), ""), "")
			for _, m := range linkToFile.FindAllStringSubmatch(prose, -1) {
				_, err := os.Stat(filepath.Join(filepath.Dir(page), m[1]))
				p.check(err)
			}
		})
	}
}

func TestTheManualsConfigurationsAndCommandsWork(t *testing.T) {
	network := filepath.Join(t.TempDir(), "network")
	words, _ := filepath.Abs(root + "/examples/flags/words.c")
	project{T: t}.system("go", "build", "-o", network, root+"/examples/network")
	eachBlock(t, func(p project, language, code string) {
		_ = os.Symlink(network, filepath.Join(p.dir, "network"))
		_ = os.Symlink(words, filepath.Join(p.dir, "words.c"))
		switch language {
		case "yaml":
			p.write("config.yaml", code)
			args := []string{"ask", "--storage", filepath.Join(p.TempDir(), "check.db")}
			if m := givenValues.FindStringSubmatch(code); m != nil {
				args = append(args, strings.Fields(m[1])...)
			}
			p.tune(args...)
		case "csv":
			p.write("results.csv", code)
		case "console":
			for line := range strings.Lines(strings.ReplaceAll(code, "\\\n", "")) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					p.system("sh", "-ec", "cd \"$0\"; "+command, p.dir)
				}
			}
		}
	})
}

func TestTheManualsGoCodeRuns(t *testing.T) {
	program := `package main
import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/storage"
	"github.com/tune/tune/surrogate"
)
var ctx = context.Background()
func train(_ context.Context, lr float64, depth int, act string) (float64, error) {
	return lr + float64(depth+len(act)), nil
}
func main() {
`
	blocks := map[string][]string{} // by page
	eachBlock(t, func(p project, language, code string) {
		if language == "go" {
			blocks[p.Name()] = append(blocks[p.Name()], code)
		}
	})
	for _, page := range slices.Sorted(maps.Keys(blocks)) {
		// Each block lies within the last, so it may use that one's variables, or declare them anew.
		program += "{\n" + strings.Join(blocks[page], "{\n") + strings.Repeat("}\n", len(blocks[page]))
	}
	p := project{t, t.TempDir()}
	p.write("main.go", program+"}\n")
	p.system("go", "build", "-o", p.dir+"/manual", p.dir+"/main.go")
	output := p.system("sh", "-c", `cd "$0" && ./manual && tune best`, p.dir)
	if !strings.Contains(output, "\n<nil>\n") || !strings.Contains(output, "workers") {
		t.Error(output)
	}
}

func TestTheManualNamesEveryKeyAndCommand(t *testing.T) {
	p, manual := project{t, root}, ""
	for _, page := range []string{"configuration", "programs", "commands"} {
		manual += p.read("docs/" + page + ".md")
	}
	type schema struct {
		Properties           map[string]json.RawMessage
		AdditionalProperties json.RawMessage
	}
	var top, params, param schema
	p.check(json.Unmarshal([]byte(p.tune("schema")), &top))
	p.check(json.Unmarshal(top.Properties["parameters"], &params))
	p.check(json.Unmarshal(params.AdditionalProperties, &param))
	names := slices.Concat(slices.Collect(maps.Keys(top.Properties)), slices.Collect(maps.Keys(param.Properties)))
	for _, command := range new(app).root().Commands() {
		if !command.Hidden {
			names = append(names, "tune "+command.Name())
		}
	}
	for _, name := range names {
		if !strings.Contains(manual, "`"+name) {
			t.Errorf("it does not name %s", name)
		}
	}
}

func TestTheFirstRun(t *testing.T) {
	t.Setenv("TUNE_STORAGE", filepath.Join(t.TempDir(), "tune.db"))
	p := project{t, root}
	p.tune("run", "--trials=12")
	trials := p.trials()
	if !slices.ContainsFunc(trials, func(t bayesopt.Trial) bool {
		return t.State == bayesopt.Complete && t.Metrics["val_loss"] < trials[0].Metrics["val_loss"]/2
	}) {
		t.Errorf("no trial halves the loss of the defaults: %+v", trials)
	}
}

func TestThePicturesAreDrawn(t *testing.T) {
	p := project{t, t.TempDir()}
	for _, name := range []string{"sine", "classifier", "steps"} {
		p.system("go", "build", "-o", p.dir, root+"/examples/"+name)
		example := exec.CommandContext(t.Context(), filepath.Join(p.dir, name))
		example.Dir = p.dir
		p.check(example.Run())
		if !strings.HasPrefix(p.read(name+".png"), "\x89PNG") {
			t.Errorf("%s drew no picture", name)
		}
	}
}
