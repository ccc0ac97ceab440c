"""What the owner waits for, what they promised, and what is due. It adds tools to Chat, and so imports `chat`."""
