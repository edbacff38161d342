package main

// goalTasks are the exact model's rows of the table in docs/performance.md.
func goalTasks() []task {
	regression := func(work string, n int) task {
		return task{Peer: "scikit-learn", Work: work, Kernel: "matern52", N: n, Dim: 8}
	}
	outputs := regression("fit outputs", 500)
	outputs.Outputs = 20
	return []task{
		{Peer: "openblas", Work: "cholesky", N: 2000, Dim: 8},
		regression("condition", 2000),
		regression("predict", 2000),
		regression("fit", 2000),
		regression("predict one", 500),
		outputs,
	}
}

func timeGoal(t task, r reply) timing {
	if t.Work == "cholesky" {
		return timeCholesky(t, r)
	}
	return timeGP(t, r)
}
