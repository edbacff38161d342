"""Times tune.optuna.Sampler beside Optuna's GPSampler, by turns. bench/sampler.sh runs it."""

import statistics
import warnings

import optuna
from peers import data, time_sampler
from tune.optuna import Sampler

PARAMETERS = 8
CALLS = 20
RUNS = 3

warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)
for trials in (50, 1000):
    x, y = data(trials, PARAMETERS)
    ours, theirs = [], []
    for _ in range(RUNS):
        ours.append(time_sampler(Sampler(seed=0), x, y, CALLS))
        theirs.append(time_sampler(optuna.samplers.GPSampler(seed=0), x, y, CALLS))
    our_ms, their_ms = 1e3 * statistics.median(ours), 1e3 * statistics.median(theirs)
    print(f"after {trials} trials: tune {our_ms:.1f} ms, GPSampler {their_ms:.0f} ms, ratio {their_ms / our_ms:.1f}")
