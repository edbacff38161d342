package metric

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const diskReport = `note: the depth is capped at 1
{
  "version" : "disk-3.33",
  "jobs" : [
    {
      "options" : {
        "command" : "run --iops 9 iops=8"
      },
      "read" : {
        "iops" : 19692.5,
        "clat_ns" : {
          "percentile" : {
            "99.000000" : 134144,
            "99.500000" : 144384
          }
        }
      },
      "write" : {
        "iops" : 0.000000
      },
      "trim" : {
        "iops" : 0.000000
      },
      "usr_cpu" : 8.25
    }
  ]
}
`

const twoCommands = `{
  "results": [
    {
      "command": "a",
      "mean": 0.5,
      "times": [
        0.4,
        0.6
      ]
    },
    {
      "command": "b",
      "mean": 0.25
    }
  ]
}`

func byPath(path string) Spec { return Spec{Name: "x", JSON: path} }

func checkJSON(t *testing.T, spec Spec, output, want string) {
	t.Helper()
	for _, lineBreak := range []string{"\n", "\r\n"} {
		for _, piece := range []int{1, 7, 1 << 20} {
			r, _ := read(spec, piece, strings.ReplaceAll(output, "\n", lineBreak))
			if !says(r, want) {
				t.Fatalf("%+v of %.200q by %d: got %v (%v), want %s", spec, output, piece, r.Value, r.Err, want)
			}
		}
	}
}

func TestJSONByName(t *testing.T) {
	loss := Spec{Name: "loss"}
	for output, want := range map[string]string{
		`12:00:01 [INFO] done {"loss": 0.1, "val loss": 2} ok`:              "0.1",
		`{"loss": 0.1, "note": "the loss 5 was before"}`:                    "0.1",
		`{"msg": "epoch 3 loss: 0.2"}`:                                      "0.2",
		`loss 0.2 with {"lr": 0.1, "loss": "mse"}`:                          "0.2",
		`loss 0.2 {"loss": 0.3}`:                                            "loss",
		`{"loss": "1.5e-3"}`:                                                "0.0015",
		`{"loss": "1.2k"}`:                                                  "1200",
		`{"loss": "3 of 10"}`:                                               "not a plain number",
		`{"lo\u0073s": 4}`:                                                  "4",
		`{"loss": NaN}`:                                                     "NaN",
		`{"loss": -Infinity}`:                                               "-Inf",
		`{"loss": 1,}`:                                                      "1",
		`{"a": {"loss": 1}, "b": {"loss": 1.0}}`:                            "1",
		`{"a": {"loss": 1}, "b": {"loss": 2}}`:                              "(a.loss is 1, b.loss is 2)",
		`{"a b": {"loss": 1}, "b": {"loss": null}}`:                         "`json: \"a b.loss\"`",
		`{"loss": 1, "loss": 2}`:                                            "print it once",
		`[{"loss": 1}, {"loss": 2}]`:                                        "`step`",
		`[` + strings.Repeat(`{"loss": 1}, `, 20) + `{"loss": 2}]`:          "20.loss is 2",
		`{"train": {"loss": 1}}` + "\n" + `{"val": {"loss": 2}}`:            "`json: train.loss`",
		`{"loss": 2}` + "\n" + `{"loss": 1}` + "\n" + `{"end": {"loss":1}}`: "1",

		`{'t': datetime(2020, 1, 2), 'm': <Net>, 'loss': tensor(0.5, device='cuda:0')}`: "0.5",
		"{'a': {'loss': 1},\n 'b': {0: True, 'loss': 2}}":                               "`json: a.loss`",
		"{'loss': 0.5,\n 'w': array([[1, 2],\n       [3, 4]])}":                         "0.5",
		"{'w': array([[1, 2],\n       [3, 4]]),\n 'loss': 0.5}":                         "0.5",
	} {
		checkJSON(t, loss, output, want)
	}
	checkJSON(t, Spec{Name: "value"}, "7\n"+twoCommands, "7")
	checkJSON(t, Spec{Name: "usr_cpu"}, diskReport, "8.25")
	checkJSON(t, Spec{Name: "iops"}, diskReport, "jobs.0.trim.iops is 0): give it the one you mean, "+
		"as in `json: jobs.0.read.iops`")
	checkJSON(t, Spec{Name: "mean"}, twoCommands, "(results.0.mean is 0.5, results.1.mean is 0.25)")
}

func TestJSONByPath(t *testing.T) {
	for _, c := range []struct{ path, output, want string }{
		{"jobs.0.read.iops", diskReport, "19692.5"},
		{"jobs.-1.read.clat_ns.percentile.99.000000", diskReport, "134144"},
		{"jobs.0.read.clat_ns.percentile.99", diskReport, "percentile has 99.000000, 99.500000"},
		{"jobs.0.reed.iops", diskReport, "jobs.0 has options, read, write, trim, usr_cpu"},
		{"jobs.0.read", diskReport, "jobs.0.read has iops, clat_ns"},
		{"jobs.1.read.iops", diskReport, "jobs has 0"},
		{"iops", diskReport, "the JSON has version, jobs"},
		{"version", diskReport, "there is no number at version"},
		{"x", "x: 1", "there is no JSON document"},
		{"results.-1.mean", twoCommands, "0.25"},
		{"results.-2.times.-1", twoCommands, "0.6"},
		{"results.-1.times.-1", twoCommands, "not printed"},
		{"results.-3.mean", twoCommands, "not printed"},
		{"1", "[3, 4]\n", "4"},
		{"0", "[3, 4]\n[1] done", "3"},
		{"val.loss", `{"val": {"loss": 1}}` + "\n" + `{"train": {"loss": 2}}` + "\nx: 3", "1"},
		{"a.b", `{"a.b": 1, "a": {"b": 2}}`, "several values"},
	} {
		checkJSON(t, byPath(c.path), c.output, c.want)
	}
}

func TestTextThatLooksLikeJSON(t *testing.T) {
	starts := []string{
		"[train] begins", "[1] 4711", "[1,", "[", "progress [", "{", "func() {", `{"`, `["a`, `{"a`, `{"a"`, `{"a":`,
		`{"a": 1,`, `{"loss": 9, "a": "cut`, `{"loss": 9`, "{\n  \"a\": [\n    1,", "{\n  \"loss\": 9,", "{'a': (1,",
		strings.Repeat("[", 1000), strings.Repeat(`{"a":`, 1000),
	}
	for _, start := range starts {
		checkJSON(t, Spec{Name: "loss"}, start+"\nloss: 0.2\n", "0.2")
		checkJSON(t, Spec{Name: "loss"}, start+"\n  loss 0.2\n", "0.2")
		checkJSON(t, Spec{Name: "loss"}, start+"\n[3] {\"loss\": 0.3}\n{\"loss\": 0.2}\n", "0.2")
		checkJSON(t, Spec{Name: "value"}, start+"\n0.2\n", "0.2")
		if start != "[" && start != "[1," { // those are just how an array of records starts
			checkJSON(t, Spec{Name: "loss"}, start+"\n{\"loss\": 0.2}\n", "0.2")
			checkJSON(t, byPath("loss"), start+"\n{\"loss\": 0.2}\n", "0.2")
		}
	}
}

// Wherever a document is cut off or a log line gets into it, it gives the right number or none.
func TestBrokenJSONIsNotMisread(t *testing.T) {
	for _, c := range []struct {
		spec           Spec
		document, want string
	}{
		{Spec{Name: "iops"}, diskReport, "refused"},
		{Spec{Name: "mean"}, twoCommands, "refused"},
		{Spec{Name: "usr_cpu"}, diskReport, "8.25"},
		{byPath("jobs.0.read.iops"), diskReport, "19692.5"},
		{byPath("results.-1.mean"), twoCommands, "0.25"},
		{Spec{Name: "loss"}, `{"loss": 0.125}`, "0.125"},
		{Spec{Name: "iops"}, `{"read": {"iops": 15}, "write": {"iops": 0}, "end": 1}`, "refused"},
	} {
		for cut := strings.Index(c.document, `":`) + 2; cut < len(c.document); cut++ {
			head, tail := c.document[:cut], c.document[cut:]
			for _, output := range []string{head, head + "WARNING: slow\n" + tail, head + "\n[12] slow\n" + tail} {
				if r, _ := read(c.spec, 1<<20, output); r.Err == nil && !says(r, c.want) {
					t.Fatalf("%+v is %v in\n%s", c.spec, r.Value, output)
				}
			}
		}
	}
}

func TestJSONCurves(t *testing.T) {
	const (
		records = `{"log": [{"loss": 3, "epoch": 10}, {"epoch": 20}, {"epoch": 30, "loss": 2}]}`
		nested  = `{"epoch": 5, "train": {"loss": 9}, "val": {"loss": 3}}` + "\n" + `{"val": {"loss": 2}, "epoch": 7}`
		splits  = `{"on": "val", "loss": 3}` + "\n" + `{"on": "train", "loss": 9}` + "\n" + `{"on": "val", "loss": 2}`
		folds   = `[[{"epoch": 1, "loss": 3}], [{"epoch": 2, "loss": 2}]]`
	)
	for _, c := range []struct {
		spec   Spec
		output string
		want   []float64 // nil if it is refused
	}{
		{Spec{Name: "loss", Step: "epoch"}, records, []float64{10, 3, 30, 2}},
		{Spec{Name: "loss"}, records, nil},
		{Spec{Name: "loss", Step: "n"}, `[{"n": 1, "on": "train", "loss": 3}, {"n": 1, "on": "val", "loss": 4}]`, nil},
		{Spec{Name: "loss", Step: "epoch"}, folds, nil},
		{Spec{Name: "x", JSON: "log.-1.loss", Step: "epoch"}, records, []float64{30, 2}},
		{Spec{Name: "x", JSON: "val.loss", Step: "epoch"}, nested, []float64{5, 3, 7, 2}},
		{Spec{Name: "loss", Line: `"val"`}, splits, []float64{1, 3, 2, 2}},
		{Spec{Name: "x", JSON: "loss", Line: `"val"`}, splits, []float64{1, 3, 2, 2}},
		{Spec{Name: "usr_cpu"}, diskReport + diskReport, []float64{1, 8.25, 2, 8.25}},
	} {
		curve, err := curveOf(c.spec, c.output)
		if (err != nil) != (c.want == nil) || err == nil && !slices.Equal(curve, c.want) {
			t.Errorf("%+v of %.60q: got %v (%v), want %v", c.spec, c.output, curve, err, c.want)
		}
	}
}

func TestLongJSONIsNotHeld(t *testing.T) {
	filler := `{"id": 12345, "text": "` + strings.Repeat("word ", 400) + `"}, `
	document := []byte(`{"first": 1, "rows": [` + strings.Repeat(filler, 5000) + `{"id": 7}], "loss": 0.25}` + "\n")
	for _, c := range []struct {
		spec Spec
		want string
	}{
		{Spec{Name: "loss"}, "0.25"},
		{Spec{Name: "first"}, "1"},
		{Spec{Name: "id"}, "several values"},
		{byPath("rows.-1.id"), "7"},
	} {
		var reading Reading
		allocated := allocatedBy(func() {
			r, _ := NewReader([]Spec{c.spec}, Hooks{})
			for piece := range slices.Chunk(document, 30_000) {
				_, _ = r.Output(stdout).Write(piece)
			}
			reading = r.Close()[0]
		})
		if !says(reading, c.want) || allocated > uint64(len(document)/5) {
			t.Errorf("%+v: got %v (%v), with %d bytes allocated", c.spec, reading.Value, reading.Err, allocated)
		}
	}
}

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// However an output is cut into pieces, a query reads the same.
func FuzzJSONQuery(f *testing.F) {
	f.Add(twoCommands, "results.-2.times.-1", uint8(3))
	f.Add(`{"log": [{"x": 3, "n": 1}, {"n": 2, "a": {"x": "2ms"}}], "x": NaN}`, "log.-1.x", uint8(0))
	f.Add("{'x': 1,\n 2: [", "x", uint8(0))
	f.Fuzz(func(t *testing.T, output, path string, piece uint8) {
		for _, spec := range []Spec{{Name: "x"}, {Name: "x", Step: "n"}, {Name: "x", JSON: path, Step: "n"}} {
			whole, wholeCurve := read(spec, 1<<20, output)
			cut, cutCurve := read(spec, 1+int(piece), output)
			if len(output) < longestLine && fmt.Sprint(whole, wholeCurve) != fmt.Sprint(cut, cutCurve) {
				t.Errorf("%v %v whole, and %v %v in pieces", whole, wholeCurve, cut, cutCurve)
			}
		}
	})
}

// A line is read the same whether or not it fits the template of the one before.
func FuzzJSONTemplate(f *testing.F) {
	f.Add(`12:01 [7] {"n": 9, "t": "a-1", "a": {"x": 0.5}}`, `12:02 [8] {"n": 10, "t": "a-22", "a": {"x": -1e-3}}`)
	f.Add(`{"top1": 1, "x": 2, "n": 1}`, `{"top5": 1, "x": 2-1, "n": 1e999}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, spec := range []Spec{{Name: "x"}, {Name: "x", Step: "n"}, {Name: "y", JSON: "a.x", Step: "n"}} {
			readWith := func(learns bool) string {
				var curve []float64
				r, _ := NewReader([]Spec{spec}, Hooks{
					Step: func(_ string, step, value float64) { curve = append(curve, step, value) },
				})
				for line := range strings.Lines(first + "\n" + second + "\n") {
					_, _ = r.Output(stdout).Write([]byte(line))
					template := &r.trackers[0].cursors[stdout].json.template
					template.isValid = template.isValid && learns
				}
				reading := r.Close()[0]
				return fmt.Sprint(reading.Value, reading.Err == nil, curve)
			}
			if fitted, scanned := readWith(true), readWith(false); fitted != scanned {
				t.Errorf("%+v: %s by the template, and %s without", spec, fitted, scanned)
			}
		}
	})
}

func BenchmarkJSON(b *testing.B) {
	const record = `{"epoch": 3, "step": 1200, "loss": 0.12345678901234567, "lr": 0.001, "val": {"acc": 0.91}}` + "\n"
	for _, c := range []struct {
		name, line string
		spec       Spec
	}{
		{"short", `{"epoch": 3, "loss": 0.12345, "acc": 0.91}` + "\n", Spec{Name: "loss"}},
		{"name", record, Spec{Name: "loss"}},
		{"step", record, Spec{Name: "loss", Step: "step"}},
		{"path", record, byPath("val.acc")},
		{"varied", record + strings.Replace(record, "0.001", `"off"`, 1), Spec{Name: "loss"}},
		{"indented", diskReport, Spec{Name: "usr_cpu"}},
		{"brackets", "[2027-01-04 12:00:01] [INFO] loading shard 17 of 4096 from the cache\n", Spec{Name: "loss"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			chunk := bytes.Repeat([]byte(c.line), 1000)
			r, _ := NewReader([]Spec{c.spec}, Hooks{})
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				_, _ = r.Output(stdout).Write(chunk)
			}
		})
	}
}
