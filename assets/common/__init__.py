"""Domain logic that the stages share."""
