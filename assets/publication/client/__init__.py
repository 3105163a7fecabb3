"""What a client may see of a sealed pack. Every export is made from it."""
