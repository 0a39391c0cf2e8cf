"""The workbench: seeds, the rules that they bring and their matches, judged in a browser."""

from kb.workbench.bench import Workbench
from kb.workbench.server import create_app, serving

__all__ = ["Workbench", "create_app", "serving"]
