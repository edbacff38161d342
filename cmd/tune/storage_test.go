//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tune/tune/internal/testenv"
)

// heldAt makes a trial and those after it wait until there is a file named go. Each leaves a line in held.
func heldAt(number int) string {
	return fmt.Sprintf(`if [ $3 -ge %d ]; then echo >> "$PROJECT/held"; `+
		`until [ -e "$PROJECT/go" ]; do sleep 0.01; done; fi;`, number)
}

func (p project) awaitHeld(trials int) {
	p.Helper()
	p.eventually("the trials are held", func() bool { return len(p.read("held")) == trials })
}

func (p project) completeIn(storage string) int {
	p.Helper()
	return strings.Count(p.tune("trials", "--format=json", "--storage", storage), `"state":"complete"`)
}

func TestWorkersSaveAFileThatIsMovedOrRemoved(t *testing.T) {
	for script, saved := range map[string]string{
		"mv tune.db keep.db":                 "keep.db",
		"rm tune.db tune.db-wal tune.db-shm": "rescued-*.db",
	} {
		p := newProject(t, bowl(heldAt(5), "trials: 20"))
		workers := []*process{p.start("run"), p.start("run"), p.start("run")}
		p.awaitHeld(len(workers))
		p.system("sh", "-c", "cd '"+p.dir+"' && "+script+" && touch go")
		for _, c := range workers {
			p.wait(c, 1)
		}
		files, _ := filepath.Glob(filepath.Join(p.dir, saved))
		if len(files) != 1 || p.completeIn(files[0]) < 4 {
			t.Fatalf("after %s there are the files %v", script, files)
		}
		for _, c := range workers {
			if !strings.Contains(c.stderr.String(), filepath.Base(files[0])) {
				t.Errorf("after %s the file is not named:\n%s", script, &c.stderr)
			}
		}
	}
}

func TestAUserWhoMayOnlyReadSeesEveryTrial(t *testing.T) {
	testenv.Root(t, "to act as another user")
	for _, folderMode := range []os.FileMode{0o755, 0o777} {
		dir, err := os.MkdirTemp("/tmp", "shared") //nolint:usetesting // the other user must reach it
		p := project{t, dir}
		p.check(err)
		defer os.RemoveAll(dir)
		p.check(os.Chmod(dir, folderMode))
		p.write("config.yaml", bowl(heldAt(11), ""))
		binary, err := exec.LookPath("tune")
		p.check(err)
		const makeView = `cd "$0"; mkdir -m 755 view; install "$1" view/tune; ln -s ../tune.db view/link.db`
		p.system("sh", "-ec", makeView, dir, binary)
		asNobody := func(args ...string) *process {
			c := p.command(append(args, "--storage=link.db")...)
			c.Path, c.Dir = filepath.Join(dir, "view/tune"), filepath.Join(dir, "view")
			c.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
			return c
		}
		p.tune("run", "--trials=2")
		p.check(os.Chmod(filepath.Join(dir, "tune.db"), 0o644))

		viewer := asNobody("serve")
		server := p.serve(viewer)
		pages := map[string]bool{}
		wantSeen := func(trials int) {
			t.Helper()
			c := asNobody("trials", "--format=json")
			p.check(c.Start())
			if seen := strings.Count(p.wait(c, 0), `"state":"complete"`); seen != trials {
				t.Errorf("the user sees %d trials of %d", seen, trials)
			}
			page := server.study("default")
			if page.status != http.StatusOK || pages[page.body] {
				t.Errorf("with %d trials the page is stale, or has the status %d", trials, page.status)
			}
			pages[page.body] = true
		}
		wantSeen(2)
		if left, _ := filepath.Glob(filepath.Join(dir, "tune.db-[sw]*")); len(left) > 0 {
			t.Errorf("the reader left %v, which the owner could not write to", left)
		}
		worker := p.start("run", "--trials=12")
		p.awaitHeld(1)
		wantSeen(10)
		p.write("go", "")
		p.wait(worker, 0)
		wantSeen(12)
		p.signal(viewer, syscall.SIGKILL)
		p.wait(viewer, -1)
	}
}

// Each spell begins while a trial runs, and lasts until its result has been turned away several times.
func TestAResultOutlastsASpellOfPostgres(t *testing.T) {
	const lock = "BEGIN; LOCK tune_trials"
	for name, spell := range map[string]struct{ setting, begin, end string }{
		"lock_timeout":      {"lock_timeout = 20", lock, "COMMIT"},
		"statement_timeout": {"statement_timeout = 100", lock, "COMMIT"},
		"read-only": {
			"lock_timeout = 0",
			"ALTER ROLE WORKER SET default_transaction_read_only = on; COMMIT; " +
				"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'WORKER'",
			"ALTER ROLE WORKER RESET default_transaction_read_only",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, bowl("echo $3 >> $PROJECT/runs;"+heldAt(3), "trials: 5"))
			location := testenv.Postgres(t)
			role, asRole := testenv.Role(t, location)
			admin := testenv.Connect(t, location)
			run := func(statements string) {
				_, err := admin.Exec(t.Context(), strings.ReplaceAll(statements, "WORKER", role))
				p.check(err)
			}
			run("GRANT ALL ON SCHEMA " + testenv.Schema(location) + " TO WORKER")
			run("ALTER ROLE WORKER SET " + spell.setting)
			log, err := os.Create(filepath.Join(p.dir, "log"))
			p.check(err)
			defer log.Close()
			c := p.command("run", "--storage", asRole)
			c.Stderr = log
			p.check(c.Start())
			p.awaitHeld(1)
			run(spell.begin)
			p.write("go", "")
			p.eventually("tune says that it waits", func() bool {
				return strings.Contains(p.read("log"), "waiting for")
			})
			run(spell.end)
			p.wait(c, 0)
			if p.completeIn(location) != 5 || p.read("runs") != "1\n2\n3\n4\n5\n" {
				t.Errorf("the runs were %q:\n%s", p.read("runs"), p.read("log"))
			}
		})
	}
}

func TestCommandsWorkThroughPgBouncerInTheKeywordForm(t *testing.T) {
	server, err := url.Parse(testenv.PgBouncer(t))
	p := newProject(t, bowl("", "trials: 30"))
	p.check(err)
	password, _ := server.User.Password()
	t.Setenv("PGPASSWORD", password)
	const form = "host=%s port=%s dbname=%s user=%s"
	location := fmt.Sprintf(form, server.Hostname(), server.Port(), server.Path[1:], server.User.Username())
	t.Setenv("TUNE_STORAGE", location)
	for _, c := range []*process{p.start("run"), p.start("run"), p.start("run"), p.start("run")} {
		p.wait(c, 0)
	}
	p.wantExactly(30)
	if stored := p.completeIn(server.String()); stored != 30 {
		t.Errorf("the server has %d trials", stored)
	}
}
