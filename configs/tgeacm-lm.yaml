# TG-EACM on a pretrained language model. docs/lm.md explains the settings.
model:
  name: tgeacm-lm
  kl: emotions
  kl_trains_recognition: false
  kl_trains_projection: false
  nll_trains_selector: false
  prior_share: 0.1
  label_share: 0.7
text:
  max_length: 48
  context_turns: 2
  context_length: 64
training:
  batch_size: 16
  epochs: 1
  learning_rate: 5.0e-4
  warmup_steps: 10
  clip_norm: 1.0
decoding:
  search: beam
  beam_width: 4
  top_k: 20
  min_length: 3
  max_length: 32
  no_repeat_ngram: 3
  no_echo_ngram: 3
  emotion_strength: 0.7
  anti_generic: 0.4
  block_words: true
