"""What jobs, sensors and services share: register, fork, review, watch and resolve."""
