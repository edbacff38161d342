//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tune/tune/bayesopt"
)

func TestParallelTrialsShareAnAllocation(t *testing.T) {
	// A trial ends only when both have started.
	const script = `echo $CUDA_VISIBLE_DEVICES $SLURM_CPUS_PER_TASK > got-$3; ` +
		`until [ -e got-1 -a -e got-2 ]; do sleep 0.01; done;`
	for name, launcher := range map[string]string{
		"salloc":        "salloc -c4 --mem=1000 --gres=gpu:2 tune run",
		"salloc's step": "salloc -n4 --mem=1000 --gpus=2 srun --interactive --preserve-env tune run",
		"sbatch":        "sbatch -c4 --mem=1000 --gpus-per-node=2 --wrap 'tune run'",
		"srun":          "srun -c4 --mem=1000 --gres=gpu:2 tune run",
		"whole node":    "srun --exclusive tune run",
	} {
		for _, options := range []string{"", "--gres=gpu:1", "--gpus=1, -c2"} {
			t.Run(name+" "+options, func(t *testing.T) {
				p := slurmProject(t, bowl(script, "trials: 2\nparallel: 2\ntimeout: 20s\nslurm: ["+options+"]"))
				p.system("sh", "-c", `cd "$0" && `+launcher, p.dir)
				p.eventually("the job has ended", func() bool { return p.system("squeue", "-h") == "" })
				p.wantExactly(2)
				got := []string{p.read("got-1"), p.read("got-2")}
				slices.Sort(got)
				if !slices.Equal(got, []string{"0 2\n", "1 2\n"}) {
					t.Errorf("the devices and CPUs are %q", got)
				}
			})
		}
	}
}

func TestTheTunesOfOneStepKeepToTheirOwnGPUs(t *testing.T) {
	const script = `echo $CUDA_VISIBLE_DEVICES > got-$3; until [ -e got-1 -a -e got-2 ]; do sleep 0.01; done;`
	for _, gpus := range []string{"--gres=gpu:2", "--gpus-per-task=1"} {
		p := slurmProject(t, bowl(script, "trials: 2\ntimeout: 20s\nslurm: []"))
		p.system("srun", "-N1", "-n2", gpus, "tune", "run", "-c", p.dir+"/config.yaml")
		if got := p.read("got-1") + p.read("got-2"); got != "0\n1\n" && got != "1\n0\n" {
			t.Errorf("with %s the devices are %q", gpus, got)
		}
	}
}

func TestATrialWaitsForAFreeGPU(t *testing.T) {
	const script = `mkdir gpu-$CUDA_VISIBLE_DEVICES || exit; sleep 0.2; rmdir gpu-$CUDA_VISIBLE_DEVICES;`
	for _, launcher := range []string{"salloc", "srun"} {
		p := slurmProject(t, bowl(script, "trials: 4\nparallel: 4\nslurm: []"))
		p.system(launcher, "-c4", "--gres=gpu:2", "tune", "run", "-c", p.dir+"/config.yaml")
		p.wantExactly(4)
	}
}

func TestSlurmPassesOnLongLinesWhateverItIsToldOfItsOutput(t *testing.T) {
	t.Setenv("SLURM_STDOUTMODE", "none")
	t.Setenv("SLURM_STDERRMODE", "none")
	t.Setenv("SLURM_STDINMODE", "none")
	t.Setenv("SLURM_NTASKS_PER_NODE", "2")
	t.Setenv("SLURM_LABELIO", "1")
	p := slurmProject(t, oneTrial(`echo loss: 1; printf "%0200000d loss: 2\n" 0`,
		"minimize: loss\nslurm: [-Qlu, --lab]"))
	p.tune("run")
	if trial := p.trials()[0]; trial.Metrics["loss"] != 2 || trial.Interruptions != 0 {
		t.Errorf("the trial is %+v", trial)
	}
}

func TestAStopWaitsForTheCleanupOnTheNode(t *testing.T) {
	const cleanup = "cleanup: sh -c 'sleep 11; echo $SLURM_JOB_ID > cleaned'" // longer than a job without one gets
	p := slurmProject(t, oneTrial("echo go > loading; sleep 1000", "minimize: loss\nslurm: true\n"+cleanup))
	c := p.start("run")
	p.eventually("the trial runs", func() bool { return p.read("loading") != "" })
	p.signal(c, syscall.SIGINT)
	p.wait(c, 128+int(syscall.SIGINT))
	if strings.TrimSpace(p.read("cleaned")) == "" {
		t.Errorf("the cleanup did not end within the job: %s", c.stderr.String())
	}
}

func TestATrialOverItsMemoryFailsAtOnce(t *testing.T) {
	p := slurmProject(t, oneTrial(`echo >> runs; dd if=/dev/zero bs=200M count=1 | sleep 1000`,
		"minimize: loss\nslurm: [--mem=100]"))
	p.wait(p.start("run"), 1)
	trial := p.trials()[0]
	if p.runs() != 1 || trial.State != bayesopt.Failed || !strings.Contains(trial.Reason, "memory limit") {
		t.Errorf("after %d runs the trial is %+v", p.runs(), trial)
	}
}

// withFaultySrun runs a campaign whose first srun is a script, in which "$srun" is the real one.
func withFaultySrun(t *testing.T, script string) bayesopt.Trial {
	t.Helper()
	p := slurmProject(t, oneTrial(`echo loss: 1; seq 3000; echo loss: 2`, "minimize: loss\nslurm: []"))
	srun, err := exec.LookPath("srun")
	p.check(err)
	const wrapper = "#!/bin/sh\nsrun=%s\n[ -e once ] && exec $srun \"$@\"\necho > once\n%s\n"
	p.write("srun", fmt.Sprintf(wrapper, srun, script))
	c := p.command("run")
	c.Env = append(c.Env, "PATH="+p.dir+":"+os.Getenv("PATH"))
	_ = c.Run() // the trial tells
	return p.trials()[0]
}

func TestSlurmsFaultsAreSorted(t *testing.T) {
	refusal := func(text string) string { return "echo 'srun: error: " + text + "' >&2; exit 1" }
	for name, test := range map[string]struct {
		script        string
		interruptions int
		reason        string
	}{
		"timed out":     {script: refusal("Unable to allocate resources: Socket timed out on send/recv operation")},
		"submit limit":  {script: refusal("QOSMaxSubmitJobPerUserLimit")},
		"lost frame":    {script: `$srun "$@" | sed -u 12d`, interruptions: 1},
		"doubled frame": {script: `$srun "$@" | sed -u 12p`, interruptions: 1},
		"prolog":        {script: `printf welcome; $srun "$@" | sed -u "s/^/0: /"`},
		"partition's time limit": {
			script: `$srun "$@"; echo 'slurmstepd: error: *** STEP 1.0 ON n1 ` +
				`CANCELLED AT 2025-01-01T00:00:00 DUE TO TIME LIMIT ***' >&2`,
			reason: "time limit",
		},
		"refusal after a wait": {
			script: "echo 'srun: Job 1 step creation temporarily disabled, retrying (Requested nodes are busy)' >&2;" +
				refusal("Unable to create step for job 1: More processors requested than permitted"),
			reason: "More processors",
		},
	} {
		t.Run(name, func(t *testing.T) {
			trial := withFaultySrun(t, test.script)
			complete := trial.State == bayesopt.Complete && trial.Metrics["loss"] == 2
			endedRight := complete == (test.reason == "") && strings.Contains(trial.Reason, test.reason)
			if !endedRight || trial.Interruptions != test.interruptions {
				t.Errorf("the trial is %+v", trial)
			}
		})
	}
}
