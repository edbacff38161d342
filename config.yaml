# Tunes the training of a small neural network, examples/network. It needs nothing but Go.
name: spirals
command: go run ./examples/network {args}

parameters:
  lr:         {type: float, min: 1e-4, max: 1, log: true, default: 0.01}
  width:      {type: int, min: 4, max: 48, log: true, default: 16}
  depth:      {type: int, min: 1, max: 3, default: 1}
  batch:      {type: choice, values: [8, 16, 32, 64, 128], default: 32}
  decay:      {type: float, min: 1e-6, max: 0.01, log: true, default: 1e-4}
  activation: {type: choice, values: [tanh, relu], default: tanh}
  optimizer:  {type: choice, values: [sgd, adam], default: sgd}
  momentum:   {type: float, min: 0, max: 0.95, step: 0.05, default: 0.5, when: 'optimizer == "sgd"'}

minimize: val_loss
trials: 50
seed: 1
