"""The forecast with no key: small models read the evidence, and fitted parameters weigh it."""
