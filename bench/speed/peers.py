"""Times the Python peers for the Go program in this folder: one JSON request a line, one reply a line."""

import json
import statistics
import sys
import time
import warnings

import numpy as np


def objective(x):
    weights = 1.0 / np.arange(1, x.shape[-1] + 1)
    return (np.sin(5 * x) * weights).sum(-1) + 2 * (x[..., 0] - x[..., 1 % x.shape[-1]]) ** 2


def data(n, dim):
    rng = np.random.default_rng(n)
    x = rng.random((n, dim))
    return x, objective(x) + 0.05 * rng.standard_normal(n)


def median_seconds(call):
    """At least three calls, unless one takes over two seconds. The Go side does the same."""
    seconds = []
    while sum(seconds) < 0.3 or len(seconds) < 3 and sum(seconds) < 2:
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def kernel(name, dim):
    from sklearn.gaussian_process import kernels as sk

    c, root = sk.ConstantKernel(), dim**0.5
    return {
        "matern52": c * sk.Matern(np.ones(dim), nu=2.5),
        "matern32": c * sk.Matern(root, nu=1.5),
        "matern12": c * sk.Matern(root, nu=0.5),
        "rbf": c * sk.RBF(root),
        "rational": c * sk.RationalQuadratic(root, 1),
        "periodic": c * sk.ExpSineSquared(1, 20 * root if dim > 1 else 1.2),
        "dot": sk.DotProduct(1),
        # With wider bounds the first step fails, and scikit-learn returns its start unfitted.
        "cubic": sk.ConstantKernel(dim**-3.0, (1e-9, 1e3)) * sk.DotProduct(1, (1e-2, 10)) ** 3,
        "composite": c * sk.RBF(root) * sk.RationalQuadratic(root, 1) + sk.Matern(root, nu=1.5) ** 1.5 + sk.DotProduct(1),
    }[name]


def sklearn(work, name, x, y, queries):
    from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import WhiteKernel

    k, work = kernel(name, x.shape[1]), work.split()
    if work[-1] == "classes":
        model, y, predict = GaussianProcessClassifier(k), y > np.median(y), lambda: model.predict_proba(queries)
    else:
        model, predict = GaussianProcessRegressor(k + WhiteKernel(0.1)), lambda: model.predict(queries, return_std=True)
    if work[0] != "fit":
        model.set_params(optimizer=None).fit(x, y)
    calls = {"predict": predict, "gradient": lambda: model.log_marginal_likelihood(model.kernel.theta, True)}
    return median_seconds(calls.get(work[0], lambda: model.fit(x, y))), model.log_marginal_likelihood_value_


def gpytorch(x, y):
    import gpytorch
    import torch
    from botorch.models import SingleTaskGP

    covariance = gpytorch.kernels.ScaleKernel(gpytorch.kernels.MaternKernel(ard_num_dims=x.shape[1]))
    x = torch.tensor(x)
    model = SingleTaskGP(x, torch.tensor(y)[:, None], covar_module=covariance)
    likelihood = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
    return median_seconds(lambda: likelihood(model(x), model.train_targets).backward())


def openblas(x):
    from scipy.linalg.lapack import dpotrf

    matrix = np.asfortranarray(x @ x.T + np.eye(len(x)))
    return median_seconds(lambda: dpotrf(matrix, lower=1, clean=0))


def optuna(sampler, x, y, calls):
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    samplers = {"optuna-gp": optuna.samplers.GPSampler, "optuna-tpe": optuna.samplers.TPESampler}
    space = {f"x{i}": optuna.distributions.FloatDistribution(0, 1) for i in range(x.shape[1])}
    study = optuna.create_study(sampler=samplers[sampler](seed=0))
    for point, value in zip(x, y):
        study.add_trial(optuna.create_trial(params=dict(zip(space, point)), distributions=space, value=value))
    seconds = []
    for _ in range(1 + calls):
        start = time.perf_counter()
        trial = study.ask(space)
        study.tell(trial, float(objective(np.array([trial.params[name] for name in space]))))
        seconds.append(time.perf_counter() - start)
    return statistics.mean(seconds[1:])


def answer(Peer, Work, Kernel, N, Dim, Calls):
    (x, y), queries, likelihood = data(N, Dim), data(10_000, Dim)[0], 0
    if Peer == "scikit-learn":
        seconds, likelihood = sklearn(Work, Kernel, x, y, queries)
    elif Peer == "gpytorch":
        seconds = gpytorch(x, y)
    elif Peer == "openblas":
        seconds = openblas(x)
    else:
        seconds = optuna(Peer, x, y, Calls)
    return {"Seconds": seconds, "Likelihood": likelihood, "X": x.tolist(), "Y": y.tolist(), "Queries": queries.tolist()}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        print(json.dumps(answer(**json.loads(line))), flush=True)
