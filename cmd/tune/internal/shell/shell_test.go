package shell

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestSplitAndJoinAgreeWithAShell(t *testing.T) {
	byShell := func(line string) []string {
		output, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\0' `+line).Output()
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		return strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00")
	}
	lines := []string{`a  'b c'"d\"e\f" g\ h '' "" x#y {lr} "|" # note`, "a \\\n b\\\nc \"d\\\ne\""}
	rng, letters := rand.New(rand.NewPCG(1, 2)), []rune("a '\"\\$`|;#*~{}\n\té-=")
	for range 40 {
		words := make([]string, 3)
		for range 12 {
			words[rng.IntN(3)] += string(letters[rng.IntN(len(letters))])
		}
		lines = append(lines, Join(words))
		if !slices.Equal(byShell(Join(words)), words) {
			t.Errorf("a shell reads %s as other than %q", Join(words), words)
		}
	}
	for _, line := range lines {
		if words, err := Split(line); err != nil || !slices.Equal(words, byShell(line)) {
			t.Errorf("%s splits into %q (%v), want %q", line, words, err, byShell(line))
		}
	}
}

func TestTheScriptsAndMakefilesOfACommand(t *testing.T) {
	for command, want := range map[string]string{
		"python3.12 -u -W ignore -Xutf8 train.py out.txt":      "train.py",
		"nice .venv/bin/python -um pkg.train out.txt":          "pkg/train.py pkg/train/__main__.py",
		"python -c 'print(1)' out.txt":                         "",
		"perl -ne print out.txt":                               "",
		"sqlite3 bench.db":                                     "",
		"bash -eo pipefail run.sh out.txt":                     "run.sh",
		`sh -c 'cd a && (cd b; sh x.sh); node "y z.js"' w.txt`: "a/b/x.sh a/y z.js",
		"sh -c 'cd a; make -C b -f rules.mk'":                  "a/b/rules.mk",
		"make -s N={x}":                                        "GNUmakefile makefile Makefile",
		"sh -c 'if ('":                                         "",
	} {
		words, _ := Split(command)
		var files []string
		for _, call := range Calls(words) {
			for _, script := range call.Scripts() {
				files = append(files, call.Path(script))
			}
			files = append(files, call.Makefiles()...)
		}
		if got := strings.Join(files, " "); got != want {
			t.Errorf("%s gives %q, want %q", command, got, want)
		}
	}
}

func TestOnlyABarBetweenCommandsIsAPipe(t *testing.T) {
	for script, want := range map[string]bool{
		`prog {x} | tail`:               true,
		`prog {x}|&tail`:                true,
		`echo "$(prog {x} | tail)"`:     true,
		`prog '|' "|" \| || true >| f`:  false,
		`case {x} in a|b) prog ;; esac`: false,
		`prog $(({x} | 1)) # a | b`:     false,
		`if (`:                          false,
	} {
		if got := HasPipe(script); got != want {
			t.Errorf("%s gives %v", script, got)
		}
	}
}
