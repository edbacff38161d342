"""Fits GPyTorch's sparse GP for peers.py, with the kernel of our default model, and with inducing points that move.

It uses L-BFGS in double precision. On this problem Adam lowers the loss more slowly, single precision ruins the
predictions after some dozens of steps, and inducing points that stay in place leave a far larger error.
"""

import time

import gpytorch
import numpy as np
import torch

STAGES = 20  # the test error is taken after each, with the clock stopped
ITERATIONS_PER_STAGE = 5


class Model(gpytorch.models.ExactGP):
    def __init__(self, x, y, inducing):
        super().__init__(x, y, gpytorch.likelihoods.GaussianLikelihood())
        matern = gpytorch.kernels.ScaleKernel(gpytorch.kernels.MaternKernel(nu=2.5, ard_num_dims=x.shape[1]))
        self.level = gpytorch.means.ConstantMean()
        self.covariance = gpytorch.kernels.InducingPointKernel(matern, x[:inducing].clone(), self.likelihood)

    def forward(self, x):
        return gpytorch.distributions.MultivariateNormal(self.level(x), self.covariance(x))


def fit(x, y, inducing, queries, truth):
    """Returns the seconds, and the time and test error after each stage."""
    inputs = torch.tensor(x)
    targets = torch.tensor((y - y.mean()) / y.std())
    model = Model(inputs, targets, inducing).double()
    bound = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
    optimizer = torch.optim.LBFGS(
        model.parameters(), max_iter=ITERATIONS_PER_STAGE, max_eval=25, line_search_fn="strong_wolfe"
    )

    def loss():
        optimizer.zero_grad()
        value = -bound(model(inputs), targets)
        value.backward()
        return value

    def test_error():
        with torch.no_grad(), gpytorch.settings.skip_posterior_variances():
            means = model(torch.tensor(queries)).mean.numpy() * y.std() + y.mean()
        return float(np.sqrt(np.mean((means - truth) ** 2)))

    seconds = 0.0
    progress = []
    for _ in range(STAGES):
        model.train()
        start = time.perf_counter()
        optimizer.step(loss)
        seconds += time.perf_counter() - start
        model.eval()
        progress.append({"Seconds": seconds, "Error": test_error()})
    return {"Seconds": seconds, "Progress": progress}
