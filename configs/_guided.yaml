# For the models that are given an emotion.
extends: _recommended
decoding:
  emotion_strength: 0.7
  emoticon_penalty: 1.0
