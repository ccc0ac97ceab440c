"""What chat can look up. A tool is a function from a turn and a call to a result."""
