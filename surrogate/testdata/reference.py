"""Records what scikit-learn computes, for reference_test.go: python reference.py > reference.json"""

import json
import sys
import warnings

import numpy as np
import sklearn
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

C, RBF, Dot = sk.ConstantKernel, sk.RBF, sk.DotProduct

# name: (inputs, kernel). The Go test has the same table.
KERNELS = {
    "constant": (2, C(0.7)),
    "dot": (3, Dot(0.8)),
    "rbf": (3, RBF(0.9)),
    "rbf-each": (3, RBF([0.5, 1.5, 3])),
    "matern12": (3, sk.Matern([0.5, 1.5, 3], nu=0.5)),
    "matern32": (2, sk.Matern(1.2, nu=1.5)),
    "matern52": (3, sk.Matern([0.5, 1.5, 3], nu=2.5)),
    "rational": (2, sk.RationalQuadratic(0.8, 1.7)),
    "periodic": (1, sk.ExpSineSquared(1.1, 2.3)),
    "scaled": (1, C(0.1) * RBF(10)),
    "sum": (2, RBF(0.7) + sk.Matern(2, nu=1.5) + C(0.3)),
    "seasonal": (1, C(2) * RBF(4) * sk.ExpSineSquared(1.1, 2.3) + C(0.2) * sk.RationalQuadratic(0.8, 1.7)),
    "cubic": (2, C(0.1) * Dot(1.2) ** 3),
    "root": (2, sk.RationalQuadratic(0.8, 1.7) ** 0.6),
    "nested": (3, (C(0.5) * (RBF([1, 2, 3]) + Dot(0.4)) + sk.Matern(2, nu=0.5)) ** 2),
    "matern-rough": (3, sk.Matern([0.5, 1.5, 3], nu=0.3)),
    "matern-whole": (2, sk.Matern(1.2, nu=1)),
    "matern-smooth": (3, C(2) * sk.Matern([0.5, 1.5, 3], nu=3.7)),
    "matern-infinite": (2, sk.Matern(0.9, nu=np.inf)),
}


def case(seed, name):
    inputs, kernel = KERNELS[name]
    rng = np.random.default_rng(seed)
    n = 27 + seed
    x, queries = rng.uniform(-3, 3, (n, inputs)).round(3), rng.uniform(-3, 3, (5, inputs)).round(3)
    y = (np.sin(2.6 * x[:, 0]) + 0.4 * x[:, -1] + 1 + 0.2 * rng.standard_normal(n)).round(3)
    each = rng.uniform(0.01, 0.2, n).round(3)
    labels = np.digitize(y, np.quantile(y, [1 / 3, 2 / 3]))

    def regression(k, **options):
        gp = GaussianProcessRegressor(k, optimizer=None, **options).fit(x, y)
        means, covariance = gp.predict(queries, return_cov=True)
        return {"means": means, "covariance": covariance, "likelihood": gp.log_marginal_likelihood_value_}

    def classification(classes):
        given = GaussianProcessClassifier(kernel, optimizer=None).fit(x, classes)
        return {
            "labels": classes,
            "probabilities": given.predict_proba(queries),
            "likelihood": given.log_marginal_likelihood_value_,
            "fitted": fitted(GaussianProcessClassifier(kernel), classes),
        }

    def fitted(model, targets):
        try:
            return model.fit(x, targets).log_marginal_likelihood_value_
        except np.linalg.LinAlgError:
            return -1e300  # scikit-learn gave up, so any fit is no worse

    return {
        "x": x,
        "y": y,
        "queries": queries,
        "each": each,
        "fixed": regression(kernel, alpha=0.1),
        "perSample": regression(kernel, alpha=each),
        "standardized": regression(kernel, alpha=0.1 / y.var(), normalize_y=True),
        "fittedFixed": fitted(GaussianProcessRegressor(kernel, alpha=0.1), y),
        "fittedLearned": fitted(GaussianProcessRegressor(kernel + sk.WhiteKernel(0.1), alpha=0), y),
        "classifiers": [classification(labels), classification(np.minimum(labels, 1))],
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(f"scikit-learn {sklearn.__version__}", file=sys.stderr)
    lines = [
        f'"{name}": {json.dumps(case(seed, name), default=np.ndarray.tolist)}' for seed, name in enumerate(KERNELS)
    ]
    print("{\n" + ",\n".join(lines) + "\n}")
