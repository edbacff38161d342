package metric

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
)

// A layoutCase is some output, and for each metric its value or part of its error.
// A metric is its name, and perhaps " ~ " and its line.
type layoutCase struct {
	name, output string
	want         map[string]string
}

type wants = map[string]string

const refused = "two readings"

func specOf(metric string) Spec {
	name, line, _ := strings.Cut(metric, " ~ ")
	return Spec{Name: name, Line: line}
}

func checkLayouts(t *testing.T, cases []layoutCase) {
	t.Helper()
	for _, c := range cases {
		for metric, want := range c.want {
			for _, output := range []string{c.output, strings.ReplaceAll(c.output, "\n", "\r\n")} {
				r, _ := read(specOf(metric), 11, output)
				if !says(r, want) {
					t.Errorf("%s, %s: got %v (%v), want %s", c.name, metric, r.Value, r.Err, want)
					break
				}
				if want == refused {
					checkRemedies(t, r.Err, output)
				}
			}
		}
	}
}

var pasted = regexp.MustCompile("`([^`]*: \\{[^`]*\\})`")

// checkRemedies pastes each remedy of a message. It must be YAML, and its line must have the metric.
func checkRemedies(t *testing.T, refusal error, output string) {
	t.Helper()
	for _, remedy := range pasted.FindAllStringSubmatch(refusal.Error(), -1) {
		var metrics map[string]struct{ Line string }
		if err := yaml.Unmarshal([]byte(remedy[1]), &metrics); err != nil {
			t.Errorf("%s: %v", remedy[1], err)
		}
		for name, keys := range metrics {
			r, _ := read(Spec{Name: name, Line: keys.Line}, 1<<20, output)
			if r.Err != nil {
				t.Errorf("with %s: %v", remedy[1], r.Err)
			}
		}
	}
}

var curves = []layoutCase{
	{"counters and a summary", "epoch 1 loss 0.5\nepoch 2 loss 0.4\nFinal loss: 0.3\n", wants{"loss": "0.3"}},
	{"one epoch and a summary", "epoch 1 loss 0.5\nfinal loss 0.3\n", wants{"loss": "0.3"}},
	{"before and after", "initial loss 9\nloss 5\nloss 4\nbest loss 3\n", wants{"loss": "3"}},
	{"steps and epochs", "step 10 loss 5\nstep 20 loss 4\nepoch 1 loss 4.5\nstep 30 loss 3\n", wants{"loss": "3"}},
	{"plurals", "after 1 epoch, loss 5\nafter 2 epochs, loss 4\n", wants{"loss": "4"}},
	{"remarks", "epoch 1 loss .5 (new best)\nepoch 2 loss .6 no gain\nepoch 3 loss .7\n", wants{"loss": "0.7"}},
	{"said again", "epoch 1 loss .5\nsaved model with loss .5\nepoch 2 loss .4\nsaved model with loss .4\n",
		wants{"loss": "0.4"}},
	{"stamps", `Sun Jan 31 11:59:59 PM [INFO] [pid 71] a3f9c2 train.py:40 loss=0.5 took 900 ms
Mon Feb  1 12:00:01 AM [WARNING] [pid 71] 7b20de train.py:44 loss=0.4 took 1.2 s
Mon Feb  1 12:00:02 AM [INFO] [pid 71] ff01ab train.py:40 loss=0.3 took 2 s
`, wants{"loss": "0.3", "took": "2000"}},
	{"glog", "I0104 17:00:01.123 140 a.py:3] loss = 2\nW0104 17:00:02.5 140 a.py:3] loss = 1\n", wants{"loss": "1"}},
	{"Keras", `Epoch 1/2
 1/10 [==>.......] - ETA: 1:02 - loss: 0.9 - accuracy: 0.5
10/10 [==========] - 1s 12ms/step - loss: 0.6 - accuracy: 0.7 - val_loss: 0.51
Epoch 1: val_loss improved from inf to 0.51000, saving model to best.keras
Epoch 2/2
 1/10 [==>.......] - ETA: 0s - loss: 0.5 - accuracy: 0.8
10/10 ━━━━━━━━━━ 0s 980us/step - loss: 4.5e-01 - accuracy: 0.8 - val_loss: 0.55
Epoch 2: val_loss did not improve from 0.51000
Best val_loss at epoch: 1
`, wants{"loss": "0.45", "val_loss": "0.55", "accuracy": "0.8"}},
	{"Lightning", "\rEpoch 0:   0%|    | 0/9 [00:00<?, ?it/s, v_num=3, val_loss=0.5]" +
		"\rEpoch 0: 100%|████| 9/9 [00:11<00:00,  1.20s/it, v_num=3, val_loss=0.4]" +
		"\rEpoch 1: 100%|████| 9/9 [00:01<00:00, 8.10it/s, v_num=3, val_loss=0.332]" + `
┏━━━━━━━━━━━━━━━━━┳━━━━━━━━━━━━━━┓
┃ Validate metric ┃ DataLoader 0 ┃
┡━━━━━━━━━━━━━━━━━╇━━━━━━━━━━━━━━┩
│    val_loss     │    0.2179    │
└─────────────────┴──────────────┘
`, wants{"val_loss": "0.2179"}},
	{"Trainer", `{'loss': 0.69, 'grad_norm': 1.2, 'learning_rate': 5e-05, 'epoch': 0.5}
{'eval_loss': 0.6, 'eval_runtime': 1.5, 'epoch': 1.0}
{'loss': 0.41, 'grad_norm': nan, 'learning_rate': 0.0, 'epoch': 1.5}
***** eval metrics *****
  eval_loss    =     0.5512
  eval_runtime = 0:00:01.23
`, wants{"loss": "0.41", "eval_loss": "0.5512"}},
	{"XGBoost", "[0]\ttrain-rmse:0.7+0.01\ttest-rmse:0.8+0.02\n[1]\ttrain-rmse:0.5+0.01\ttest-rmse:0.625+0.009\n",
		wants{"test-rmse": "0.625"}},
	{"LightGBM", `[10]	training's l2: 0.4	valid_1's l2: 0.5
[20]	training's l2: 0.2	valid_1's l2: 0.6
Early stopping, best iteration is:
[10]	training's l2: 0.4	valid_1's l2: 0.5
`, wants{"valid_1's l2": "0.5", "l2": "two different values"}},
	{"sysbench", `[ 1s ] thds: 1 eps: 812.4 lat (ms,95%): 11.9
[ 2s ] thds: 1 eps: 820.1 lat (ms,95%): 12.3
    events per second:   816.22
Latency (ms):
         95th percentile:                        1.30
`, wants{"lat (ms,95%)": "12.3", "events per second": "816.22", "95th percentile": "1.3"}},
	{"rates", "Total: 1480 ops/s 192 MB/s\n38.3 MiB transferred (3834.71 MiB/sec)\nstep 3 tokens/s 1500\n",
		wants{"ops/s": "1480", "MB/s": "192", "MiB/sec": "3834.71", "tokens/s": "1500"}},
	{"ab", `Requests per second:    2510.11 [#/sec] (mean)
Time per request:       3.984 [ms] (mean)
Time per request:       0.398 [ms] (mean, across all concurrent requests)
  99%      7
`, wants{"Requests per second": "2510.11", "99%": "7", "Time per request": refused}},
	{"time -v", "\tElapsed (wall clock) time (h:mm:ss or m:ss): 0:01.50\n\tMaximum resident set size (kbytes): 1844\n",
		wants{"Maximum resident set size (kbytes)": "1844", "(h:mm:ss or m:ss)": "1.5"}},
	{"a counter in a word", "epoch1 loss 5\nepoch2 loss 4\n", wants{"loss": "4"}},
	{"strides in a word", "it1: loss 6\nit50: loss 5\nit100: loss 4\nit150: loss 3\nit200: loss 2\n",
		wants{"loss": "2"}},
	{"workers", "step 1 [gpu3] loss 5\nstep 2 [gpu0] loss 4\nstep 3 [gpu7] loss 3\n", wants{"loss": "3"}},
	{"counted headings", "Epoch 1:\n  loss: 5\nEpoch 2:\nWARNING: slow\n  loss: 4\nResults:\n  loss: 3\n",
		wants{"loss": "3"}},
	{"counters under headings", "Warm up:\n  step 1 loss 5\nMain:\n  step 2 loss 4\n", wants{"loss": "4"}},
	{"a heading that has ended", "Settings:\nlr: 1\n\nloss: 5\nloss: 4\nResults:\nloss: 3\n", wants{"loss": "3"}},
	{"db_bench", "fillseq : 2.5 micros/op 400000 ops/sec 3.5 seconds\n",
		wants{"micros/op": "2.5", "ops/sec": "400000"}},
	{"rates and remarks", "bench: 1,234 ns/iter (+/- 56)\nstep 3 tok/s (avg): 15\n",
		wants{"ns/iter": "1234", "tok/s": "not printed"}},
	{"k6", "  http_reqs......: 1200  39.9/s\nchecks... 3 left\n", wants{"http_reqs": "1200", "checks": "not printed"}},
	{"Markdown", "**Accuracy**: 0.91\n- **F1:** 0.8\n", wants{"Accuracy": "0.91", "F1": "0.8"}},
	{"lists", "loss: [0.25]\nfolds: [0.1, 0.2]\n", wants{"loss": "0.25", "folds": "not printed"}},
	{"criterion", "fib 20    time:   [26.0 us 26.2 us 26.5 us]\n", wants{"time": "not printed"}},
}

func TestOneCurveIsReadWhateverSurroundsIt(t *testing.T) { checkLayouts(t, curves) }

var mixtures = []layoutCase{
	{"tags", "[train] loss 0.2\n[val] loss 0.5\n[test] loss 0.9\n", wants{"loss": refused, "loss ~ val": "0.5"}},
	{"equal by chance", "read: IOPS=10.5k\nwrite: IOPS=10.5k\n", wants{"IOPS": refused}},
	{"other tags", "12:00:01 fit: loss=0.2\n12:00:02 holdout: loss=0.5\n", wants{"loss": refused}},
	{"one step twice", "epoch 1 | loss 5.1\nepoch 1 | valid | loss 6.2\n",
		wants{"loss": refused, "loss ~ valid": "6.2"}},
	{"in turns", "step 9 loss 5\nstep 10 eval loss 6\nstep 19 loss 4\n", wants{"loss": refused}},
	{"two curves", "loss 5\nloss 4\nheld out loss 7\nheld out loss 6\n", wants{"loss": refused}},
	{"two lines", "latency 5\nworst latency 9\n", wants{"latency": refused}},
	{"a test after training", "epoch 1 train loss 2\nepoch 2 train loss 1\ntest loss 3\n", wants{"loss": refused}},
	{"a tag after the value", "step=1 loss=2 split=train\nstep=1 loss=3 split=dev\n", wants{"loss": refused}},
	{"a tag that names the step", "train 1 loss 2\ntest 1 loss 3\n", wants{"loss": refused}},
	{"JSON lines", `{"step": 1, "on": "train", "loss": 2}` + "\n" + `{"step": 1, "on": "dev", "loss": 3}`,
		wants{"loss": refused}},
	{"two bars", "Train: 100%|██| 9/9 [00:01, loss=2]\nVal: 100%|██| 3/3 [00:01, loss=3]\n", wants{"loss": refused}},
	{"folds", "fold 3: rmse=55.57\nfold 4: rmse=58.39\nCV rmse mean=56.98\n",
		wants{"rmse": refused, "rmse mean": "56.98"}},
	{"one fold", "fold 4: rmse=58.39\nCV rmse (5 folds): 56.98\n", wants{"rmse": refused}},
	{"no curve to sum up", "rmse: 58.39\nrmse std: 1.5\n", wants{"rmse": "58.39"}},
	{"fairseq", `2027-01-04 10:00:01 | INFO | train_inner | epoch 001:    100 / 200 loss=9.1, ppl=548, wps=9000
2027-01-04 10:00:09 | INFO | valid | epoch 001 | valid on 'valid' subset | loss 8.2 | ppl 294
2027-01-04 10:00:19 | INFO | train_inner | epoch 002:    100 / 200 loss=7.1, ppl=137, wps=9000
2027-01-04 10:00:29 | INFO | valid | epoch 002 | valid on 'valid' subset | loss 6.9 | ppl 119 | best_loss 6.9
`, wants{"loss": refused, "loss ~ valid": "6.9"}},
	{"pgbench", "tps = 910.5 (including connections establishing)\ntps = 920.1 (excluding connections establishing)\n",
		wants{"tps": refused}},
	{"fio", `  read: IOPS=15.2k, BW=59.4MiB/s (62.3MB/s)(594MiB/10001msec)
  write: IOPS=7600, BW=29.7MiB/s (31.1MB/s)(297MiB/10001msec); 0 zone resets
`, wants{"IOPS": refused, "IOPS ~ read": "15200"}},
	{"percentiles", "p50 latency: 3\np90 latency: 5\np99 latency: 9\n", wants{"latency": refused, "p90 latency": "5"}},
	{"a tag in a tag", "[p99] latency: 3\n[p99.9] latency: 9\n", wants{"latency": refused}},
	{"tags at each step", "epoch 1 top-1 acc .5\nepoch 1 top-5 acc .8\nepoch 2 top-1 acc .6\nepoch 2 top-5 acc .9\n",
		wants{"acc": refused, "acc ~ top-1": "0.6"}},
	{"headings with text", `  read: IOPS=15.2k
    slat (usec): min=1, avg=2.5
    clat (usec): min=3, avg=50.5
     | 99.00th=[  120], 99.50th=[  130]
  write: IOPS=7600
    slat (usec): min=1, avg=3.5
    clat (usec): min=3, avg=70.5
     | 99.00th=[  220], 99.50th=[  230]
`, wants{"avg ~ clat": refused, "avg ~ read:.*clat": "50.5", "99.00th": refused, "99.00th ~ write:": "220"}},
	{"nested headings", "Epoch 1:\n  train:\n    loss: 2\n  val:\n    loss: 5\n",
		wants{"loss": refused, "loss ~ train:": "2"}},
	{"sections", "[train]\nloss = 2\n\n[val]\nloss = 5\n", wants{"loss": refused, "loss ~ val:": "5"}},
	{"flush headings", "Training set:\nn: 9\nloss: 2\nTest set:\nn: 3\nloss: 5\n", wants{"loss": refused}},
	{"indented JSON", "{\n \"loss\": 2,\n \"on\": \"train\"\n}\n{\n \"loss\": 5,\n \"on\": \"val\"\n}\n",
		wants{"loss": refused, "loss ~ train": "2", "loss ~ val": "5"}},
	{"nested JSON", "{\n \"on\": \"a\",\n \"m\": {\"f\": 2}\n}\n{\n \"on\": \"b\",\n \"m\": {\"f\": 5}\n}\n",
		wants{"f": refused, "f ~ a": "2"}},
	{"labelled pairs", "[READ], Latency(us), 310.5\n[UPDATE], Latency(us), 420.5\n",
		wants{"Latency(us)": refused, "Latency(us) ~ READ": "310.5"}},
	{"old and new", "loss 0.5 -> 0.4, acc: 7 → 8\n", wants{"loss": "old and a new", "acc": "old and a new"}},
}

func TestTwoReadingsAreRefusedWithTheirRemedies(t *testing.T) { checkLayouts(t, mixtures) }

var benchmarks = []layoutCase{
	{"one", "goos: linux\nBenchmarkPack-4  812345  1480 ns/op  192 B/op  5 allocs/op\nPASS\nok  \tpack\t1.2s\n",
		wants{"ns/op": "1480", "B/op": "192", "allocs/op": "5", "BenchmarkPack-4": "not printed"}},
	{"counted", "BenchmarkPack \t 100\t 14.5 ns/op\t 0.25 hits\nBenchmarkPack \t 900\t 15.5 ns/op\t 0.5 hits\n",
		wants{"ns/op": "15.5", "hits": "0.5"}},
	{"several", "BenchmarkPack/n=1-4 \t 9\t 10 ns/op\nBenchmarkPack/n=10-4 \t 9\t 10 ns/op\n",
		wants{"ns/op": refused, "ns/op ~ n=10": "10"}},
	{"one that prints", "BenchmarkPack-4 \tready\nready\n  812345\t  1480 ns/op\t  192 B/op\n", wants{"ns/op": "1480"}},
	{"two packages", "pkg: a/x\nBenchmarkPack-4  90  10 ns/op\npkg: a/y\nBenchmarkPack-4  50  20 ns/op\n",
		wants{"ns/op": refused, "ns/op ~ a/x:": "10"}},
	{"in a log", "app-1 | BenchmarkPack-4  812345  1480 ns/op  192 B/op  5 allocs/op\n",
		wants{"ns/op": "1480", "B/op": "192", "allocs/op": "5"}},
	{"a sentence", "Benchmark loss 0.5\n", wants{"loss": "0.5"}},
}

func TestGoBenchmarksHaveTheValueFirst(t *testing.T) { checkLayouts(t, benchmarks) }

const baselines = `-----------------------------
| eval/           |         |
|    success_rate | 0.9     |
| rollout/        |         |
|    ep_rew_mean  | 37.5    |
|    success_rate | 0.4     |
| time/           |         |
|    iterations   | 2       |
-----------------------------
`

var drawings = []layoutCase{
	{"Stable-Baselines3", baselines + baselines,
		wants{"ep_rew_mean": "37.5", "success_rate": "eval/success_rate", "eval/success_rate": "0.9"}},
	{"a unit's cell", "| p99 | 900 | ms |\n| p99 | 1.5 | s |\n", wants{"p99": "1500"}},
	{"two loaders", "│ loss │ 0.2 │ 0.5 │\n", wants{"loss": "two different values"}},
	{"no number", "| loss | 0.2 |\n| loss | diverged |\n", wants{"loss": "has no number"}},
	{"a header", `+-------+------+--------+
| epoch | loss | time   |
+=======+======+========+
| 1     | 0.5  | 900 ms |
saving
| 2     | 0.25 | 1.5 s  |
+-------+------+--------+
| layer | size | share  |
| 1     | 64   | 3      |
`, wants{"loss": "0.25", "time": "1500"}},
	{"Markdown", "| Method | Mean |\n|:--|--:|\n| Md5 | 21.5 us |\n| Sha | 1,050.5 us |\n",
		wants{"Mean": refused, "Mean ~ Sha": "1050.5"}},
	{"psql", " calls | mean_ms \n-------+---------\n    12 |    3.25\n(1 row)\n", wants{"mean_ms": "3.25"}},
	{"bars in a log", "| epoch 1 | loss 0.5 | ppl 3 |\n| epoch 2 | loss 0.4 | ppl 2 |\n", wants{"loss": "0.4"}},
}

func TestDrawnTablesAreRead(t *testing.T) { checkLayouts(t, drawings) }

const lightningLog = "epoch,step,train_loss,val_loss\n0,49,0.9,\n0,49,,0.7\n1,99,0.5,\n1,99,,0.6\n2,120,0.4,\n"

var sheets = []layoutCase{
	{"Lightning", lightningLog, wants{"val_loss": "0.6", "train_loss": "0.4", "loss": "not printed"}},
	{"a mark and quotes", "\ufeff\"loss\",\"note\"\n\"1,234.5\",\"a \"\"b\"\", c\"\n", wants{"loss": "1234.5"}},
	{"a cell of two lines", "n,note,loss\n1,a,5\n2,\"a\n\",4\n", wants{"loss": "4"}},
	{"tabs", "epoch\tval loss\tacc\n1\t0.5\t\n2\t0.25\t0.9\n", wants{"val loss": "0.25", "acc": "0.9"}},
	{"semicolons", "epoch;loss\n1;0,5\n2;1,125\n", wants{"loss": "1.125"}},
	{"padded", "  epoch,  metrics/mAP50(B)\n      1,      0.5\n      2,    0.575\n",
		wants{"metrics/mAP50(B)": "0.575"}},
	{"a header again", "epoch,loss\n1,5\nloss,acc,epoch\n4,0.9,2\n", wants{"loss": "4"}},
	{"among messages", "epoch,loss\nstarting\n1,5\nsaved, going on\n2,4\ndone\n", wants{"loss": "4"}},
	{"another table", "epoch,loss\n1,5\nlayer,size\n1,64\n", wants{"loss": "5"}},
	{"a cut row", "epoch,loss,acc\n1,0.55,0.9\n2,0.4", wants{"loss": "another number of cells"}},
	{"diverged", "epoch,loss\n1,5\n2,nan\n", wants{"loss": "NaN"}},
	{"failed", "epoch,loss\n1,5\n2,failed\n", wants{"loss": "has no number"}},
	{"twice", "loss,loss\n1,2\n", wants{"loss": "two different values"}},
	{"splits", "epoch,split,loss\n1,train,5\n1,val,6\n", wants{"loss": refused, "loss ~ val": "6"}},
	{"times and files", "epoch,at,file,loss\n1,2027-01-04T10:00:00Z,m-1.pt,5\n2,2027-01-04T10:01:00Z,m-2.pt,4\n",
		wants{"loss": "4"}},
	{"redis-benchmark", "\"test\",\"rps\"\n\"SET\",\"81000.5\"\n\"GET\",\"92000.1\"\n",
		wants{"rps": refused, "rps ~ GET": "92000.1"}},
	{"percentiles", "Name,Failures/s,50%,99%\nall,0.5,12,80\n", wants{"Failures/s": "0.5", "50%": "12"}},
	{"pairs", "metric,value\nloss,0.5\nacc,0.9\n", wants{"loss": "0.5"}},
	{"NumPy", "# epoch,loss\n1,0.5\n2,0.25\n", wants{"epoch": "2", "loss": "0.25"}},
	{"one column", "loss\n0.5\n0.4\n", wants{"loss": "0.4"}},
	{"a list", "tracking acc, loss, f1\nready\nshape: 3, 224, 224\n", wants{"loss": "not printed"}},
}

func TestDelimitedTablesAreRead(t *testing.T) { checkLayouts(t, sheets) }

const yoloEpoch = `
      Epoch    GPU_mem   box_loss   cls_loss  Instances       Size
        %[1]d/2      2.51G      1.%[1]d04      0.912         37        640: 100%%|██████| 8/8 [00:02<00:00,  3.1it/s]
                 Class     Images  Instances      Box(P          R      mAP50  mAP50-95): 100%%|██| 4/4 [00:01<00:00]
                   all        200        929      0.641      0.537      0.5%[1]d5      0.4%[1]d6
`

var columns = []layoutCase{
	{"single spaces", "Class Images mAP50\nall 200 0.575\n", wants{"mAP50": "0.575", "Images": "200"}},
	{"YOLO", fmt.Sprintf(yoloEpoch, 1) + fmt.Sprintf(yoloEpoch, 2) + "Speed: 0.2ms preprocess, 2.1ms inference\n",
		wants{"mAP50": "0.525", "mAP50-95": "0.426", "box_loss": "1.204", "P": "0.641"}},
	{"classes", "   Class  Images  mAP50\n     all     200  0.575\n  person      61  0.7\n traffic light  4  0.2\n",
		wants{"mAP50": refused, "mAP50 ~ all": "0.575"}},
	{"among messages", "epoch  loss  acc\n-----  ----  ---\n1  0.5  0.7\nsaved the model\n2  0.25  0.8\ntook 3 s\n",
		wants{"loss": "0.25"}},
	{"headings of two words", "Epoch  Train Loss  Val Loss\n    1        0.52      0.61\n",
		wants{"Val Loss": "0.61", "Loss": "two different values"}},
	{"another table", "epoch  loss\n1      0.5\n\nlayer  size\n1      64\n", wants{"loss": "0.5"}},
	{"perhaps another", "epoch loss\n1 0.5\nlayer size\n1 64\n", wants{"loss": "may be the header of another"}},
	{"NumPy", "# epoch loss\n1 0.5\n2 0.25\n", wants{"epoch": "2", "loss": "0.25"}},
	{"pandas", "       rmse  mean score\n0  0.512345        0.91\n", wants{"rmse": "0.512345", "mean score": "0.91"}},
	{"scikit-learn", `              precision    recall  f1-score   support

         cat       0.50      1.00      0.67         1
    accuracy                           0.60         5
   macro avg       0.50      0.56      0.49         5
`, wants{"f1-score": refused, "f1-score ~ macro": "0.49", "accuracy": "0.6", "recall ~ macro": "0.56"}},
	{"JMH", "Benchmark     Mode  Cnt     Score    Error  Units\nPack.small   thrpt   25  1234.567 ± 12.345  ops/s\n",
		wants{"Score": "1234.567", "Cnt": "25"}},
	{"Google Benchmark", `Benchmark           Time             CPU   Iterations
-----------------------------------------------------
BM_Sort/8        12.5 ns         12.3 ns     56000000
BM_Sort/64        130 ns          128 ns      5400000
`, wants{"CPU": refused, "CPU ~ /64": "128", "Time ~ /8": "12.5"}},
	{"wrk", `  Thread Stats   Avg      Stdev     Max   +/- Stdev
    Latency   635.91us    0.89ms  12.92ms   93.69%
    Req/Sec    56.20k     8.07k   62.00k    86.54%
  Latency Distribution
     99%    5.80ms
Requests/sec: 748868.53
`, wants{"Latency": "635.91", "Req/Sec": "56200", "Requests/sec": "748868.53", "99%": "5.8", "Max ~ Latency": "12.92"}},
	{"iperf", `[ ID] Interval           Transfer     Bitrate         Retr  Cwnd
[  5]   0.00-1.00   sec   112 MBytes   941 Mbits/sec    0    400 KBytes
- - - - - - - - - - - - - - - - - - - - - - - - -
[ ID] Interval           Transfer     Bitrate         Retr
[  5]   0.00-10.00  sec  1.09 GBytes   938 Mbits/sec    3             sender
[  5]   0.00-10.04  sec  1.09 GBytes   934 Mbits/sec                  receiver
`, wants{"Bitrate": refused, "Bitrate ~ receiver": "934", "Retr ~ sender": "3"}},
	{"redis-benchmark", "  latency summary (msec):\n      avg       p50       p99\n    0.315     0.295     0.671\n",
		wants{"p99": "0.671"}},
	{"sentences", "loss 0.5\nComputing the loss\nStarting epoch 2\nFinal loss\nEpoch 3\n", wants{"loss": "0.5"}},
}

func TestAlignedTablesAreRead(t *testing.T) { checkLayouts(t, columns) }

func TestUTF16IsRead(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		output, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String("Δt;n\r\n0,5;1\r\n0,25;2")
		for _, piece := range []int{1, 3, 1 << 20} {
			if r, _ := read(Spec{Name: "Δt"}, piece, output); !says(r, "0.25") {
				t.Errorf("%q in pieces of %d: got %v (%v)", output, piece, r.Value, r.Err)
			}
		}
	}
}

func TestAHeaderInAProgressBarHasItsRowsOnTheOtherOutput(t *testing.T) {
	r, _ := NewReader([]Spec{{Name: "mAP50"}}, Hooks{})
	for line := range strings.Lines(fmt.Sprintf(yoloEpoch, 1) + fmt.Sprintf(yoloEpoch, 2)) {
		output := stderr
		if strings.Contains(line, " all ") {
			output = stdout
		}
		_, _ = r.Output(output).Write([]byte(line))
	}
	if got := r.Close()[0]; !says(got, "0.525") {
		t.Errorf("got %v (%v)", got.Value, got.Err)
	}
}

// A line that is like the one before is read by a shortcut. A space at the end of every other line turns that off.
func TestLinesThatAreAlikeReadAsOthersDo(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, layout := range []string{
		"\nepoch %d | loss %d.5 | acc 3", "\n| loss | %[2]d.5 |", "\nloss,%[2]d.5", "epoch,loss\n%d,%d.500000",
		"epoch;loss\n%d;%d,500000", "| epoch | loss |\n| %d | %d.5 |",
		"epoch   loss\n%5d %4d.5", "name   loss\nBM/%d %4d.5",
	} {
		header, row, _ := strings.Cut(layout, "\n")
		plain, padded := header+"\n", header+"\n"
		for i := range 200 {
			line := fmt.Sprintf(row, i, rng.IntN(120))
			plain += line + "\n"
			padded += line + strings.Repeat(" ", i%2) + "\n"
		}
		got, gotErr := curveOf(Spec{Name: "loss"}, plain)
		want, wantErr := curveOf(Spec{Name: "loss"}, padded)
		if len(got) == 0 || !slices.Equal(got, want) || (gotErr == nil) != (wantErr == nil) {
			t.Errorf("%q gives %v (%v), want %v (%v)", layout, got, gotErr, want, wantErr)
		}
	}
}

// curveOf returns the steps and the values that a reader reports, in turns.
func curveOf(spec Spec, output string) (points []float64, err error) {
	r, _ := NewReader([]Spec{spec}, Hooks{
		Step: func(_ string, step, value float64) { points = append(points, step, value) },
	})
	_, _ = r.Output(stdout).Write([]byte(output))
	err = r.Close()[0].Err
	return points, err
}

func TestStepNamesTheAxis(t *testing.T) {
	for _, c := range []struct {
		name, step, output string
		want               []float64
	}{
		{"loss", "Epoch", "Epoch 2/9 loss 5\nEpoch 4/9 loss 3\nfinal loss 1\n", []float64{2, 5, 4, 3}},
		{"loss", "step", "loss=5 step=900\nloss=3 step=1.5k\n", []float64{900, 5, 1500, 3}},
		{"val_loss", "step", lightningLog, []float64{49, 0.7, 99, 0.6}},
		{"loss", "iter", "iter  loss\n  10     5\n  20     3\n", []float64{10, 5, 20, 3}},
		{"loss", "iter", "| loss | iter |\n| 5 | 10 |\n", []float64{10, 5}},
		{"ep_rew_mean", "iterations", baselines + strings.Replace(baselines, "| 2 ", "| 3 ", 1),
			[]float64{2, 37.5, 3, 37.5}},
	} {
		got, err := curveOf(Spec{Name: c.name, Step: c.step}, c.output)
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q gives %v (%v), want %v", c.output, got, err, c.want)
		}
	}
	if _, err := curveOf(Spec{Name: "loss", Step: "epoch"}, "Epoch 1 loss 5\n"); err == nil {
		t.Error("a step that is never printed passes")
	}
}

func TestARefusedCurveIsNotReported(t *testing.T) {
	got, _ := curveOf(Spec{Name: "loss"}, "train loss 1\ntest loss 9\ntrain loss 1\n")
	if !slices.Equal(got, []float64{1, 1}) {
		t.Errorf("the curve is %v", got)
	}
}

func TestAUnitBesideTheNumberCounts(t *testing.T) {
	const times = "took 980.5 ms\ntook 1.205 s\n"
	for _, c := range []struct {
		spec         Spec
		output, want string
	}{
		{Spec{Regex: `took ([\d.]+)`}, times, "1205"},
		{Spec{Regex: `took ([\d.]+) m?s`, Unit: "s"}, times, "1.205"},
		{Spec{Regex: `IOPS=([\d.]+)`}, "IOPS=7600,\nIOPS=15.2k,\n", "15200"},
		{Spec{Regex: `IOPS=([\d.]+)k`}, "IOPS=15.2k,\n", "15.2"},
		{Spec{Regex: `took ([\d.]+)`}, "took 3 ms\ntook 4 MB\n", "unit has changed"},
		{Spec{Name: "avg"}, "lat (usec): min=1, avg=900.5\nlat (msec): min=1, avg=1.5\n", "1500"},
	} {
		if r, _ := read(c.spec, 1<<20, c.output); !says(r, c.want) {
			t.Errorf("%+v: got %v (%v), want %s", c.spec, r.Value, r.Err, c.want)
		}
	}
}

func TestAStudyWithoutTheUnitKeepsItsNumbers(t *testing.T) {
	for output, want := range (wants{"took 3 ms\ntook 4 ms\n": "4", "took 3 ms\ntook 4 s\n": "unit has changed"}) {
		r, _ := NewReader([]Spec{{Name: "time", Regex: `took (\d+)`}}, Hooks{
			Unit: func(string, string) (string, error) { return "", nil },
		})
		_, _ = r.Output(stdout).Write([]byte(output))
		if got := r.Close()[0]; !says(got, want) {
			t.Errorf("%q: got %v (%v), want %s", output, got.Value, got.Err, want)
		}
	}
}

func TestNamesComeFromAllFormats(t *testing.T) {
	for output, want := range map[string]string{
		"starting up\nepoch 3 | train loss 0.5 | took 3 ms acc=0.9\n":  "epoch; train loss; took; acc",
		"[ 2s ] eps: 820.1 lat (ms,95%): 12.3\nevents per second: 8\n": "eps; lat (ms,95%); events per second",
		"BenchmarkPack-4  812345  1480 ns/op  192 B/op\n":              "ns/op; B/op",
		"   95th percentile:  0.38\n  99%  5.8ms\n":                    "95th percentile; 99%",
		"│ val_loss │ 0.2 │\n":                                         "val_loss",
		"Class Images mAP50\nall 200 0.575\n":                          "mAP50; Images; all",
		lightningLog:                                                   "epoch; step; train_loss; val_loss",
	} {
		if got := strings.Join(Names([]byte(output)), "; "); got != want {
			t.Errorf("%q has %q, want %q", output, got, want)
		}
	}
}

// fuzzLayouts checks that no output makes a reader panic, and that how it is cut into pieces does not matter.
func fuzzLayouts(f *testing.F, cases []layoutCase) {
	f.Helper()
	for _, c := range cases {
		for metric := range c.want {
			f.Add(c.output, specOf(metric).Name, "epoch", uint8(3))
		}
	}
	f.Fuzz(func(t *testing.T, output, name, step string, piece uint8) {
		spec := Spec{Name: name, Step: step}
		whole, wholeCurve := read(spec, 1<<20, output)
		cut, cutCurve := read(spec, 1+int(piece), output)
		if len(output) < longestLine && fmt.Sprint(whole, wholeCurve) != fmt.Sprint(cut, cutCurve) {
			t.Errorf("%v %v whole, and %v %v in pieces", whole, wholeCurve, cut, cutCurve)
		}
	})
}

func FuzzNameValue(f *testing.F)      { fuzzLayouts(f, slices.Concat(curves, mixtures)) }
func FuzzGoBenchmark(f *testing.F)    { fuzzLayouts(f, benchmarks) }
func FuzzDrawnTable(f *testing.F)     { fuzzLayouts(f, drawings) }
func FuzzDelimitedTable(f *testing.F) { fuzzLayouts(f, sheets) }
func FuzzAlignedTable(f *testing.F)   { fuzzLayouts(f, columns) }
