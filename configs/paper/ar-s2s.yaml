# The slides give no sizes or optimizer, so those are the other models'.
model:
  name: ar-s2s
  attention: product
  softmax: full
training:
  learning_rate: 1.0e-3
  schedule: constant
  warmup_steps: 0
  least_pairs: 30000
