"""All work on a process's files. Runs in the sandbox, without Django."""
