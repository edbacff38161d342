package metric

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// read feeds outputs to a reader in pieces of the given size.
func read(spec Spec, piece int, outputs ...string) (Reading, []float64) {
	var curve []float64
	r, _ := NewReader([]Spec{spec}, Hooks{
		Step: func(_ string, _, v float64) { curve = append(curve, v) },
	})
	for i, output := range outputs {
		for p := range slices.Chunk([]byte(output), piece) {
			_, _ = r.Output(i).Write(p)
		}
	}
	return r.Close()[0], curve
}

// says reports whether a reading has the wanted value or, if words are wanted, an error with them.
func says(r Reading, want string) bool {
	if _, err := strconv.ParseFloat(want, 64); err == nil {
		return r.Err == nil && fmt.Sprint(r.Value) == want
	}
	return r.Err != nil && strings.Contains(r.Err.Error(), want)
}

func TestReadsWhatProgramsPrint(t *testing.T) {
	loss, value := Spec{Name: "loss"}, Spec{Name: "value"}
	long := strings.Repeat("x 1, ", 40_000)
	for _, c := range []struct {
		spec           Spec
		stdout, stderr string
		want           string // a value, or part of an error
	}{
		{loss, "loss: 0.1", "", "0.1"},
		{loss, "loss=-7.5e-05\r\n", "", "-7.5e-05"},
		{loss, `{"loss":888,"val_loss":2}`, "", "888"},
		{loss, "{'loss': np.float64(.5)}", "", "0.5"},
		{loss, "epoch 3 | loss 0.1 | acc 91%", "", "0.1"},
		{loss, "loss 0.3 min 0.1\nloss 0.2 ms=4", "", "0.2"},
		{loss, "val_loss: 1 val/loss: 2 val-loss: 3 val.loss: 4", "", "not printed"},
		{loss, "loss2: 5 loss_x: 6 --loss 7 loss: mse", "", "not printed"},
		{Spec{Name: "val loss"}, "train loss 1, val loss 2.", "", "2"},
		{loss, "Val loss: 2\ntrain loss: 1", "", "`loss: {line: Val}`"},
		{loss, "val loss: 2\nval loss: 1\nfinal Val loss: 0.5", "", "0.5"},
		{Spec{Name: "acc"}, "acc 91%", "", "91"},
		{loss, "loss: 1,234.5", "", "1234.5"},
		{loss, "loss = 1.0D+02", "", "100"},
		{loss, "loss: −2", "", "-2"},
		{loss, "\x1b[1;32mloss\x1b[0m: \x1b]8;;x\x1b\\1\x1b(B2\x1b[m", "", "12"},
		{loss, strings.Repeat("\r 10%|█| loss=9", 8000) + "\r100%|█|loss=3]", "", "3"},
		{loss, long + "loss: 4, " + long, "", "4"},
		{loss, "loss: 4 " + long + "loss: 5", "", "two different values"},
		{loss, "loss: 1", "loss: 2", "1"},
		{loss, "", "loss: 2", "2"},
		{loss, "loss: 1\nloss: -nan", "", "NaN"},
		{loss, "loss: 1\n{\"loss\": null}", "", "NaN"},
		{loss, "loss: 1e999", "", "+Inf"},
		{loss, "loss: nan\nloss: 1", "", "1"},
		{loss, "loss: 0,5", "", "decimal mark"},
		{loss, "loss: 1.234,5", "", "decimal mark"},
		{loss, "loss: 1\nloss: 1.2.3", "", "not a plain number"},
		{loss, "loss: 3/10", "", "not a plain number"},
		{loss, "loss: 1:23", "", "not a plain number"},
		{loss, "loss: 0x1f", "", "not a plain number"},
		{loss, "loss: 1_000", "", "not a plain number"},
		{loss, "loss: 1 234", "", "not a plain number"},
		{loss, "loss: 1\nloss: diverged", "", "has no number"},
		{loss, "loss: 1\nloss: ", "", "has no number"},
		{loss, "loss: mse\nloss: 1, (loss: mse)", "", "1"},
		{loss, "loss: 1s 500ms", "", "1.5"},
		{loss, "loss: 1 minute, 30 seconds", "", "90"},
		{loss, "loss: 1 day, 2:03:04", "", "93784"},
		{loss, "loss: 1.5×10^-3", "", "not a plain number"},
		{loss, "loss: 1\u202f234.5", "", "not a plain number"},
		{loss, "loss: 87 / 100", "", "not a plain number"},
		{loss, "loss: 0.9\b\b\b0.1", "", "not a plain number"},
		{loss, "loss: 900 kilobytes\nloss: 1.2 megabytes", "", "1200"},
		{loss, "loss 50 b 1\nloss 40", "", "40"},
		{value, "using the default value 3\n0.25", "", "0.25"},
		{loss, "train loss 1 val loss 2", "", "'train loss' or 'val loss'"},
		{loss, "loss 1 (loss=1.0)", "", "1"},
		{loss, "loss: 900ms\nloss: 1.2s", "", "1200"},
		{loss, "loss: 1.2 s\nloss: 900 ms", "", "0.9"},
		{loss, "loss: 2 ms/step\nloss: 1 s/step", "", "1000"},
		{loss, "loss\t1m30.5s", "", "90.5"},
		{loss, "loss: 1 h 2 min 3 s", "", "3723"},
		{Spec{Name: "loss", Unit: "ms"}, "loss: 7\nloss: 2s", "", "2000"},
		{loss, "loss: 900 kB\nloss: 1.2 MB", "", "1200"},
		{loss, "loss: 900\nloss: 1.2k", "", "1200"},
		{loss, "loss: 2 it/s\nloss: 2 s/it", "", "unit has changed"},
		{Spec{Name: "loss", Take: Min}, "loss 3\nloss 1\nloss 2", "", "1"},
		{Spec{Name: "loss", Take: Min}, "loss 3\nloss nan", "", "NaN"},
		{Spec{Name: "loss", Take: Mean}, "loss 3\nloss 1", "", "2"},
		{Spec{Name: "loss", Take: First}, "loss 3\nloss 1", "", "3"},
		{value, "1\n  42 \r\ndone in 3 s\n1,2,3\n", "7", "42"},
		{value, "value: 1\n2", "", "1"},
		{value, "1\n0,5", "", "decimal mark"},
		{value, "1\nnan", "", "NaN"},
		{value, "", "7", "not printed"},
		{Spec{Name: "p99", Regex: `p99 took (\S+) ms`}, "p50 took 1 ms, p99 took 2.5 ms", "", "2.5"},
		{Spec{Name: "x", Regex: `^\d+,([\d.]+),`}, "1,2.5,3", "", "2.5"},
		{Spec{Name: "x", Regex: `x=([\d.]+)`}, "x=7.5e-05", "", "not a plain number"},
		{Spec{Name: "x", Regex: `([\d.]+) dB`}, "-7.5 dB", "", "not a plain number"},
	} {
		for _, piece := range []int{1, 7, 1 << 20} {
			r, _ := read(c.spec, piece, c.stdout, c.stderr)
			if !says(r, c.want) {
				t.Errorf("%.60q in pieces of %d: got %v (%v), want %s", c.stdout, piece, r.Value, r.Err, c.want)
			}
		}
	}
}

func TestEachLineIsOneStep(t *testing.T) {
	const redrawn = "loss 9\rloss 3\r\nother\nloss 8\rloss 2\rdone\nloss 1"
	_, curve := read(Spec{Name: "loss"}, 5, redrawn, "loss 3\nloss 2\n")
	if !slices.Equal(curve, []float64{3, 2, 1}) {
		t.Errorf("the curve is %v", curve)
	}
}

func TestAnyFloatReadsBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		want := math.Float64frombits(rng.Uint64())
		printed := strconv.FormatFloat(want, "efgE"[rng.IntN(4)], -1, 64)
		r, _ := read(Spec{Name: "x"}, 64, "x="+printed+", y=2")
		if r.Err != nil || r.Value != want && !math.IsNaN(want) {
			t.Fatalf("%s reads as %v (%v)", printed, r.Value, r.Err)
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	r, _ := NewReader([]Spec{{Name: "loss"}}, Hooks{})
	for _, filler := range []string{"x", "\x1b]", "\x1b[1"} {
		for range 200 {
			_, _ = r.Output(0).Write(bytes.Repeat([]byte(filler), 20_000))
		}
	}
	if size := cap(r.streams[stdout].buffer); size > 4*longestLine {
		t.Errorf("the buffer has grown to %d bytes", size)
	}
}

func TestAnOpenQuoteIsNotKeptForGood(t *testing.T) {
	output := "n,note,loss\n1,\"a\n" + strings.Repeat("more\n", longestLine) + "2,b,4\n"
	if r, _ := read(Spec{Name: "loss"}, 1<<12, output); !says(r, "4") {
		t.Errorf("got %v (%v)", r.Value, r.Err)
	}
}

// However the output is cut into pieces, the reading is the same.
func FuzzReader(f *testing.F) {
	seeds := []string{"value: 1,234.5ms\r\n\x1b[0mvalue 2 min 3 s", "1e5\nvalue='tensor(nan)'", "p 1.5 ms"}
	for _, seed := range seeds {
		f.Add(seed, uint8(3))
	}
	f.Fuzz(func(t *testing.T, output string, piece uint8) {
		for _, spec := range []Spec{{Name: "value"}, {Name: "p", Regex: `p (\S*)`}} {
			whole, wholeCurve := read(spec, 1<<20, output)
			cut, cutCurve := read(spec, 1+int(piece), output)
			if len(output) < longestLine && fmt.Sprint(whole, wholeCurve) != fmt.Sprint(cut, cutCurve) {
				t.Errorf("%v %v whole, and %v %v in pieces", whole, wholeCurve, cut, cutCurve)
			}
		}
		Names(Plain([]byte(output)))
	})
}

func BenchmarkReader(b *testing.B) {
	for _, c := range []struct {
		name, line string
		spec       Spec
	}{
		{"chatter", "INFO loading shard 17 of 4096 from the cache\n", Spec{Name: "value"}},
		{"metrics", "epoch 3 | loss 0.12345 | acc 91%\n", Spec{Name: "loss"}},
		{"colours", "\r\x1b[32m 45%\x1b[0m|████      | 450/1000 [00:12, loss=0.123]", Spec{Name: "loss"}},
		{"stamps", "2027-01-04 12:00:01,123 INFO epoch 3 step 1200 loss=0.12345 lr=0.001\n", Spec{Name: "loss"}},
		{"levels", "INFO epoch 3 loss=0.12345 lr=0.001\nWARNING epoch 4 loss=0.2345 lr=0.001\n", Spec{Name: "loss"}},
		{"remarks", "epoch 3 loss=0.12345 lr=0.001 new best\nepoch 4 loss=0.2345 lr=0.001\n", Spec{Name: "loss"}},
		{"line", "epoch 3 | valid | loss 0.12345 | acc 91%\n", Spec{Name: "loss", Line: "valid", Step: "epoch"}},
		{"benchmark", "BenchmarkPack-4 \t  812345\t      1480 ns/op\t     192 B/op\t       5 allocs/op\n",
			Spec{Name: "ns/op"}},
		{"drawn pairs", "|    ep_rew_mean     | 37.5     |\n", Spec{Name: "ep_rew_mean"}},
		{"drawn rows", "│ epoch │ loss │ acc │\n\n│    12 │ 0.12345 │ 0.9123 │\n", Spec{Name: "loss"}},
		{"delimited", "epoch,step,loss,acc\n\n12,4800,0.123456789,0.912345678\n", Spec{Name: "loss"}},
		{"ragged", "epoch,step,loss,acc\n\n12,4800,0.123456789,0.912345678\n13,4801,0.12345678,0.91234567891\n",
			Spec{Name: "loss"}},
		{"aligned", "   Class   Images   mAP50   mAP75\n\n     all      200   0.575   0.412\n", Spec{Name: "mAP50"}},
		{"regex on each", "p50 took 1 ms, p99 took 2.5 ms\n", Spec{Name: "p99", Regex: `p99 took (\S+) ms`}},
		{"one line", "0.123, 0.456, ", Spec{Name: "loss"}},
		{"regex", "INFO loading shard 17 of 4096 from the cache\n", Spec{Name: "p99", Regex: `(\S+) ms at p99`}},
	} {
		b.Run(c.name, func(b *testing.B) {
			header, row, hasHeader := strings.Cut(c.line, "\n\n")
			if !hasHeader {
				header, row = "", c.line
			}
			chunk := withRandomDigits(strings.Repeat(row, 1000))
			r, _ := NewReader([]Spec{c.spec}, Hooks{})
			_, _ = r.Output(0).Write([]byte(header + "\n"))
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				_, _ = r.Output(0).Write(chunk)
			}
		})
	}
}

// withRandomDigits changes each digit that follows two others, so that the numbers differ from line to line.
func withRandomDigits(text string) []byte {
	rng := rand.New(rand.NewPCG(1, 2))
	changed := []byte(text)
	for i := range changed {
		if isDigit(at(changed, i-2)) && isDigit(at(changed, i-1)) && isDigit(changed[i]) {
			changed[i] = "0123456789"[rng.IntN(10)]
		}
	}
	return changed
}
