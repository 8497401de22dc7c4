"""The built-in classifier, `auto`, and the model-written text that it is fitted on."""
