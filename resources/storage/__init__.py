"""The home: its key folders, store, journals and packs."""
