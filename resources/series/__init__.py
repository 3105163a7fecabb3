"""Numbers with a history: read from files and services, and the pretrained model for them."""
