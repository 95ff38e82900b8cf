"""The paths of a process, and the messages that lead along each."""
