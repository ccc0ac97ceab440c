"""The conversation, as the Chat and Restaurants pages show it."""
