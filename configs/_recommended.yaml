# How the recommended presets train and decode. The decoding values were chosen by rating
# replies to validation data.
model:
  layers: 1
  dropout: 0.1
  post_dropout: 0.05
  context_dropout: 0.1
  copying: true
text:
  context_turns: 4
training:
  learning_rate: 2.5e-3
  embedding_rate_factor: 4
  least_pairs: 30000
decoding:
  search: beam
  top_k: 20
  min_length: 3
  no_repeat_ngram: 2
  repetition_penalty: 2.0
  echo_penalty: 4.0
  anti_generic: 0.4
  block_words: true
