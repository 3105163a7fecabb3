"""What words alone show of a text, with no model."""
