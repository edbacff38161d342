"""Records scikit-learn's Matérn kernel, for matern_test.go: python matern.py > matern.json"""

import json
import sys
import warnings

import numpy as np
import sklearn
from sklearn.gaussian_process.kernels import Matern

NUS = [0.01, 0.2, 0.5001, 0.75, 0.999, 1, 1.001, 2, 3.5, 7.3, 20, 60]
DISTANCES = [1e-30, 1e-12, 1e-6, 1e-3, 0.03, 0.2, 0.5, 1, 1.7, 3, 6, 15, 40, 150]


def case(nu: float) -> dict[str, object]:
    distances = np.array(DISTANCES)
    values = Matern(1, nu=nu)([[0]], distances[:, None])[0]
    known = np.isfinite(values) & (values > 1e-200)  # elsewhere one of its factors has left the range of a float
    return {"nu": nu, "distances": distances[known].tolist(), "values": values[known].tolist()}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(f"scikit-learn {sklearn.__version__}", file=sys.stderr)
    print("[\n" + ",\n".join(json.dumps(case(nu)) for nu in NUS) + "\n]")
