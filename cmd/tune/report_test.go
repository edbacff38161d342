//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tune/tune/cmd/tune/internal/page"
)

// A reportFile is what tune report has written, with the data of its first study.
type reportFile struct {
	page.Report
	html    string
	study   page.Study
	details []page.TrialDetail
}

func (p project) report(args ...string) reportFile {
	p.Helper()
	r := reportFile{html: p.tune(append([]string{"report", "-o", "-"}, args...)...)}
	p.decodeBlock(r.html, "report", &r.Report)
	p.decodeBlock(r.html, "study-0", &r.study)
	p.decodeBlock(r.html, "trials-0", &r.details)
	return r
}

func (p project) decodeBlock(html, id string, into any) {
	p.Helper()
	_, rest, _ := strings.Cut(html, `<script type="application/json" id="`+id+`">`)
	block, _, _ := strings.Cut(rest, "</script>")
	content := []byte(strings.ReplaceAll(block, "1e999", "1e308")) // Go reads no infinity
	if strings.HasPrefix(block, `"`) {
		p.check(json.Unmarshal([]byte(block), &content))
		unpacked, err := gzip.NewReader(bytes.NewReader(content))
		p.check(err)
		content, err = io.ReadAll(unpacked)
		p.check(err)
	}
	p.check(json.Unmarshal(content, into))
	p.wantNoNullList(id, reflect.ValueOf(into))
}

func (p project) wantNoNullList(name string, v reflect.Value) {
	p.Helper()
	switch v.Kind() {
	case reflect.Pointer:
		p.wantNoNullList(name, v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			p.wantNoNullList(field.Name, value)
		}
	case reflect.Slice:
		if v.IsNil() && name != "Amounts" && name != "Numbers" {
			p.Errorf("the list %s is null", name)
		}
		for _, item := range v.Seq2() {
			p.wantNoNullList(name, item)
		}
	}
}

func (r reportFile) column(name string) page.Column {
	return r.study.Columns[slices.IndexFunc(r.study.Columns, func(c page.Column) bool { return c.Name == name })]
}

func (p project) wantEqual(what string, got, want any) {
	p.Helper()
	gotJSON, _ := json.Marshal(got)
	wantJSON, _ := json.Marshal(want)
	if !bytes.Equal(gotJSON, wantJSON) {
		p.Errorf("%s: got %s, want %s", what, gotJSON, wantJSON)
	}
}

func (p project) wantWithin(output string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			p.Errorf("%q is not in:\n%s", part, output)
		}
	}
}

// printed is the standard output of a command that may end with an error, as tune best does for the nearest trial.
func (p project) printed(args ...string) string {
	c := p.start(args...)
	_ = c.Wait()
	return c.stdout.String()
}

// reportAsCommands returns the report, once it is seen to say what tune trials, status and best do.
func (p project) reportAsCommands() reportFile {
	p.Helper()
	r := p.report()
	p.wantColumnsAsCSV(r)
	status := p.tune("status")
	p.wantWithin(status, r.study.Goal+"\n", r.study.Counts+"\n")
	p.wantWithin(status, r.study.Advice...)
	for _, source := range r.study.Sources {
		p.wantWithin(status, source.Text)
	}
	if len(r.study.Answer.Rows) > 0 {
		p.wantAnswerAsBest(r)
	}
	return r
}

func (p project) wantColumnsAsCSV(r reportFile) {
	p.Helper()
	want, err := csv.NewReader(strings.NewReader(p.tune("trials", "--format=csv"))).ReadAll()
	p.check(err)
	got := make([][]string, 1+len(r.study.Standings))
	for _, column := range r.study.Columns {
		got[0] = append(got[0], column.Name)
		for row, text := range column.Texts {
			if text == nil {
				text = new("")
			}
			got[1+row] = append(got[1+row], *text)
		}
	}
	p.wantEqual("the columns", got, want)
	p.wantEqual("the number of details", len(r.details), len(want)-1)
}

func (p project) wantAnswerAsBest(r reportFile) {
	p.Helper()
	answer := r.study.Answer
	var rows []int
	for line := range strings.Lines(p.printed("best", "--format=json")) {
		var best struct {
			Number   int
			Feasible bool
			Command  string
			Estimate *page.Estimate
		}
		p.check(json.Unmarshal([]byte(line), &best))
		rows = append(rows, best.Number-1)
		p.wantEqual("the command", r.details[best.Number-1].Command, best.Command)
		p.wantEqual("feasible", answer.Feasible, best.Feasible)
		p.wantEqual("the estimate", answer.Estimate, best.Estimate)
	}
	p.wantEqual("the rows", answer.Rows, rows)

	printed := p.printed("best")
	p.wantWithin(printed, answer.Notes...)
	if len(r.study.Objectives) > 1 {
		return
	}
	// Nothing else is printed, but for the indented values.
	said := slices.Concat([]string{answer.Heading}, answer.Notes, strings.Split(r.details[rows[0]].Command, "\n"))
	for _, cells := range answer.Workloads {
		said = append(said, strings.Join(cells, "  "))
	}
	for line := range strings.Lines(regexp.MustCompile(`(?m)^  .*`).ReplaceAllString(printed, "")) {
		line = regexp.MustCompile(`  +`).ReplaceAllString(strings.TrimSpace(line), "  ")
		if line != "" && !slices.Contains(said, line) {
			p.Errorf("the page lacks the line %q, and has %q", line, said)
		}
	}
}

// imported makes a project that has a result for each of some rows of CSV.
func imported(t *testing.T, config, header string, count int, row func(i int) string) project {
	t.Helper()
	t.Parallel()
	p := newProject(t, config)
	rows := []string{header}
	for i := range count {
		rows = append(rows, row(i))
	}
	p.write("sheet.csv", strings.Join(rows, "\n"))
	p.tune("import", "sheet.csv")
	return p
}

// ran makes a project whose campaign has run.
func ran(t *testing.T, config string) project {
	t.Helper()
	t.Parallel()
	p := newProject(t, config)
	p.tune("run")
	return p
}

const oneWholeNumber = "parameters: {x: {type: int, min: 0, max: 999, default: 0}}\n"

func TestReportHasTheWholeFront(t *testing.T) {
	p := imported(t, oneWholeNumber+"minimize: [a, b]\nmaximize: c", "x,a,b,c", 130, func(i int) string {
		if i >= 106 {
			return fmt.Sprintf("%d,200,200,-1", i)
		}
		return fmt.Sprintf("%d,%d,%d,%d", i, i, 106-i, i%7)
	})
	p.wantEqual("the size of the front", len(p.reportAsCommands().study.Answer.Rows), 106)
}

func TestReportOfTwoNoisyObjectives(t *testing.T) {
	results := []string{"5,5", "1,9", "1.01,2", "1.02,8", "4,1", "3,3", "1.03,7", "6,0.5"}
	p := imported(t, oneWholeNumber+"minimize: [a, b]\nnoisy: true", "x,a,b", len(results), func(i int) string {
		return fmt.Sprintf("%d,%s", i, results[i])
	})
	study := p.reportAsCommands().study
	p.wantEqual("the front", study.Answer.Rows, []int{1, 2, 4, 7})
	p.wantEqual("the records of b", study.Objectives[1].Records, []int{0, 2, 4, 7})
	p.wantWithin(strings.Join(study.Answer.Notes, " "), "may owe its place to luck")
}

func TestReportClaimsNothingWhereNoTrialIsFeasible(t *testing.T) {
	for _, objectives := range []string{"a", "[a, b]"} {
		t.Run(objectives, func(t *testing.T) {
			config := oneWholeNumber + "noisy: false\nconstraints: [size <= 1]\nminimize: " + objectives
			p := imported(t, config, "x,a,b,size", 5, func(i int) string {
				return fmt.Sprintf("%d,%d,%d,%d", i, 10-i, i, 9-i)
			})
			study := p.reportAsCommands().study
			p.wantEqual("the heading", study.Answer.Heading, "No trial keeps the constraints. The nearest is trial 5:")
			p.wantEqual("the notes", study.Answer.Notes, []string{})
			p.wantEqual("the records", study.Objectives[0].Records, []int{})
			p.wantEqual("the standings", slices.Compact(study.Standings), []page.Standing{page.Infeasible})
		})
	}
}

func TestReportHasExactValues(t *testing.T) {
	long := strings.Repeat("long", 60)
	rows := []string{
		`0.999999,3.10,` + long + `a,1GB,"[64,64]",0.0650004`,
		`1,3.1,` + long + `b,66000kB,[64],0.065`,
		`0.5,3.9,</script><!--,96MB,[64],1e-320`,
	}
	p := imported(t, `
parameters:
  beta: {type: choice, values: [1, 0.5, 0.999999]}
  py: {type: choice, values: [3.1, 3.9, 3.10]}
  label: {type: choice, values: [`+long+`a, `+long+`b, "</script><!--"]}
  cache: {type: int, min: 64MB, max: 4GB, log: true, default: 128MB}
  layers: {type: choice, values: [[64], [64, 64]]}
minimize: loss`, "beta,py,label,cache,layers,loss", len(rows), func(i int) string { return rows[i] })
	r := p.reportAsCommands()
	p.wantEqual("beta", r.column("beta").Texts, []string{"0.999999", "1", "0.5"})
	p.wantEqual("its levels", r.column("beta").Parameter.Levels, []string{"0.5", "0.999999", "1"})
	p.wantEqual("py", r.column("py").Texts, []string{"3.10", "3.1", "3.9"})
	p.wantEqual("the labels", r.column("label").Texts, []string{long + "a", long + "b", "</script><!--"})
	p.wantEqual("loss", r.column("loss").Texts, []string{"0.0650004", "0.065", "1e-320"})
	p.wantEqual("the sizes", r.column("cache").Amounts, []float64{1 << 30, 66000 << 10, 96 << 20})
	p.wantEqual("a GiB", r.column("cache").Units["GiB"], 1<<30)
	for name, kind := range map[string]string{"beta": "number", "py": "label", "cache": "number", "layers": "label"} {
		p.wantEqual("the kind of "+name, r.column(name).Kind, kind)
	}
}

func TestReportTellsHowEachTrialCounts(t *testing.T) {
	rows := []string{"0,5,1", "1,1,9", "900,0,1", "2,0,1", "3,failed,", "4,4,1"}
	const goals = "minimize: loss\nconstraints: [size <= 2]\nnoisy: false\ntarget: 0.5"
	p := imported(t, oneWholeNumber+goals, "x,loss,size", len(rows), func(i int) string { return rows[i] })
	p.tune("tell", "4", "--exclude")
	p.tune("tell", "6", "--amend", "loss=3", "size=1")
	p.write("config.yaml", strings.Replace(oneWholeNumber, "999", "99", 1)+goals)
	p.tune("ask")

	r := p.reportAsCommands()
	p.wantEqual("the standings", r.study.Standings,
		strings.Fields("complete infeasible outside excluded failed complete pending"))
	p.wantEqual("the records", r.study.Objectives[0].Records, []int{0, 5})
	p.wantEqual("the baseline", r.study.Baseline, 0)
	p.wantEqual("the target", r.study.Objectives[0].Target, 0.5)
	for row, note := range map[int]string{1: "breaks the constraint size <= 2", 2: "900", 3: "excluded", 5: "loss=4"} {
		p.wantWithin(strings.Join(r.details[row].Notes, " "), note)
	}
}

func TestReportOfAMatchedMixture(t *testing.T) {
	p := imported(t, `
parameters:
  a: {type: float, min: 0, max: 100}
  b: {type: float, min: 0, max: 100}
  heat: {type: float, min: 0, max: 9}
rules: [a + b == 100, heat <= a]
match: {pH: 7}`, "a,b,heat,pH", 8, func(i int) string { return fmt.Sprintf("%d,%d,1,%d", 10+i, 90-i, 10-i) })
	r := p.reportAsCommands()
	matched := page.Objective{Metric: "pH", Direction: "match", Match: new(7.0), Records: []int{0, 1, 2, 3}}
	p.wantEqual("the objective", r.study.Objectives[0], matched)
	for name, isTied := range map[string]bool{"a": true, "b": true, "heat": false} {
		p.wantEqual(name+" is tied", r.column(name).Parameter.Tied, isTied)
	}
}

func TestReportPredictsForTheLatestContexts(t *testing.T) {
	p := imported(t, `
parameters: {x: {type: int, min: 0, max: 20}, humidity: {type: int, min: 0, max: 99, context: true}}
command: echo {x} {humidity}
minimize: loss`, "x,humidity,loss", 16, func(i int) string {
		x := i * 7 % 20
		return fmt.Sprintf("%d,%d,%d", x, i/2, (x-i/2)*(x-i/2))
	})
	answer := p.reportAsCommands().study.Answer
	p.wantWithin(p.tune("status"), answer.Heading)
	p.wantWithin(strings.Join(answer.Notes, " "), "not a measurement", "8 contexts, and these are the latest 6")
	p.wantEqual("the contexts", len(answer.InContexts), 6)
	for i, inContext := range answer.InContexts {
		p.wantEqual("the context", inContext.Context, fmt.Sprint("humidity=", 7-i))
		var best struct {
			Command   string
			Predicted map[string]page.Estimate
		}
		p.check(json.Unmarshal([]byte(p.tune("best", inContext.Context, "--format=json")), &best))
		p.wantEqual("the command", inContext.Settings[0].Command, best.Command)
		p.wantEqual("the estimates", inContext.Settings[0].Estimates, best.Predicted)
	}
}

func TestReportHasTheDriftAndTheSources(t *testing.T) {
	p := imported(t, oneWholeNumber+"minimize: loss\nnoisy: true", "x,loss", 1, func(int) string { return "0,1" })
	p.write("config.yaml", `
name: later
from: ["tune.db#default"]
parameters: {x: {type: int, min: 0, max: 999}}
command: [sh, -c, 'echo loss=$(( ($0 < 13 ? 1000 : 800) + $0 * 7 % 5 ))', "{trial.number}", "{x}"]
minimize: loss
noisy: true
trials: 24
seed: 1`)
	p.tune("run")
	study := p.reportAsCommands().study
	p.wantEqual("the drift", study.Drift, page.Drift{Trial: 13})
	p.wantEqual("the source", study.Sources[0].Name, "tune.db#default")
}

func TestReportHasTheCostAndTheCutOffs(t *testing.T) {
	p := ran(t, `
parameters: {slow: {type: bool, default: false}}
command: [sh, -c, 'if $1; then sleep 1000; fi', sh, "{slow}"]
minimize: wall_time
cost: wall_time`)
	cost := p.reportAsCommands().study.Cost
	var status struct{ Spent float64 }
	p.check(json.Unmarshal([]byte(p.tune("status", "--format=json")), &status))
	p.wantEqual("the sums", []float64{cost.Spent, cost.Each[0] + cost.Each[1]}, []float64{status.Spent, status.Spent})
	p.wantEqual("the cut-offs", cost.CutOff, []int{1})
}

func TestReportHasTheWorkloads(t *testing.T) {
	p := ran(t, `
parameters: {n: {type: int, min: 1, max: 2, default: 1}}
command: [sh, -c, 'case $0$1 in small2) echo 1;; large2) echo 12;; *) echo 10;; esac', "{workload}", "{n}"]
workloads: [small, large]
minimize: value
noisy: false`)
	answer := p.reportAsCommands().study.Answer
	p.wantEqual("the large one", answer.Workloads[2], []string{"large", "12", "10", "-2 (-20.0%)"})
	p.wantWithin(strings.Join(answer.Notes, " "), "It measured worse on large.")
}

func TestReportHasTheSimplestAndTheConfirmed(t *testing.T) {
	p := ran(t, `
parameters: {x: {type: int, min: 0, max: 9, default: 9}, idle: {type: int, min: 0, max: 999, default: 500}}
command: [sh, -c, 'echo loss=$(( 1 + $0 ))', "{x}", "--idle={idle}"]
minimize: loss
noisy: false
trials: 6
seed: 1`)
	simplified := p.tune("simplify")
	confirmed := p.tune("confirm", "-n", "4")
	answer := p.reportAsCommands().study.Answer
	p.wantWithin(confirmed, answer.Confirmations[0].Text)
	simplest := answer.Simplest
	p.wantWithin(simplified, strings.TrimSuffix(simplest.Notes[0], "."), simplest.Notes[1], "\n"+simplest.Command+"\n")
	p.wantEqual("the changes", len(simplest.Changes), 2)
	p.wantEqual("the default of x", simplest.Changes[1][2], "9")
}

func TestReportHasTheNotesAndTheCommandOfTuneBest(t *testing.T) {
	p := ran(t, `
parameters: {n: {type: int, min: 1, max: 99, default: 50}}
env: {DB_PW: leak-1}
command: [sh, -c, 'echo loss=$(( $1 + $4 % 7 ))', --max-token, "{n}", --password, leak-2, "{trial.seed}"]
minimize: loss
noisy: true
trials: 8
seed: 1`)
	r := p.reportAsCommands()
	best := r.study.Answer.Rows[0]
	p.wantWithin(r.details[best].Command, "--max-token "+*r.column("n").Texts[best], "***")
	p.wantWithin(strings.Join(r.study.Answer.Notes, " "), "also needs DB_PW", "Confirmed: a gain")
	if r.study.Answer.Estimate == nil || strings.Contains(r.html, "leak-") {
		t.Errorf("it lacks the estimate, or has a secret: %+v", r.study.Answer)
	}
}

func TestReportHasOutputOnlyOnRequest(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
parameters: {n: {type: int, min: 1, max: 9}}
env: {DB_PW: leak-1}
command: sh talk.sh {trial.number} {n} --password=leak-2
minimize: loss
noisy: false
trials: 5`)
	p.write("talk.sh", `
printf '\033[31mprivate\033[0m \377\007%s %s https://me:leak-3@host\n' $DB_PW $3
case $1 in
2) echo "private1=1 loss: 0,5" ;;
3) echo "private2=1" ;;
4) yes "private filler" | head -n 9000; echo loss=4 ;;
*) echo loss=$2 ;;
esac`)
	p.tune("run")
	p.wantWithin(p.tune("trials", "--format=csv"), "private1", "private2")

	r := p.report()
	if found := regexp.MustCompile(`.{0,40}(private[ \d]|leak-)`).FindString(r.html); found != "" {
		t.Errorf("the file has %s", found)
	}
	p.wantWithin(*r.column("trial.reason").Texts[1], "cannot read loss in …")
	p.wantWithin(r.details[0].LogNote, "--logs")

	r = p.report("--logs")
	p.wantColumnsAsCSV(r)
	p.wantWithin(*r.details[0].Log, "private \uFFFD$DB_PW --password=*** https://me:***@host\n")
	end := *r.details[3].Log
	isEnd := strings.HasPrefix(end, "private filler\n") && strings.HasSuffix(end, "loss=4\n") && len(end) <= 16<<10
	if !isEnd || !utf8.ValidString(r.html) || strings.Contains(r.html, "leak-") {
		t.Errorf("the file has a secret, or the end of a long log is %q", end)
	}
	p.wantEqual("the notes", []string{r.details[0].LogNote, r.details[3].LogNote},
		[]string{"", "This is only the end. To see the rest: tune logs 4"})
}

func TestReportHasTheStudiesThatWereAskedFor(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	for _, name := range []string{"first", "second", "third"} {
		p.tune("run", "--name", name, "-p", "x=1..2", "--minimize", "value", "--", "echo", "{x}")
	}
	for args, want := range map[string]page.Report{
		"":                                       {Studies: []string{"first", "second", "third"}},
		"--name second":                          {Studies: []string{"second"}, LeftOut: 2},
		"--name third --all":                     {Studies: []string{"third", "first", "second"}},
		"--name third --with first --with third": {Studies: []string{"third", "first"}, LeftOut: 1},
		"--with third --with second":             {Studies: []string{"third", "second"}, LeftOut: 1},
	} {
		r := p.report(strings.Fields(args)...)
		want.First = want.Studies[0]
		want.Made = r.Made
		p.wantEqual(args, r.Report, want)
		for i, name := range want.Studies {
			var study page.Study
			p.decodeBlock(r.html, fmt.Sprint("study-", i), &study)
			p.wantEqual("the name", study.Name, name)
		}
		p.wantEqual("the blocks", strings.Count(r.html, `id="study-`), len(want.Studies))
	}
	misspelt := p.start("report", "--with", "secnod")
	p.wait(misspelt, 2)
	p.wantWithin(misspelt.stderr.String(), "did you mean second?")
	p.wait(p.start("report", "--name", "fourth"), 2)
}

func TestReportOfManyTrialsLeavesNoneOut(t *testing.T) {
	config := oneWholeNumber + "minimize: loss\ncommand: echo {x} " + strings.Repeat("--option ", 200)
	p := imported(t, config, "x,loss", 1000, func(i int) string { return fmt.Sprintf("%d,%d", i, 1000-i) })
	r := p.reportAsCommands()
	p.wantWithin(r.details[998].Command, "echo 998 --option")
	if commands := len(r.details) * len(r.details[0].Command); len(r.html) > commands {
		t.Errorf("the file has %d bytes, for %d of commands", len(r.html), commands)
	}
}

// Whatever the trials hold, the page has no hole in it.
func TestReportOfAwkwardStudies(t *testing.T) {
	for _, values := range [][]string{
		{},
		{"failed"},
		{"0"},
		{"1", "1", "1", "1", "1", "1", "1"},
		{"1e308", "-1e308", "0", "5", "1e-320", "failed", "3", "4"},
		{"1e-300", "2e-300", "5e-300", "3e-300", "9e-300", "4e-300", "7e-300"},
		{"1", "2", "3", "4", "5", "6", "1e300"},
	} {
		for _, goal := range []string{"minimize: v", "maximize: v\nnoisy: true\ncost: v"} {
			t.Run(fmt.Sprint(values, goal), func(t *testing.T) {
				config := "parameters: {x: {type: float, min: 1, max: 9}, " +
					"k: {type: int, min: 2, max: 2}, c: {type: bool, when: x > 4}}\n" + goal
				p := imported(t, config, "x,k,c,v", len(values), func(i int) string {
					return fmt.Sprintf("%d,2,%v,%s", 1+i, i%2 == 0, values[i])
				})
				p.tune("ask", "-n", "2", "--format=json")
				p.tune("status", "--format=json")
				_, data, _ := strings.Cut(p.reportAsCommands().html, "<body>")
				if hole := regexp.MustCompile(`.{0,40}(NaN|Inf\b|ZgotmplZ|%!).{0,20}`).FindString(data); hole != "" {
					t.Error(hole)
				}
			})
		}
	}
}
