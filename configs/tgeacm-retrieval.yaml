# Answers with a stored reply. The values were chosen on validation data.
model:
  name: tgeacm-retrieval
  kl: emotions
  kl_trains_recognition: false
  kl_trains_projection: false
text:
  context_turns: 4
training:
  batch_size: 1024
  epochs: 2
  learning_rate: 0.005
  embedding_rate_factor: 7
  warmup_steps: 5
  clip_norm: null
  # Each kept model is indexed, which takes about as long as an epoch: so only the last one is.
  validate_every: 100000
decoding:
  emotion_strength: 1.0
  block_words: true
