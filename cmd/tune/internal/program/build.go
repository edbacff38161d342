package program

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/shell"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

var errNotRebuilt = errors.New("make built nothing, though it got other values than for the last build: " +
	"use make -B, as make does not rebuild for new flags")

// A buildCheck notices that make has not redone a build for a new setting.
type buildCheck struct {
	inWords   bool     // the words of prepare give the build a parameter
	variables []string // those of env that hold one, and that the build may read
	callsMake bool
	// mentioned has the files that both the command and the makefile name, and targets those of them with a rule.
	mentioned, targets []string
}

var (
	// upToMake matches a command as far as the end of its last call of make. What follows cannot change the build.
	upToMake = regexp.MustCompile(`(?s)^(.*[\s/;&|(])?g?make(\s[^;&|\n]*|$|[;&|])`)
	// implicitVariable matches the variables of make's built-in rules.
	implicitVariable = regexp.MustCompile(`^(AR|AS|CC|CXX|CPP|FC|LD|LDLIBS|LOADLIBES|TARGET_ARCH|[A-Z]+FLAGS)$`)
)

// newBuildCheck returns nil if no parameter can reach a build.
func (p Program) newBuildCheck(params []bayesopt.Spec) *buildCheck {
	if !p.builds(params) {
		return nil
	}
	params = p.withWorkload(params)
	prepare := strings.Join(shell.WithArguments(p.Prepare), " ")
	call := upToMake.FindString(prepare)
	b := &buildCheck{inWords: varies(cmp.Or(call, prepare), params), callsMake: call != ""}
	makefile := p.readMakefiles()
	for name, value := range p.Env {
		isRead := implicitVariable.MatchString(name) || strings.Contains(makefile+prepare, name)
		if varies(value, params) && (isRead || makefile == "") {
			b.variables = append(b.variables, name)
		}
	}
	if !b.inWords && b.variables == nil {
		return nil
	}
	if b.callsMake && !p.buildsApart() {
		b.findProducts(p.spelledFiles(p.stepSpellings(p.Command, params), params), makefile)
	}
	return b
}

// ruleTargets matches what stands before the colon of a rule, and not that of an assignment.
var ruleTargets = regexp.MustCompile(`(?m)^[^\t#:=\n][^#:=\n]*::?([^=:]|$)`)

// findProducts notes which of the command's files a makefile may build.
func (b *buildCheck) findProducts(files []filewatch.File, makefile string) {
	words := strings.FieldsFunc(makefile, isSeparator)
	var targets []string
	for _, rule := range ruleTargets.FindAllString(makefile, -1) {
		names, _, _ := strings.Cut(rule, ":")
		targets = append(targets, strings.Fields(names)...)
	}
	for _, file := range files {
		info, err := os.Stat(file.Path)
		if err == nil && info.IsDir() || !slices.Contains(words, file.Name) {
			continue
		}
		b.mentioned = append(b.mentioned, file.Name)
		if slices.Contains(targets, file.Name) {
			b.targets = append(b.targets, file.Name)
		}
	}
}

// hasProduct reports whether a file that the command names, and that make builds, is there already.
func (b *buildCheck) hasProduct(files filewatch.Stamps, watch *filewatch.Watch) bool {
	return slices.ContainsFunc(b.mentioned, func(name string) bool {
		return files[name] != "" && (slices.Contains(b.targets, name) || watch.IsOutput(name))
	})
}

// readMakefiles returns the text of the working directory's makefile, and of those that prepare is seen to read.
func (p Program) readMakefiles() string {
	var names []string
	inWorkingDirectory := shell.Call{Words: []string{"make"}} // as a script may call it
	for _, call := range append(shell.Calls(p.Prepare), inWorkingDirectory) {
		names = append(names, p.makefiles(call)...)
	}
	var all []byte
	for _, name := range xslices.Union(names) {
		content, _ := os.ReadFile(p.path(name)) // most are missing
		all = append(all, content...)
	}
	return string(all)
}

// A build is the prepare step of one run. It is the writer of that step's output.
type build struct {
	watch     *filewatch.Watch
	before    filewatch.Stamps
	prepare   string
	mentioned []string // as in buildCheck
	// note is the file that holds the digest of what the last build was given, and given is this one's.
	note, given string

	mu   sync.Mutex
	line []byte
	// idle tells that make has had nothing to do, unless it has made a file.
	idle bool
	// tree is the working directory before a build whose product was there already. If no file in it changes,
	// make has done nothing, however silent it is.
	tree filewatch.Stamps
}

func (b *buildCheck) start(p Program, watch *filewatch.Watch, job launch.Job, slot int) *build {
	prepare, command := job.Steps[0], job.Steps[1]
	var given []string
	if b.inWords {
		given = slices.Clone(prepare.Words)
	}
	for _, variable := range job.Env {
		name, _, _ := strings.Cut(variable, "=")
		if slices.Contains(b.variables, name) {
			given = append(given, variable)
		}
	}
	buildsProgram := b.callsMake && watch.IsOutput(p.shortName(p.path(command.Words[0])))
	before := watch.Stamps()
	var tree filewatch.Stamps
	if !buildsProgram && b.hasProduct(before, watch) {
		tree = watch.Tree()
	}
	return &build{
		watch:     watch,
		before:    before,
		tree:      tree,
		mentioned: b.mentioned,
		idle:      buildsProgram, // make -s says nothing
		prepare:   strings.Join(p.Prepare, " "),
		note:      filepath.Join(p.Folder, fmt.Sprint(".built-", slot)),
		given:     text.Digest(shell.Join(given)),
	}
}

var nothingToDo = regexp.MustCompile(`(?m)^g?make: (.* is up to date|Nothing to be done)`)

// longestMakeLine bounds what is kept of a line. make's own are far shorter.
const longestMakeLine = 1024

func (b *build) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.line = append(b.line, p...)
	b.idle = b.idle || nothingToDo.Match(b.line)
	b.line = b.line[bytes.LastIndexByte(b.line, '\n')+1:]
	b.line = b.line[:min(len(b.line), longestMakeLine)]
	return len(p), nil
}

// made reports whether the build has written a file. The command may have started already, so that must be
// a program, or a file that prepare names.
func (b *build) made(file filewatch.File) bool {
	info, err := os.Stat(file.Path)
	if err != nil {
		return false
	}
	const executable = 0o111
	return info.Mode()&executable != 0 || strings.Contains(b.prepare, file.Spelling)
}

// check is called once prepare has ended.
func (b *build) check() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	lastGiven, _ := os.ReadFile(b.note) // there is none at first
	if string(lastGiven) == b.given {
		return nil
	}
	madeFile := slices.ContainsFunc(b.watch.Written(b.before), b.made)
	if !madeFile && (b.idle || b.wroteNothing()) {
		return errNotRebuilt
	}
	return os.WriteFile(b.note, []byte(b.given), fileMode)
}

// wroteNothing reports whether the build is known to have left its product, and the working directory, as they were.
func (b *build) wroteNothing() bool {
	if b.tree == nil {
		return false
	}
	now := b.watch.Tree()
	if now == nil {
		return false
	}
	for _, file := range b.watch.Written(b.before) {
		if slices.Contains(b.mentioned, file.Name) {
			return false
		}
	}
	return maps.Equal(now, b.tree)
}
