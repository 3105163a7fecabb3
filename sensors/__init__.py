"""What starts work: the jobs, and the sensors that launch them."""
