"""For teaching and prototyping: the graph's drawing, forks and evaluation. Nothing here changes the real state."""
