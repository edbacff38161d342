//go:build unix

package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/spf13/pflag"

	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/page"
	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/internal/testenv"
)

// A webServer is a tune serve that runs until the test ends.
type webServer struct {
	project
	url string
}

func (p project) serve(c *process) webServer {
	p.Helper()
	c.Stdout = nil
	output, err := c.StdoutPipe()
	p.check(errors.Join(err, c.Start()))
	p.Cleanup(func() { _ = c.Wait() }) // the test's context has ended it
	line, err := bufio.NewReader(output).ReadString('\n')
	p.check(err)
	return webServer{project: p, url: strings.TrimSpace(line)}
}

type webReply struct {
	status int
	header http.Header
	body   string
}

func (r webReply) tag() string   { return r.header.Get("ETag") }
func (r webReply) since() string { return "&since=" + r.header.Get("Tune-Commit") }

// get asks again while the answer is not ready, or lags.
func (s webServer) get(path string, changes ...func(*http.Request)) (reply webReply) {
	s.Helper()
	s.eventually("the answer is up to date", func() bool {
		request, err := http.NewRequestWithContext(s.Context(), http.MethodGet, s.url+path, nil)
		s.check(err)
		for _, change := range changes {
			change(request)
		}
		response, err := http.DefaultClient.Do(request)
		s.check(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		s.check(err)
		reply = webReply{status: response.StatusCode, header: response.Header, body: string(body)}
		return reply.status != http.StatusAccepted && cmp.Or(reply.header.Get("Tune-Lag-Milliseconds"), "0") == "0"
	})
	return reply
}

func (s webServer) study(name string) webReply {
	s.Helper()
	return s.get("study?name=" + url.QueryEscape(name))
}

// poll asks for the default study, as a page does that has had an earlier reply.
func (s webServer) poll(earlier webReply) webReply {
	s.Helper()
	return s.get("study?name=default"+earlier.since(), func(r *http.Request) {
		r.Header.Set("If-None-Match", earlier.tag())
	})
}

func (s webServer) want(reply webReply, status int, words string) {
	s.Helper()
	if reply.status != status || !strings.Contains(reply.body, words) {
		s.Fatalf("the answer is %d %.400s\nwant %d with %q", reply.status, reply.body, status, words)
	}
}

func (s webServer) wantContinues(reply webReply, want bool) {
	s.Helper()
	if got := reply.header.Get("Tune-Continues"); got != fmt.Sprint(want) {
		s.Fatalf("Tune-Continues is %q, want %v", got, want)
	}
}

const byHand = "parameters: {x: {type: int, min: 0, max: 9}}\nminimize: loss\n"

// addResult imports a trial, and the loss tells it from any other.
func (p project) addResult(loss int, flags ...string) {
	p.Helper()
	p.write("sheet.csv", fmt.Sprintf("x,loss\n%d,%d\n", loss%10, loss))
	p.tune(append([]string{"import", "sheet.csv"}, flags...)...)
}

func TestServeAnswersOnlyLocalReads(t *testing.T) {
	p := newProject(t, byHand)
	p.addResult(7001)
	process := p.command("serve")
	server := p.serve(process)
	if !strings.HasPrefix(server.url, "http://127.0.0.1:") {
		t.Errorf("it serves %s", server.url)
	}
	before := p.read("tune.db")
	for _, path := range []string{"", "studies", "study?name=default", "trial?name=default&number=1"} {
		for _, c := range []struct {
			method, host string
			status       int
		}{
			{method: "GET", host: "localhost:1", status: 200},
			{method: "GET", host: "rebound.example", status: 403},
			{method: "GET", host: "localhost.example", status: 403},
			{method: "POST", host: "127.0.0.1", status: 405},
			{method: "OPTIONS", host: "127.0.0.1", status: 405},
		} {
			reply := server.get(path, func(r *http.Request) { r.Method, r.Host = c.method, c.host })
			server.want(reply, c.status, "")
			isPrivate := reply.header.Get("X-Frame-Options") == "DENY" &&
				reply.header.Get("Cross-Origin-Resource-Policy") == "same-origin" &&
				reply.header.Get("Access-Control-Allow-Origin") == ""
			if !isPrivate {
				t.Errorf("/%s has the headers %v", path, reply.header)
			}
		}
	}
	server.want(server.get("tune.db"), 404, "")
	server.want(server.study("nobody"), 404, "no such study")
	server.want(server.get("study?name=default&since=soon"), 400, "not a commit")
	server.want(server.get("trial?name=default&number=../1"), 400, "not the number")
	server.want(server.get("trial?name=default&number=2"), 400, "2")
	p.signal(process, syscall.SIGINT)
	p.wait(process, 130)
	if p.read("tune.db") != before {
		t.Error("the database has changed")
	}
}

func TestServeHasEveryStudyAndTheLogs(t *testing.T) {
	p := newProject(t, bowl(`echo "hello from $3";`, "trials: 2"))
	const odd = "a/../b &c=#?%"
	p.tune("run", "--name", odd)
	p.tune("run", "--name=z")
	p.wantError(2, "no such study", "serve", "--name=y")
	p.check(os.Remove(filepath.Join(p.dir, "config.yaml")))

	server := p.serve(p.command("serve"))
	var report page.Report
	p.check(json.Unmarshal([]byte(server.get("studies").body), &report))
	if !slices.Equal(report.Studies, []string{odd, "z"}) || report.First != odd {
		t.Errorf("the report is %+v", report)
	}
	if one, other := server.study(odd), server.study("z"); one.tag() == other.tag() {
		t.Errorf("both have the ETag %q", one.tag())
	}
	server.want(server.get("trial?number=2&name="+url.QueryEscape(odd)), 200, "hello from 2")
}

func TestServeTellsAGrownStudyFromAnother(t *testing.T) {
	p := newProject(t, byHand)
	p.addResult(7001)
	backup := p.read("tune.db")
	server := p.serve(p.command("serve"))
	last := server.study("default")
	server.want(server.poll(last), 304, "")

	p.addResult(7002)
	last = server.poll(last)
	server.want(last, 200, "7002")
	server.wantContinues(last, true)

	path := filepath.Join(p.dir, "tune.db")
	for i, displace := range []func(){
		func() { p.write("tune.db", backup) }, // so the identity and then the revision are the same
		func() {
			p.check(os.Remove(path))
			server.want(server.poll(last), 404, "no studies here")
			server.want(server.get(""), 200, "<html")
		},
		func() { p.check(os.Rename(path, path+".old")) },
		func() { p.tune("delete", "--name=default", "--yes") },
		func() {
			p.write("tune.db", strings.Repeat("no database ", 500))
			server.want(server.poll(last), 503, "not a database")
			p.check(os.Remove(path))
		},
	} {
		displace()
		p.addResult(8000 + i)
		server.want(server.get("trial?name=default&number=1"+last.since()), 409, "another study")
		last = server.poll(last)
		server.want(last, 200, fmt.Sprint(8000+i))
		server.wantContinues(last, false)
		server.want(server.get("trial?name=default&number=1"+last.since()), 200, "")
	}
}

func TestServeFollowsTheConfiguration(t *testing.T) {
	p := newProject(t, byHand)
	p.addResult(7001)
	server := p.serve(p.command("serve"))
	last := server.study("default")
	for _, edit := range []struct{ lines, want string }{
		{lines: "constraints: [loss <= 8000]", want: `"bound":8000`},
		{lines: "constraints: [loss <= 7000]", want: `"standings":["infeasible"]`},
		{lines: "", want: `"standings":["complete"]`},
		{lines: "target: 5", want: `"target":5`},
	} {
		p.write("config.yaml", byHand+edit.lines)
		last = server.poll(last)
		server.want(last, 200, edit.want)
		server.wantContinues(last, true)
	}
}

func TestServeNoticesALostWorker(t *testing.T) {
	p := newProject(t, bowl("echo yes > $PROJECT/started; sleep 60;", "trials: 1"))
	worker := p.start("run")
	p.eventually("the trial runs", func() bool { return p.read("started") != "" })
	server := p.serve(p.command("serve"))
	running := server.study("default")
	server.want(running, 200, `["running"]`)
	p.signal(worker, syscall.SIGKILL)
	_ = worker.Wait()
	server.want(server.poll(running), 200, `["interrupted"]`)
}

func TestAnotherVersionHasAnotherETag(t *testing.T) {
	p := newProject(t, byHand)
	p.addResult(7001)
	flags := pflag.NewFlagSet("tune", pflag.ContinueOnError)
	config.AddPlaceFlags(flags)
	p.check(flags.Set("config", filepath.Join(p.dir, "config.yaml")))
	live, err := service.Service{Config: config.Flags{Set: flags}}.OpenLive(t.Context())
	p.check(err)
	defer live.Close()

	var last webReply
	for _, version := range []string{"2.0.0", "2.0.1 (v2.0.1)"} {
		listener := httptest.NewServer(site{live: live, version: version}.handler())
		defer listener.Close()
		server := webServer{project: p, url: listener.URL + "/"}
		last = server.poll(last)
		server.want(last, 200, "7001")
		server.want(server.poll(last), 304, "")
	}
}

// A cable lies between a client and the test's database server.
type cable struct {
	server string
	frozen sync.RWMutex // no byte passes while it is locked

	mu    sync.Mutex
	isCut bool
	ends  []net.Conn
}

func (c *cable) carry(ctx context.Context, listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		server, err := new(net.Dialer).DialContext(ctx, "tcp", c.server)
		if err != nil {
			_ = client.Close()
			continue
		}
		c.change(func() { c.ends = append(c.ends, client, server) })
		go c.relay(client, server)
		go c.relay(server, client)
	}
}

func (c *cable) relay(from, to net.Conn) {
	defer to.Close()
	buffer := make([]byte, 1<<16)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		c.frozen.RLock()
		_, _ = to.Write(buffer[:n])
		c.frozen.RUnlock()
	}
}

// change leaves a cable that is cut with no connections.
func (c *cable) change(apply func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	apply()
	if c.isCut {
		for _, end := range c.ends {
			_ = end.Close()
		}
	}
}

func TestServeOutlastsALostConnection(t *testing.T) {
	direct := testenv.Postgres(t)
	address, err := url.Parse(direct)
	p := newProject(t, byHand)
	p.check(err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	p.check(err)
	defer listener.Close()
	c := &cable{server: address.Host}
	go c.carry(t.Context(), listener)
	address.Host = listener.Addr().String()
	password, hasPassword := address.User.Password()

	p.addResult(7000, "--storage", direct)
	server := p.serve(p.command("serve", "--storage", address.String()))
	last := server.study("default")
	for i, trouble := range []struct {
		begin, end func()
		words      string
	}{
		{
			begin: func() { c.change(func() { c.isCut = true }) },
			end:   func() { c.change(func() { c.isCut = false }) },
			words: "failed to connect",
		},
		{begin: c.frozen.Lock, end: c.frozen.Unlock, words: "does not answer"},
	} {
		trouble.begin()
		failure := server.poll(last)
		server.want(server.get(""), 200, "<html")
		p.addResult(7001+i, "--storage", direct)
		trouble.end()
		server.want(failure, 503, trouble.words)
		server.want(failure, 503, address.Host)
		if hasPassword && strings.Contains(failure.body, password) {
			t.Errorf("the password is in %s", failure.body)
		}

		last = server.poll(last)
		server.want(last, 200, fmt.Sprint(7001+i))
		server.wantContinues(last, true)
		server.want(server.poll(last), 304, "")
	}
}
