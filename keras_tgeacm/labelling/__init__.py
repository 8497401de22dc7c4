"""Emotion classifiers and word vectors."""
