"""One module for each operation. The CLI, the jobs and the Python API call these."""
