"""Records what scikit-learn and GPyTorch compute, for parts_test.go: python parts.py > parts.json"""

import json
import sys

import gpytorch
import numpy as np
import torch
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

VARIANCE, LENGTHS, NOISE = 1.3, [0.8, 1.7], 0.05

rng = np.random.default_rng(0)
x, queries = rng.uniform(-3, 3, (70, 2)).round(3), rng.uniform(-3, 3, (5, 2)).round(3)
x = (x - x.mean(axis=0)) / x.std(axis=0)  # as the terms of a linear mean are
signals = [np.sin(2 * x[:, 0]) + 0.4 * x[:, 1], 50 * np.cos(x[:, 1]) + 900, x[:, 0] * x[:, 1] / 100]
y = np.column_stack([s + 0.2 * s.std() * rng.standard_normal(len(x)) for s in signals]).round(4)
inducing = rng.uniform(-2, 2, (27, 2)).round(3)


def outputs():
    kernel = sk.ConstantKernel(VARIANCE) * sk.Matern(LENGTHS, nu=2.5)
    given = GaussianProcessRegressor(kernel, alpha=NOISE, normalize_y=True, optimizer=None).fit(x, y)
    means, stds = given.predict(queries, return_std=True)
    likelihood, gradient = given.log_marginal_likelihood(kernel.theta, eval_gradient=True)
    fitted = GaussianProcessRegressor(kernel + sk.WhiteKernel(NOISE), normalize_y=True).fit(x, y)
    return {
        "means": means,
        "stds": stds,
        "likelihood": likelihood,
        "gradient": gradient,
        "fitted": fitted.log_marginal_likelihood_value_,
    }


def with_mean(columns):
    """Coefficients with a vague prior about least squares are a further term of the kernel."""
    terms, query_terms = (np.column_stack([np.ones(len(p)), p])[:, :columns] for p in (x, queries))
    centre = np.linalg.lstsq(terms, y[:, 0])[0]
    vague = sk.ConstantKernel((100 * y[:, 0].std()) ** 2)
    kernel = sk.ConstantKernel(VARIANCE) * sk.Matern(LENGTHS, nu=2.5)
    kernel += vague if columns == 1 else vague * sk.DotProduct(1)
    gp = GaussianProcessRegressor(kernel, alpha=NOISE, optimizer=None).fit(x, y[:, 0] - terms @ centre)
    means, stds = gp.predict(queries, return_std=True)
    return {"means": means + query_terms @ centre, "stds": stds, "likelihood": gp.log_marginal_likelihood_value_}


class Sparse(gpytorch.models.ExactGP):
    def __init__(self):
        likelihood = gpytorch.likelihoods.GaussianLikelihood()
        super().__init__(torch.tensor(x), torch.tensor(y[:, 0]), likelihood)
        base = gpytorch.kernels.ScaleKernel(gpytorch.kernels.MaternKernel(2.5, ard_num_dims=2))
        base.outputscale = torch.tensor(VARIANCE)
        base.base_kernel.lengthscale = torch.tensor(LENGTHS)
        likelihood.noise = torch.tensor(NOISE)
        self.kernel = gpytorch.kernels.InducingPointKernel(base, torch.tensor(inducing), likelihood)

    def forward(self, points):
        return gpytorch.distributions.MultivariateNormal(torch.zeros(len(points)), self.kernel(points))


def sparse():
    model = Sparse()
    per_point = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
    bound = len(x) * per_point(model(*model.train_inputs), model.train_targets).item()
    model.eval()
    with torch.no_grad(), gpytorch.settings.sgpr_diagonal_correction(False):
        predicted = model(torch.tensor(queries))
        return {"means": predicted.mean.numpy(), "stds": predicted.stddev.numpy(), "likelihood": bound}


torch.set_default_dtype(torch.float64)
recorded = {
    "x": x,
    "y": y,
    "queries": queries,
    "inducingPoints": inducing,
    "outputs": outputs(),
    "single": {"constant": with_mean(1), "linear": with_mean(3), "sparse": sparse()},
}
json.dump(recorded, sys.stdout, default=np.ndarray.tolist, separators=(",", ":"))
