//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv"
	"github.com/tune/tune/internal/testenv/slow"
)

const root = "../.."

var (
	fenced     = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")
	inlineCode = regexp.MustCompile("`[^`]*`")
	localLink  = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.+)$`)
	// notInAnchor matches what GitHub leaves out of a heading's anchor.
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
	// givenValues finds the comment in which a configuration shows the values of its context parameters.
	givenValues = regexp.MustCompile(`# tune ask (.+)`)
)

// A manualPage is the path of a Markdown file, from the top of the checkout.
type manualPage string

// A codeBlock is an example. The word after its language, if there is one, names the file to save it in.
type codeBlock struct{ language, file, code string }

func manualPages(t *testing.T) []manualPage {
	t.Helper()
	pages := []manualPage{"README.md", "CHANGELOG.md"}
	project{T: t}.check(fs.WalkDir(os.DirFS(root), "docs", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, manualPage(path))
		}
		return err
	}))
	return pages
}

func (page manualPage) text(t *testing.T) string {
	t.Helper()
	return project{t, root}.read(string(page))
}

func (page manualPage) blocks(t *testing.T) (blocks []codeBlock) {
	t.Helper()
	for _, m := range fenced.FindAllStringSubmatch(page.text(t), -1) {
		blocks = append(blocks, codeBlock{language: m[1], file: m[2], code: m[3]})
	}
	return blocks
}

func (page manualPage) anchors(t *testing.T) (anchors []string) {
	t.Helper()
	for _, m := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(page.text(t), ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return anchors
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t)
	linked := map[manualPage]bool{}
	for _, page := range pages {
		prose := inlineCode.ReplaceAllString(fenced.ReplaceAllString(page.text(t), ""), "")
		for _, m := range localLink.FindAllStringSubmatch(prose, -1) {
			path, anchor, _ := strings.Cut(m[1], "#")
			target := page
			if path != "" {
				target = manualPage(filepath.Join(filepath.Dir(string(page)), path))
				linked[target] = true
			}
			if _, err := os.Stat(filepath.Join(root, string(target))); err != nil {
				t.Errorf("%s links to %s: %v", page, m[1], err)
			} else if anchor != "" && !slices.Contains(target.anchors(t), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, m[1])
			}
		}
	}
	for _, page := range pages {
		if !linked[page] {
			t.Errorf("no page links to %s", page)
		}
	}
}

// A reader follows a page of the manual in a folder of their own.
type reader struct {
	project
	user *syscall.Credential // nil for the user who runs the test
}

func (r reader) follow(block codeBlock) {
	r.Helper()
	usualFile := map[string]string{"yaml": "config.yaml", "csv": "results.csv"}
	if file := cmp.Or(block.file, usualFile[block.language]); file != "" {
		r.write(file, block.code)
		r.check(os.Chmod(filepath.Join(r.dir, file), 0o644))
	}
	switch {
	case block.language == "yaml":
		args := []string{"ask", "--storage", filepath.Join(r.TempDir(), "check.db")}
		if m := givenValues.FindStringSubmatch(block.code); m != nil {
			args = append(args, strings.Fields(m[1])...)
		}
		r.tune(args...)
	case block.language == "go" && block.file != "":
		r.system("go", "build", "-o", filepath.Join(r.dir, "program"), filepath.Join(r.dir, block.file))
		r.enter("./program")
	case block.language == "console":
		for line := range strings.Lines(strings.ReplaceAll(block.code, "\\\n", "")) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				r.enter(command)
			}
		}
	}
}

func (r reader) enter(command string) {
	r.Helper()
	shell := exec.CommandContext(r.Context(), "sh", "-ec", command)
	shell.Dir, shell.SysProcAttr = r.dir, &syscall.SysProcAttr{Credential: r.user}
	if output, err := shell.CombinedOutput(); err != nil {
		r.Fatalf("%s: %v\n%s", command, err, output)
	}
}

// serverReader returns a reader who can start PostgreSQL, which refuses to run as root.
func serverReader(t *testing.T) reader {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "guide") //nolint:usetesting // another user must reach it
	r := reader{project: project{t, dir}}
	r.check(err)
	t.Cleanup(func() { r.check(os.RemoveAll(dir)) })
	if os.Geteuid() == 0 {
		const nobody = 65534
		r.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		r.check(os.Chown(dir, nobody, nobody))
	}
	r.system("install", testenv.Program(t, "tune"), filepath.Join(dir, "tune"))
	debianFolders, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	t.Setenv("PATH", strings.Join(slices.Concat([]string{dir}, debianFolders, []string{os.Getenv("PATH")}), ":"))
	testenv.Program(t, "initdb")
	// Two trials start and stop the server as well as many do, and a confirmation would add twenty runs.
	t.Setenv("TUNE_TRIALS", "2")
	t.Setenv("TUNE_NOISY", "false")
	return r
}

func TestTheManualsConfigurationsAndCommandsWork(t *testing.T) {
	slow.SkipIfShort(t)
	network := filepath.Join(t.TempDir(), "network")
	words, _ := filepath.Abs(root + "/examples/flags/words.c")
	project{T: t}.system("go", "build", "-o", network, root+"/examples/network")
	for _, page := range manualPages(t) {
		t.Run(string(page), func(t *testing.T) {
			r := reader{project: project{t, t.TempDir()}}
			switch page {
			case "docs/guides/python-model.md", "docs/guides/optuna.md":
				return // python/tests/test_manual.py follows these
			case "README.md", "docs/guides/earlier-studies.md":
				testenv.Program(t, "xz")
			case "docs/guides/compiler-flags.md":
				testenv.Program(t, "gcc")
			case "docs/guides/server.md":
				r = serverReader(t)
			case "docs/guides/many-hosts.md":
				t.Setenv("TUNE_STORAGE", testenv.Postgres(t))
			}
			r.check(os.Symlink(network, filepath.Join(r.dir, "network")))
			r.check(os.Symlink(words, filepath.Join(r.dir, "words.c")))
			for _, block := range page.blocks(t) {
				r.follow(block)
			}
		})
	}
}

func TestTheManualsGoFragmentsRun(t *testing.T) {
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
func main() {
`
	for _, page := range manualPages(t) {
		// Each block lies within the last, so it may use that one's variables, or declare them anew.
		var fragments []string
		for _, block := range page.blocks(t) {
			if block.language == "go" && block.file == "" {
				fragments = append(fragments, "{\n"+block.code)
			}
		}
		program += strings.Join(fragments, "") + strings.Repeat("}\n", len(fragments))
	}
	p := project{t, t.TempDir()}
	p.write("main.go", program+"}\n")
	p.system("go", "build", "-o", p.dir+"/manual", p.dir+"/main.go")
	output := p.system("sh", "-c", `cd "$0" && ./manual && tune best`, p.dir)
	if !slices.Contains(strings.Split(output, "\n"), "<nil>") || !strings.Contains(output, "workers") {
		t.Error(output)
	}
}

func TestTheManualNamesEveryKeyAndCommand(t *testing.T) {
	p, manual := project{t, root}, ""
	for _, page := range []string{"configuration", "parameters", "commands"} {
		manual += p.read("docs/reference/" + page + ".md")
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
	slow.SkipIfShort(t)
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
