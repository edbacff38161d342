//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/tune/tune/internal/testenv"
)

// saving is a campaign whose trials each leave a model, a folder that is read-only, and links.
func saving(before, rest string) string {
	const save = `echo $3 > "$D/model"; mkdir "$D/locked"; touch "$D/locked/file"; chmod 555 "$D/locked"; ` +
		`ln -s "$PROJECT/data" "$D/data"; ln -s "$D/model" "$D/latest"; echo run $3 in $D;`
	return bowl(save+before, "env: {D: '{trial.dir}', TOKEN: secret}\n"+rest)
}

func savingProject(t *testing.T, before, rest string) project {
	t.Helper()
	p := newProject(t, saving(before, rest))
	p.shell("mkdir data; echo mine > data/file")
	t.Cleanup(func() {
		if p.read("data/file") != "mine\n" {
			t.Error("a link was followed")
		}
		folders, _ := filepath.Glob(p.dir + "/*-trials")
		for _, folder := range folders {
			_ = filepath.WalkDir(folder, func(path string, entry os.DirEntry, _ error) error {
				if entry.IsDir() {
					return os.Chmod(path, 0o700)
				}
				return nil
			})
		}
	})
	return p
}

func (p project) shell(script string) {
	p.Helper()
	p.system("sh", "-ec", `cd "$0"; `+script, p.dir)
}

// list gives the names in a folder, with spaces between them.
func (p project) list(folder string) string {
	entries, _ := os.ReadDir(filepath.Join(p.dir, folder))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func (p project) wantError(status int, cause string, args ...string) {
	p.Helper()
	c := p.start(args...)
	p.wait(c, status)
	if !strings.Contains(c.stderr.String(), cause) {
		p.Errorf("%v does not say %q:\n%s", args, cause, &c.stderr)
	}
}

func inEachStorage(t *testing.T, test func(t *testing.T, key, folder string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, "", "tune.db-trials") })
	t.Run("postgres", func(t *testing.T) { test(t, "\nstorage: "+testenv.Postgres(t), "tune-trials") })
}

func TestACopyOutlivesItsOriginal(t *testing.T) {
	inEachStorage(t, func(t *testing.T, key, folder string) {
		p := savingProject(t, heldAt(3), "trials: 3"+key)
		worker := p.start("run")
		p.awaitHeld(1)
		p.tune("copy", "--as", "twin")
		if twin := p.tune("trials", "--name=twin"); !strings.Contains(twin, "interrupted") {
			t.Errorf("the copy is:\n%s", twin)
		}
		p.wantError(1, "workers are running", "delete", "--name=default", "--yes")
		p.write("go", "")
		p.wait(worker, 0)
		p.tune("copy", "--as", "twin")
		p.wantError(2, "own name", "copy", "--as", "default")
		p.tune("run", "--name=twin", "--trials=4")
		p.wantError(1, "would lose", "copy", "--as", "twin")

		p.tune("delete", "--name=default", "--yes")
		if left := p.list(folder); left != "twin" {
			t.Errorf("these folders are left: %s", left)
		}
		if p.read(folder+"/twin/3/latest") != "3\n" || !strings.Contains(p.tune("logs", "1", "--name=twin"), "run 1") {
			t.Error("the copy has lost its files")
		}
		p.tune("run", "--trials=1")
		p.wantExactly(1)
	})
}

func TestDeletingTakesOnlyWhatIsTheStudysOwn(t *testing.T) {
	p := savingProject(t, "", "trials: 1\ntemplates: {in.tmpl: in.conf}")
	p.write("in.tmpl", "{x}")
	long := strings.Repeat("n", 300)
	names := []string{"..", ".", "../data", "a", "A", long + "1", long + "2"}
	for _, name := range names {
		p.tune("run", "--name", name)
	}
	p.wantError(2, "--name", "delete", "--yes")
	p.wantError(2, "--yes", "delete", "--name=a")
	p.wantError(2, "no such study", "delete", "--name=b", "--yes")

	p.tune("copy", "--name=a", "--to=other.db")
	p.tune("delete", "--name=a", "--storage=other.db", "--yes")
	for _, name := range names {
		p.tune("logs", "1", "--name", name)
		p.tune("delete", "--name", name, "--yes")
	}
	originals, _ := filepath.Glob(p.dir + "/tune.db-trials/*/original-*")
	everything, _ := filepath.Glob(p.dir + "/tune.db-trials/*/*")
	if len(originals) != len(names)-1 || len(everything) != len(originals) { // the first had nothing to overwrite
		t.Errorf("these are left: %q", everything)
	}

	p.tune("ask", "--name=linked")
	p.shell("ln -s ../data tune.db-trials/linked")
	p.tune("delete", "--name=linked", "--yes")
	if left := p.list("data"); left != "file" {
		t.Errorf("behind the link there is %s", left)
	}
}

func TestDeletingSparesTheFolderOfAnotherDatabase(t *testing.T) {
	p := savingProject(t, "", "trials: 1")
	first, second := "--storage="+testenv.Postgres(t), "--storage="+testenv.Postgres(t)
	p.tune("run", first)
	p.tune("copy", first, "--to", strings.TrimPrefix(second, "--storage="))
	p.tune("delete", second, "--name=default", "--yes")
	p.tune("run", second)
	p.tune("delete", first, "--name=default", "--yes")
	p.tune("run", second, "--trials=2")
	p.tune("logs", "1", second)
	p.tune("run", first)
	p.tune("delete", second, "--name=default", "--yes")
	if models, _ := filepath.Glob(p.dir + "/tune-trials/*/*/*/model"); models != nil {
		t.Errorf("these are left: %q", models)
	}
	p.tune("logs", "1", first)
}

func TestAStudyOfFormat1IsCopiedAndDeleted(t *testing.T) {
	p, config := format1Project(t)
	p.write("config.yaml", config)
	p.shell("mkdir -p tune.db-trials/every-kind/1")
	p.tune("copy", "--as=twin")
	p.tune("delete", "--name=every-kind", "--yes")
	if output := p.tune("run", "--name=twin"); !strings.Contains(output, "fresh runs of each") {
		t.Errorf("the confirmation is lost:\n%s", output)
	}
	if left := p.list("tune.db-trials"); left != "twin" {
		t.Errorf("these folders are left: %s", left)
	}
}

func TestDeletingRefusesDuringAConfirmation(t *testing.T) {
	const holdsAside = `if [ $3 = 0 ]; then echo >> "$PROJECT/held"; sleep 600; fi;`
	p := newProject(t, strings.ReplaceAll(bowl(holdsAside, "trials: 2"), "max: 999", "max: 999, default: 0"))
	p.tune("run")
	confirming := p.start("confirm")
	p.awaitHeld(1)
	p.wantError(1, "workers are running", "delete", "--name=default", "--yes")
	p.signal(confirming, syscall.SIGKILL)
	p.wait(confirming, -1)
	p.tune("delete", "--name=default", "--yes")
}

func TestDeletingAsksOnATerminal(t *testing.T) {
	p := newProject(t, bowl("", ""))
	p.tune("ask")
	answer := func(typed string, status int) {
		t.Helper()
		keyboard, terminal, err := pty.Open()
		p.check(err)
		c := p.command("delete", "--name=default")
		c.Stdin = terminal
		p.check(c.Start())
		_, err = keyboard.WriteString(typed)
		p.check(err)
		p.wait(c, status)
		p.check(keyboard.Close())
		p.check(terminal.Close())
	}
	answer("\n", 1)
	answer("y\n", 0)
	p.wantError(1, "no such study", "trials")
}

func TestLiveProcessesDoNotTakeANewStudyForTheDeletedOne(t *testing.T) {
	p := emptyProject(t)
	c := p.connect(inFile)
	c.ask()
	p.wantError(1, "trial 1 is under way", "delete", "--name=default", "--yes")
	c.call("tell", `"study": 1, "trial": 1, "metrics": {"loss": 123456}`)

	server := p.serve(p.command("serve"))
	wantPage := func(has, lacks string) {
		t.Helper()
		if page := server.study("default").body; !strings.Contains(page, has) || strings.Contains(page, lacks) {
			t.Errorf("the page does not have %s in place of %s", has, lacks)
		}
	}
	wantPage("123456", "654321")

	p.tune("delete", "--name=default", "--yes")
	wantPage("no such study", "123456")
	successor := p.connect(inFile)
	successor.ask()
	successor.call("tell", `"study": 1, "trial": 1, "metrics": {"loss": 654321}`)
	wantPage("654321", "123456")
	if refusal := c.try(rpcRequest("ask", `"study": 1`)).Error; !strings.Contains(refusal.Message, "deleted") {
		t.Errorf("the old client gets %+v", refusal)
	}
	p.wantExactly(1)
}
