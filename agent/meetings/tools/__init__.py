"""The tools that a mail about meeting can lead to, one to a file."""
