"""The model that answers with a stored reply."""
