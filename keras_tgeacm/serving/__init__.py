"""The chat-completions server, both chats, versioned exports and the TF Serving client."""
