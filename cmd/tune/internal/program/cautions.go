package program

import (
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/shell"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// Cautions lists what a user should know of a program that will run as it is written.
func (p Program) Cautions(params []bayesopt.Spec) []string {
	var cautions []string
	for _, step := range p.steps() {
		if strings.Contains(shell.Join(step.Words), "pipefail") {
			continue
		}
		for i, word := range step.Words {
			if shell.IsScript(step.Words, i) && shell.HasPipe(word) {
				cautions = append(cautions, fmt.Sprintf("The %s has a pipe, which hides a failure of all but its last "+
					"program, so a broken run could win. Run it with bash -o pipefail -c.", step.Name))
			}
		}
	}
	_, hidden := p.public(params)
	if len(hidden.credentials) > 0 {
		cautions = append(cautions, "What looks like a credential is shown and stored as "+text.Mask+
			". Put it in a variable and write {env.NAME}, so that it can change and the command can be pasted.")
	}
	return cautions
}
