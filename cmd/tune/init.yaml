# What to run. No shell is involved, and each {name} becomes that parameter's value.
command: python train.py --lr {lr} --layers {layers} --optimizer {optimizer}

# What to tune. If every parameter has a default, that setting runs first, as the baseline.
parameters:
  lr:        {type: float, min: 1e-5, max: 0.1, log: true, default: 0.001}
  layers:    {type: int, min: 1, max: 8, default: 2}
  optimizer: {type: choice, values: [adam, sgd], default: adam}
  # momentum: {type: float, min: 0, max: 0.99, step: 0.01, when: 'optimizer == "sgd"'}
  # amp:      {type: bool, if_true: --amp, if_false: ""}

# What to improve: a name that the program prints with a number, as in "val_loss: 0.31".
# tune itself measures wall_time, cpu_time and max_rss. There is also maximize.
minimize: val_loss

# The budget, in total: tune run resumes until this many trials are done.
trials: 50

# name: default                     # the study's name in the storage
# storage: tune.db                  # or postgres://...
# rules: [layers * lr <= 0.2]       # settings that break one are never run
# constraints: [latency_ms <= 50]   # a trial that breaks one is never recommended
# metrics:
#   val_loss: {take: best}          # the best printed value, and not the last
#   latency_ms: {regex: 'p99 took (\S+) ms'}
# time: 8h                          # start no trial after this long
# target: 0.05                      # stop on reaching it
# timeout: 20m                      # for one trial
# parallel: 2
# repeats: 3                        # runs of each trial
# workloads: [small, large]         # each trial runs once for each, as {workload}
# early_stopping: true              # stop trials whose learning curves fall behind
# seed: 1
# prepare: make -B                  # before the command, untimed
# verify: ./check-output.sh         # after it; a non-zero exit fails the trial
# cleanup: pg_ctl stop              # last, even after a failure or Ctrl-C
# env: {CUDA_VISIBLE_DEVICES: "{slot}"}
# ignore_changes: [notes.txt]       # files and variables that do not affect the results
# slots: [0, 1]                     # one for each parallel worker
