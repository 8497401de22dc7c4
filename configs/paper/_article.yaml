# Section 4.4 of the TG-EACM article. Clipping, decay and balance come from the authors' code.
model:
  softmax: full
training:
  optimizer: sgd
  learning_rate: 0.5
  schedule: plateau
  warmup_steps: 0
  balance: 1
  least_pairs: 30000
  expects_init: true
