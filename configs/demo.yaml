# A small TG-EACM that learns the starter corpus's topics in about a minute.
extends: tgeacm
model:
  embedding_units: 96
  emotion_units: 32
  units: 128
  layers: 1
  selector_units: 48
  selector_layers: 1
  prompt_units: 32
  cutoffs: [600]
  tail_units: [48]
  copying: false  # The starter corpus's replies seldom quote a post.
  dropout: 0.15
  post_dropout: 0
  context_dropout: 0.1
  word_dropout: 0.2
  prior_share: 0.25
  label_share: 0
  selector_dropout: 0.2
  selector_word_dropout: 0.15
text:
  subwords: false  # An unknown word is passed over, where its pieces would mislead.
  context_turns: 1
training:
  batch_size: 64
  learning_rate: 7.0e-3
  embedding_rate_factor: 2
  balance: 0
  least_pairs: 0
  steps: 1800
  validate_every: 600
  patience: null
  keep: last
decoding:
  search: beam
  beam_width: 3
  draw_emotion: false  # A drawn emotion is now and then anger at a greeting.
  min_length: 2
  length_penalty: 1
  no_repeat_ngram: 0
  repetition_penalty: 0
  echo_penalty: 0
  anti_generic: 0
  emotion_strength: 0
  emoticon_penalty: 0
