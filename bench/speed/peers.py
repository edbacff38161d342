"""Times the Python peers for the Go program in this folder: one JSON request a line, one reply a line.

Each peer is imported only when it is timed, so that a suite needs no other than its own.
"""

import json
import os
import statistics
import sys
import time
import warnings

import numpy as np
import threadpoolctl

QUERIES = 10_000  # the points of one prediction
NOISE = 0.05  # the deviation of an observation

# How long a piece of work is repeated. These are the constants of main.go.
LEAST_SECONDS = 0.3
LEAST_CALLS = 5
ENOUGH_SECONDS = 10


def objective(x):
    weights = 1.0 / np.arange(1, x.shape[-1] + 1)
    waves = (np.sin(5 * x) * weights).sum(-1)
    first = x[..., 0]
    second = x[..., 1 % x.shape[-1]]  # in one dimension, the first again
    return waves + 2 * (first - second) ** 2


def data(n, dim):
    rng = np.random.default_rng(n)
    x = rng.random((n, dim))
    return x, objective(x) + NOISE * rng.standard_normal(n)


def outputs(x, count):
    """Has a column for each output: the objective with its waves shifted, and noise of its own."""
    rng = np.random.default_rng(count)
    values = np.column_stack([objective(x + shift) for shift in rng.random(count)])
    return values + NOISE * rng.standard_normal(values.shape)


def needs_another_call(seconds):
    total = sum(seconds)
    if len(seconds) < LEAST_CALLS:
        return total < ENOUGH_SECONDS
    return total < LEAST_SECONDS


def median_seconds(call, prepare=lambda: None):
    seconds: list[float] = []
    while needs_another_call(seconds):
        prepare()
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def refuse_denormals(*arrays):
    """Some processors are far slower with them, which would flatter the other side."""
    for array in arrays:
        if np.any((array != 0) & (np.abs(array) < np.finfo(array.dtype).smallest_normal)):
            raise ValueError("the peer has met denormal numbers")


def kernel(name, dim):
    from sklearn.gaussian_process import kernels as sk

    variance = sk.ConstantKernel()
    length = dim**0.5
    period = 20 * length if dim > 1 else 1.2
    kernels = {
        "matern52": variance * sk.Matern(np.ones(dim), nu=2.5),
        "matern32": variance * sk.Matern(length, nu=1.5),
        "matern12": variance * sk.Matern(length, nu=0.5),
        "rbf": variance * sk.RBF(length),
        "rational": variance * sk.RationalQuadratic(length, 1),
        "periodic": variance * sk.ExpSineSquared(1, period),
        "dot": sk.DotProduct(1),
        # With wider bounds the first step fails, and scikit-learn returns its start unfitted.
        "cubic": sk.ConstantKernel(dim**-3.0, (1e-9, 1e3)) * sk.DotProduct(1, (1e-2, 10)) ** 3,
        "composite": (
            variance * sk.RBF(length) * sk.RationalQuadratic(length, 1)
            + sk.Matern(length, nu=1.5) ** 1.5
            + sk.DotProduct(1)
        ),
    }
    return kernels[name]


def time_sklearn(work, kernel_name, x, y, queries):
    from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import WhiteKernel

    covariance = kernel(kernel_name, x.shape[1])
    if work.endswith(" classes"):
        model = GaussianProcessClassifier(covariance)
        y = y > np.median(y)
    else:
        model = GaussianProcessRegressor(covariance + WhiteKernel(0.1))

    if not work.startswith("fit"):
        model.set_params(optimizer=None)
        model.fit(x, y)

    def call():
        if work == "predict":
            model.predict(queries, return_std=True)
        elif work == "predict one":
            model.predict(queries[:1], return_std=True)
        elif work == "predict classes":
            model.predict_proba(queries)
        elif work == "gradient":
            model.log_marginal_likelihood(model.kernel.theta, eval_gradient=True)
        else:
            model.fit(x, y)  # without an optimizer, this only conditions

    seconds = median_seconds(call)
    solver = getattr(model, "base_estimator_", model)  # a classifier wraps it
    refuse_denormals(solver.kernel_(x), solver.kernel_(queries, x), solver.L_)
    return {"Seconds": seconds, "Likelihood": model.log_marginal_likelihood_value_}


def time_gpytorch(x, y):
    import gpytorch
    import torch
    from botorch.models import SingleTaskGP

    covariance = gpytorch.kernels.ScaleKernel(gpytorch.kernels.MaternKernel(ard_num_dims=x.shape[1]))
    inputs = torch.tensor(x)
    model = SingleTaskGP(inputs, torch.tensor(y)[:, None], covar_module=covariance)
    likelihood = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
    return median_seconds(lambda: likelihood(model(inputs), model.train_targets).backward())


def time_openblas(x):
    """Factors in place, and in the quicker of the two triangles."""
    from scipy.linalg.lapack import dpotrf

    matrix = np.asfortranarray(x @ x.T + np.eye(len(x)))
    factor = np.empty_like(matrix)

    def seconds(lower):
        return median_seconds(
            lambda: dpotrf(factor, lower=lower, clean=False, overwrite_a=True),
            prepare=lambda: np.copyto(factor, matrix),
        )

    least = min(seconds(lower=True), seconds(lower=False))
    refuse_denormals(matrix, factor)
    return least


def time_optuna(sampler, x, y, calls):
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    samplers = {"optuna-gp": optuna.samplers.GPSampler, "optuna-tpe": optuna.samplers.TPESampler}
    return time_sampler(samplers[sampler](seed=0), x, y, calls)


def time_sampler(sampler, x, y, calls):
    """The mean of consecutive calls of ask and tell, after a first one."""
    import optuna

    unit: optuna.distributions.BaseDistribution = optuna.distributions.FloatDistribution(0, 1)
    space = {f"x{i}": unit for i in range(x.shape[1])}
    study = optuna.create_study(sampler=sampler)
    for point, value in zip(x, y, strict=True):
        params = dict(zip(space, point, strict=True))
        study.add_trial(optuna.create_trial(params=params, distributions=space, value=value))

    seconds = []
    for _ in range(1 + calls):
        start = time.perf_counter()
        trial = study.ask(space)
        point = np.array([trial.params[name] for name in space])
        study.tell(trial, float(objective(point)))
        seconds.append(time.perf_counter() - start)
    return statistics.mean(seconds[1:])


def time_peer(task, x, y, queries):
    peer = task["Peer"]
    if peer == "scikit-learn":
        return time_sklearn(task["Work"], task["Kernel"], x, y, queries)
    if task["Inducing"]:
        import sgpr

        return sgpr.fit(x, y, task["Inducing"], queries, objective(queries))
    if peer == "gpytorch":
        return {"Seconds": time_gpytorch(x, y)}
    if peer == "openblas":
        return {"Seconds": time_openblas(x)}
    return {"Seconds": time_optuna(peer, x, y, task["Calls"])}


def with_best_threads(measure):
    """Measures with all the cores and with one, and returns the quicker outcome."""
    outcomes = []
    for threads in sorted({os.cpu_count() or 1, 1}, reverse=True):
        with threadpoolctl.threadpool_limits(threads):
            outcomes.append(measure() | {"Threads": threads})
    return min(outcomes, key=lambda outcome: outcome["Seconds"])


def blas_kernels():
    """Names the kernels that OpenBLAS has chosen."""
    libraries = threadpoolctl.threadpool_info()
    return ", ".join(library["architecture"] for library in libraries if library["internal_api"] == "openblas")


def answer(task):
    x, y = data(task["N"], task["Dim"])
    queries, _ = data(QUERIES, task["Dim"])
    reply = {"X": x.tolist(), "Y": y.tolist(), "Queries": queries.tolist(), "BLAS": blas_kernels()}
    reply["Truth"] = objective(queries).tolist()
    if task["Outputs"]:
        y = outputs(x, task["Outputs"])
        reply["Outputs"] = y.tolist()
    return reply | with_best_threads(lambda: time_peer(task, x, y, queries))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
