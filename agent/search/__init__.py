"""The one search index, which serves both mail and conversations. It is derived from the store."""
