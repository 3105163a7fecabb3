"""Models, and the narrow tasks that they do. Each loads on first use, and each result is stored."""

import os

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
