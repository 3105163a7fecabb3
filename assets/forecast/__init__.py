"""The forecast stage: frames the question as scenarios, and gives each a probability."""
