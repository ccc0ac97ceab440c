"""Finding a restaurant. It adds a tool to Chat, and so imports `chat`."""
