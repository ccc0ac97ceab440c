"""Running the graph: starting and resuming threads, traces, background work and mailbox sync."""
