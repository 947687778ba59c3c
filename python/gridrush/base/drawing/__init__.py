"""Drawing with pygame. Only a window needs a display, and nothing touches sound."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
