package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// A carrier is a word, a variable's value or a template's line. It is dropped when a parameter in it is inactive.
type carrier struct {
	text string
	// destination is that of a line's template, which is not written if a parameter in it is inactive.
	destination string
}

func (p Program) carriers() (all []carrier) {
	for _, s := range p.wordsAndVariables() {
		all = append(all, carrier{text: s})
	}
	for _, source := range p.sources() {
		all = append(all, carrier{text: p.Templates[source]})
		for line := range strings.Lines(p.texts[source].text) {
			all = append(all, carrier{text: line, destination: p.Templates[source]})
		}
	}
	return all
}

// joinHint is for a program that wants several parameters in one word.
const joinHint = `a shell can join words again, as in sh -c 'make -B CFLAGS="$*"' sh {a} {b}`

// errLostWith is that of a parameter which goes with its carrier when a companion is inactive.
func (c carrier) errLostWith(companion string) error {
	const longestQuote = 200 // characters, as a template's line can have any length
	return fmt.Errorf("it would not reach the program where %s is inactive, as that takes all of %q with it: "+
		"pass each by itself, or use {trial.params}; %s",
		companion, text.Clip(strings.TrimSpace(c.text), longestQuote), joinHint)
}

// reach tells which placeholders reach the program whenever they are active, and how others are lost.
func (p Program) reach(params []bayesopt.Spec) (reaches map[string]bool, lost map[string]error) {
	conditions := map[string]string{}
	for _, spec := range params {
		if spec.When != nil {
			conditions[spec.Name] = strings.Join(strings.Fields(spec.When.Text), "")
		}
	}
	reaches = map[string]bool{}
	lost = map[string]error{}
	for _, c := range p.carriers() {
		companions := bracedNames(c.text + " " + c.destination)
		for _, name := range bracedNames(c.text) {
			i := slices.IndexFunc(companions, func(other string) bool {
				return conditions[other] != "" && conditions[other] != conditions[name]
			})
			if i < 0 {
				reaches[name] = true
				continue
			}
			lost[name] = c.errLostWith(companions[i])
		}
	}
	return reaches, lost
}

// checkReach makes sure that each parameter reaches the program whenever it is active.
func (p Program) checkReach(params []bayesopt.Spec) error {
	reaches, lost := p.reach(params)
	if reaches[allArgs] || reaches[trialParams] {
		return nil
	}
	for _, spec := range params {
		if reaches[spec.Name] {
			continue
		}
		err := lost[spec.Name]
		if err == nil {
			err = fmt.Errorf("it reaches the program in no way: put {%s} in the command, in env or in a template, "+
				"or use {args}", spec.Name)
		}
		return blame(err, "parameters", spec.Name)
	}
	return nil
}
