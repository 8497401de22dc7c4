extends: _mojitalk
model:
  name: mojitalk-base
  softmax: full
training:
  learning_rate: 1.0e-3
  schedule: constant
  warmup_steps: 0
  least_pairs: 30000
