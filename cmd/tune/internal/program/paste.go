package program

import (
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/shell"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// pastedExpander gives the placeholders of a trial's pasted command.
func (p Program) pastedExpander(params []bayesopt.Spec, trial bayesopt.Run) expander {
	dir := p.trialFolder(trial.Trial)
	if p.pastedNeedsFolder() || p.usesCheckpoint(params) {
		dir += ".rerun"
	}
	run := bayesopt.Run{Trial: NoTrial, Point: trial.Point, Seed: trial.Seed, Workload: trial.Workload}
	const firstSlot = 0
	return p.runExpander(params, run, p.pastedFolder(dir, run.Workload), firstSlot).withVariables(unfilled)
}

// pastedNeedsFolder reports whether a pasted command would write into its {trial.dir}.
func (p Program) pastedNeedsFolder() bool {
	fillsVariables := slices.ContainsFunc(p.sources(), p.holdsVariables)
	return slices.Contains(p.passed(), trialDir) || fillsVariables && slices.Contains(p.mentioned(), trialDir)
}

// keptCopy is a template as the pasted command needs it, with {env.NAME} unfilled.
func keptCopy(dir, workload, source string) string {
	name := url.PathEscape(source)
	if workload != "" {
		name += "," + workloadFolder(workload) // no escaped source has a comma
	}
	return filepath.Join(dir, keptCopyPrefix+name)
}

// CommandLine is a trial's command, ready to paste into a shell in the working directory, or empty if there is
// none. It has a line for each workload, and leaves the trial's own files alone.
// needs says what the command lacks, in phrases.
func (p Program) CommandLine(params []bayesopt.Spec, t bayesopt.Trial) (line string, needs []string) {
	public, hidden := p.public(params)
	var lines []string
	for _, run := range p.pastedRuns(t) {
		lines = append(lines, public.pastedLine(params, run))
	}
	if slices.Contains(lines, "") {
		return "", nil
	}
	line = strings.Join(lines, "\n")

	for _, name := range public.Withheld {
		needs = append(needs, name+", as under env")
	}
	for _, name := range public.variables(params) {
		needs = append(needs, fmt.Sprintf("%s, for {env.%[1]s}", name))
	}
	wasMasked := slices.ContainsFunc(slices.Collect(maps.Keys(p.Digests)), isCredentialKey) // when it was stored
	if (wasMasked || len(hidden.credentials) > 0) && strings.Contains(line, text.Mask) {
		needs = append(needs, "the credential for "+text.Mask)
	}
	return line, needs
}

// pastedLine is the pasted command of one run, or empty if there is none.
func (p Program) pastedLine(params []bayesopt.Spec, run bayesopt.Run) string {
	e := p.pastedExpander(params, run).withVariables(marked)
	job, err := p.job(e)
	if err != nil || p.Command == nil {
		return ""
	}
	var line string
	for _, command := range p.pastedSetUp(e, run.Trial) {
		line += shell.Join(command) + " && "
	}
	return unmark(line + shellLine(job))
}

// pastedSetUp lists the commands that put a trial's files where its pasted command reads them.
func (p Program) pastedSetUp(e expander, trial int) (commands [][]string) {
	folder := p.trialFolder(trial)
	dir := e.values[trialDir]
	if dir != folder {
		commands = append(commands, []string{"mkdir", "-p", dir})
		if slices.Contains(p.passed(), trialParams) {
			commands = append(commands, []string{"cp", filepath.Join(folder, paramsName), dir})
		}
	}
	if p.usesCheckpoint(e.params) { // the second time that it is pasted, it must start over too
		checkpoint := e.values[trialCheckpoint]
		commands = append(commands, []string{"rm", "-rf", checkpoint}, []string{"mkdir", checkpoint})
	}
	for _, source := range p.sources() {
		destination, active := e.text(p.Templates[source])
		if !active || isWithin(folder, p.path(destination)) {
			continue
		}
		parent := filepath.Dir(destination)
		parentVaries := !isConstant(filepath.Dir(p.Templates[source]), e.params)
		if parentVaries && parent != dir {
			commands = append(commands, []string{"mkdir", "-p", parent})
		}
		copier := []string{"cp"}
		if p.holdsVariables(source) {
			copier = []string{"tune", FillCommand}
		}
		commands = append(commands, append(copier, keptCopy(folder, e.workload, source), destination))
	}
	return commands
}

// marked sets a variable's name between two characters that no word can hold. shell.Quote then quotes that word.
func marked(name string) string { return "\x00" + name + "\x00" }

var (
	variableMark              = regexp.MustCompile("\x00(\\w+)\x00")
	emptyQuotesBeforeVariable = strings.NewReplacer(` ''"$`, ` "$`, `=''"$`, `="$`)
	emptyQuotesAfterVariable  = regexp.MustCompile(`("\$\w+")''`)
)

// unmark makes the shell fill in the marked variables: it ends the single quotes around each, and writes "$NAME".
func unmark(line string) string {
	line = variableMark.ReplaceAllString(line, `'"$$$1"'`)
	line = emptyQuotesBeforeVariable.Replace(line)
	return emptyQuotesAfterVariable.ReplaceAllString(line, "$1")
}

// shellLine writes a job as a line of shell, without its verify step and its cleanup.
func shellLine(job launch.Job) string {
	var variables string
	for _, variable := range job.Env {
		name, value, isSet := strings.Cut(variable, "=")
		if shell.IsAssignment(variable) {
			variables += name + "=" + shell.Quote(value) + " "
		} else if isSet {
			variables += "env " + shell.Quote(variable) + " "
		}
	}
	var commands []string
	for _, step := range job.Steps {
		if step.Name != launch.VerifyStep {
			commands = append(commands, variables+shell.Join(step.Words))
		}
	}
	return strings.Join(commands, " && ")
}
