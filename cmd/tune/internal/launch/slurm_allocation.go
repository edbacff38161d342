package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// An allocation is the Slurm job inside which tune runs. By default a step takes all of its memory and devices, so
// tune asks for a share. Amounts are those of the smallest node, so that all trials get the same.
type allocation struct {
	nodes   int
	cores   int            // Slurm does not split one between steps
	threads int            // the CPUs of a core that the job may use
	memory  int            // in megabytes, or 0 where Slurm does not count it
	gres    map[string]int // generic resources by name

	sharing  sync.Once
	freeGPUs chan *gpuShare
}

// current keeps the allocation once it has been read, to spare the controller.
var current struct {
	sync.Mutex
	allocation *allocation
}

func currentAllocation(ctx context.Context, id string) (*allocation, error) {
	current.Lock()
	defer current.Unlock()
	var err error
	if current.allocation == nil {
		current.allocation, err = readAllocation(ctx, id)
	}
	return current.allocation, err
}

var (
	// nodeDetails matches scontrol's line for nodes that are alike, as in
	// "Nodes=n[1-2] CPU_IDs=0-3 Mem=500 GRES=gpu:a100:2(IDX:0-1),nic:1(IDX:0)".
	nodeDetails = regexp.MustCompile(`(?m)^ +Nodes=\S+ CPU_IDs=\S* Mem=(\d+) GRES\w*=(.*)$`)
	// bracketed matches the devices of a resource, and the repeats in a list of counts such as "72(x2),36".
	bracketed = regexp.MustCompile(`\([^)]*\)`)
)

// readAllocation fails if the job is not running.
func readAllocation(ctx context.Context, id string) (*allocation, error) {
	details, err := askSlurm(ctx, "scontrol", "--details", "show", "job", id)
	if err != nil {
		return nil, err
	}
	// The id of an array's last task is also that of the whole array, whose other tasks are shown with it.
	for record := range strings.SplitSeq(details, "\n\n") {
		if jobField(record, "JobId") == id {
			details = record
		}
	}
	if state := jobField(details, "JobState"); state != "RUNNING" {
		return nil, fmt.Errorf("the allocation %s that SLURM_JOB_ID names is %s", id, state)
	}
	nodes := jobField(details, "NodeList")
	threads, err := askSlurm(ctx, "sinfo", "--all", "--noheader", "--Node", "--format=%Z", "--nodes="+nodes)
	if err != nil {
		return nil, err
	}

	a := &allocation{nodes: max(number(jobField(details, "NumNodes")), 1), threads: 1, gres: map[string]int{}}
	for count := range strings.FieldsSeq(threads) {
		a.threads = max(a.threads, number(count))
	}
	a.threads = leastGiven(a.threads, lastNumber(jobField(details, "ReqB:S:C:T")))
	for count := range strings.SplitSeq(bracketed.ReplaceAllString(os.Getenv("SLURM_JOB_CPUS_PER_NODE"), ""), ",") {
		a.cores = leastGiven(a.cores, number(count)/a.threads)
	}
	for _, node := range nodeDetails.FindAllStringSubmatch(details, -1) {
		a.memory = leastGiven(a.memory, number(node[1]))
		for name, count := range countGRES(bracketed.ReplaceAllString(node[2], "")) {
			a.gres[name] = leastGiven(a.gres[name], count)
		}
	}
	return a, nil
}

func askSlurm(ctx context.Context, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, stderr.String())
	}
	return string(output), nil
}

// jobField finds the first NAME=VALUE of scontrol's output.
func jobField(details, name string) string {
	for word := range strings.FieldsSeq(details) {
		if value, found := strings.CutPrefix(word, name+"="); found {
			return value
		}
	}
	return ""
}

// countGRES adds up a list of NAME[:TYPE][:COUNT] by name.
func countGRES(list string) map[string]int {
	counts := map[string]int{}
	for entry := range strings.SplitSeq(strings.TrimSpace(list), ",") {
		name, _, _ := strings.Cut(entry, ":")
		count, err := strconv.Atoi(entry[strings.LastIndexByte(entry, ':')+1:])
		if err != nil {
			count = 1
		}
		if name != "" {
			counts[name] += count
		}
	}
	return counts
}

// number is 0 for a text that is no number, such as Slurm's "*".
func number(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

func lastNumber(s string) int { return number(s[strings.LastIndexByte(s, ':')+1:]) }

// leastGiven is the smaller of two amounts, where 0 stands for none given.
func leastGiven(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}
