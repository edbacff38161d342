package launch

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// When srun has started tune, tune's own step holds the resources, and a trial's step must overlap it. Slurm keeps
// no count of overlapping steps: it gives each the same first cores and the same first GPU. So such a step asks for
// all that the job has on the node, the kernel spreads the trials over the cores, and tune hands out the GPUs.

// A gpuShare is a trial's part of the GPUs on its node.
type gpuShare struct {
	// Pool has the ids of the GPUs that tune's step holds. If it is empty, the pool is all that the trial's step has.
	Pool []string
	// The share is Count GPUs of the pool, from the First on.
	First, Count int
}

func (a *allocation) placeOverlapping(ctx context.Context, given srunOptions, parallel int) (placement, error) {
	p := placement{
		words: []string{"--overlap", "--cpu-bind=none"},
		unset: slices.Concat(wholeVariables, []string{"SRUN_CPUS_PER_TASK", "SLURM_STEP_GRES", "SLURM_EXACT"}),
	}
	cpus := a.cpuShare(parallel)
	for _, o := range given {
		if o.name == "cpus-per-task" {
			cpus = number(o.value)
		}
	}
	p.env = []string{fmt.Sprint("SLURM_CPUS_PER_TASK=", cpus)}
	given = given.without(cpuOptions...)

	count, asked := gpusAsked(given)
	if a.gres["gpu"] == 0 || asked && count == 0 {
		p.words = append(p.words, given.words()...)
		return p, nil
	}
	a.sharing.Do(func() { a.shareGPUs(count, parallel) })
	if cap(a.freeGPUs) == 0 {
		return p, fmt.Errorf("the step that runs tune has too few GPUs to give a trial %d", max(count, 1))
	}
	select {
	case p.gpus = <-a.freeGPUs:
	case <-ctx.Done():
		return p, ctx.Err()
	}
	given = given.without(gpuOptions...).without("gres", "nodelist")
	gres := maps.Clone(a.gres)
	gres["gpu"] = max(gres["gpu"], len(p.gpus.Pool)) // this node may not be the smallest
	p.words = append(p.words, given.words()...)
	p.words = append(p.words, gresOption(gres, 1), "--nodelist="+os.Getenv("SLURMD_NODENAME"))
	p.unset = append(p.unset, "SLURM_GPU_BIND")
	return p, nil
}

func (a *allocation) giveBack(share *gpuShare) {
	if share != nil {
		a.freeGPUs <- share
	}
}

// gpusAsked is the number of GPUs for a trial, if the options give one.
func gpusAsked(given srunOptions) (count int, asked bool) {
	for _, o := range given {
		switch o.name {
		case "gres":
			gpus, named := countGRES(o.value)["gpu"]
			if named || o.value == "none" {
				count, asked = gpus, true
			}
		case "gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket":
			count, asked = lastNumber(o.value), true
		}
	}
	return count, asked
}

// shareGPUs divides the GPUs into shares of the given size or, if that is 0, evenly. Where the step runs several
// tunes on this node, each takes its own part.
func (a *allocation) shareGPUs(size, parallel int) {
	pool := listVariable("SLURM_STEP_GPUS")
	total := len(pool)
	if total == 0 {
		total = a.gres["gpu"]
	}
	tasks := max(len(listVariable("SLURM_GTIDS")), 1)
	own := max(total/tasks, 1)
	first := number(os.Getenv("SLURM_LOCALID")) * own % total
	if size == 0 {
		size = max(own/parallel, 1)
	}
	a.freeGPUs = make(chan *gpuShare, own/size)
	for i := range own / size {
		a.freeGPUs <- &gpuShare{Pool: pool, First: first + i*size, Count: size}
	}
}

// gpuVariables are those in which Slurm lists a step's GPUs, all in the same order.
var gpuVariables = []string{
	"SLURM_STEP_GPUS", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK", "GPU_DEVICE_ORDINAL",
}

// variables narrows the lists of the supervisor's step to the share.
func (s gpuShare) variables() ([]string, error) {
	ids := listVariable("SLURM_STEP_GPUS")
	var positions []int
	for i, id := range ids {
		if len(s.Pool) == 0 || slices.Contains(s.Pool, id) {
			positions = append(positions, i)
		}
	}
	if len(positions) < s.First+s.Count {
		return nil, fmt.Errorf("the trial's step has too few GPUs, %v: start tune with sbatch or salloc", ids)
	}
	variables := []string{fmt.Sprint("SLURM_GPUS_ON_NODE=", s.Count)}
	for _, name := range gpuVariables {
		all := listVariable(name)
		if len(all) != len(ids) { // the site does not set it
			continue
		}
		var own []string
		for _, i := range positions[s.First : s.First+s.Count] {
			own = append(own, all[i])
		}
		variables = append(variables, name+"="+strings.Join(own, ","))
	}
	return variables, nil
}

func listVariable(name string) []string {
	return strings.FieldsFunc(os.Getenv(name), func(r rune) bool { return r == ',' })
}
