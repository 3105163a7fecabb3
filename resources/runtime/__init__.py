"""Child processes, threads, limits and progress."""
