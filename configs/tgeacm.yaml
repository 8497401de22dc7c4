extends: _guided
model:
  name: tgeacm
  kl: emotions
  kl_trains_recognition: false
  kl_trains_projection: false
  nll_trains_selector: false
  prior_share: 0.35
  selector_units: 96
  selector_dropout: 0.3
  selector_word_dropout: 0.2
decoding:
  draw_emotion: true
