package launch

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A placement is how one job asks Slurm for its resources.
type placement struct {
	words []string  // for srun
	unset []string  // variables that srun must not see
	env   []string  // for the trial
	gpus  *gpuShare // if tune hands them out, and not Slurm
}

// The options by which users choose a trial's resources themselves.
var (
	cpuOptions    = []string{"cpus-per-task", "cpus-per-gpu"}
	memoryOptions = []string{"mem", "mem-per-cpu", "mem-per-gpu"}
	gpuOptions    = []string{
		"gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket", "ntasks-per-gpu", "tres-per-task",
	}
)

// wholeVariables describe the whole allocation, or tune's own step. srun would take them as a trial's request.
var wholeVariables = []string{
	"SLURM_CPUS_PER_TASK", "SLURM_CPUS_PER_GPU", "SLURM_TRES_PER_TASK", "SLURM_DISTRIBUTION",
	"SLURM_GPUS", "SLURM_GPUS_PER_NODE", "SLURM_GPUS_PER_TASK", "SLURM_GPUS_PER_SOCKET", "SLURM_GRES",
	"SLURM_CPU_BIND", "SLURM_CPU_BIND_LIST", "SLURM_CPU_BIND_TYPE", "SLURM_CPU_BIND_VERBOSE",
}

// place says how one of several parallel jobs gets its share. It may wait for GPUs, which must be given back.
func (a *allocation) place(ctx context.Context, given srunOptions, parallel int) (placement, error) {
	// srun's variables for steps are the user's word too, which the options beat.
	if cpus := os.Getenv("SRUN_CPUS_PER_TASK"); cpus != "" && !given.has(cpuOptions...) {
		given = append(parseOptions([]string{"--cpus-per-task=" + cpus}), given...)
	}
	if gres := os.Getenv("SLURM_STEP_GRES"); gres != "" && !given.has("gres") {
		given = append(parseOptions([]string{"--gres=" + gres}), given...)
	}
	if inOrdinaryStep() {
		return a.placeOverlapping(ctx, given, parallel)
	}

	gres := maps.Clone(a.gres)
	if given.has("gres") {
		clear(gres)
	} else if given.has(gpuOptions...) {
		delete(gres, "gpu")
	}
	// Trials for which there is no core or no device wait for their turn.
	perNode := leastGiven((parallel+a.nodes-1)/a.nodes, a.cores)
	for _, count := range gres {
		perNode = leastGiven(perNode, count)
	}
	words := []string{"--exact"}
	if len(gres) > 0 {
		words = append(words, gresOption(gres, perNode))
	}
	if !given.has(cpuOptions...) {
		words = append(words, fmt.Sprint("--cpus-per-task=", a.cpuShare(perNode)))
	}
	// Memory that goes by the CPU or the GPU is shared out with those.
	proportional := os.Getenv("SLURM_MEM_PER_CPU") != "" || os.Getenv("SLURM_MEM_PER_GPU") != ""
	if a.memory > 0 && !proportional && !given.has(memoryOptions...) {
		words = append(words, fmt.Sprintf("--mem=%dM", max(a.memory/perNode, 1)))
	}
	return placement{words: append(words, given.words()...), unset: wholeVariables}, nil
}

func (a *allocation) cpuShare(parts int) int { return max(a.cores/parts*a.threads, 1) }

// gresOption asks for one of so many parts of each resource.
func gresOption(gres map[string]int, parts int) string {
	var shares []string
	for _, name := range slices.Sorted(maps.Keys(gres)) {
		shares = append(shares, fmt.Sprintf("%s:%d", name, gres[name]/parts))
	}
	return "--gres=" + strings.Join(shares, ",")
}

// inOrdinaryStep reports whether srun has started tune. A batch script and salloc's shell are steps too, but they
// hold no resources, and have ids that Slurm reserves.
func inOrdinaryStep() bool {
	const firstReservedID = 0xfffffff0 // SLURM_MAX_NORMAL_STEP_ID
	id, err := strconv.ParseUint(os.Getenv("SLURM_STEP_ID"), 10, 32)
	return err == nil && id < firstReservedID
}
