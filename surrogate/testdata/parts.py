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
signals = [np.sin(2 * x[:, 0]) + 0.4 * x[:, 1], 50 * np.cos(x[:, 1]) + 900, x[:, 0] * x[:, 1] / 100]
y = np.column_stack([s + 0.2 * s.std() * rng.standard_normal(len(x)) for s in signals]).round(4)
inducing = rng.uniform(-3, 3, (27, 2)).round(3)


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


class Model(gpytorch.models.ExactGP):
    def __init__(self, mean, sparse):
        likelihood = gpytorch.likelihoods.GaussianLikelihood()
        super().__init__(torch.tensor(x), torch.tensor(y[:, 0]), likelihood)
        self.mean = mean
        self.base = gpytorch.kernels.ScaleKernel(gpytorch.kernels.MaternKernel(2.5, ard_num_dims=2))
        self.kernel = self.base
        if sparse:
            self.kernel = gpytorch.kernels.InducingPointKernel(self.base, torch.tensor(inducing), likelihood)
        self.base.outputscale = torch.tensor(VARIANCE)
        self.base.base_kernel.lengthscale = torch.tensor(LENGTHS)
        likelihood.noise = torch.tensor(NOISE)

    def forward(self, points):
        return gpytorch.distributions.MultivariateNormal(self.mean(points), self.kernel(points))

    def log_likelihood(self):
        per_point = gpytorch.mlls.ExactMarginalLogLikelihood(self.likelihood, self)
        return len(x) * per_point(self(*self.train_inputs), self.train_targets)


def with_mean(mean, sparse):
    """The mean's coefficients are fitted, and the rest is as given."""
    model = Model(mean, sparse)
    if coefficients := list(mean.parameters()):
        search = torch.optim.LBFGS(coefficients, max_iter=200, tolerance_change=1e-15, line_search_fn="strong_wolfe")

        def loss():
            search.zero_grad()
            value = -model.log_likelihood()
            value.backward()
            return value

        search.step(loss)
    likelihood = model.log_likelihood().item()
    model.eval()
    with torch.no_grad(), gpytorch.settings.sgpr_diagonal_correction(False):
        predicted = model(torch.tensor(queries))
        return {"means": predicted.mean.numpy(), "stds": predicted.stddev.numpy(), "likelihood": likelihood}


torch.set_default_dtype(torch.float64)
torch.manual_seed(0)
recorded = {
    "x": x,
    "y": y,
    "queries": queries,
    "inducingPoints": inducing,
    "outputs": outputs(),
    "single": {
        "constant": with_mean(gpytorch.means.ConstantMean(), sparse=False),
        "linear": with_mean(gpytorch.means.LinearMean(2), sparse=False),
        "sparse": with_mean(gpytorch.means.ZeroMean(), sparse=True),
        "sparse linear": with_mean(gpytorch.means.LinearMean(2), sparse=True),
    },
}
json.dump(recorded, sys.stdout, default=np.ndarray.tolist, separators=(",", ":"))
