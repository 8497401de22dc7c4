extends: seq2seq-emb
model:
  name: transformer
  layers: 2
  emotion_units: 32
training:
  learning_rate: 1.5e-3
  warmup_steps: 100
