"""What a command shows in a terminal of some width, without its colours."""

import io
import re
from contextlib import redirect_stdout

import pytest
from kb_cli.main import commands


class Terminal(io.StringIO):
    def isatty(self):
        return True


def in_terminal(columns, *words):
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(Terminal()) as screen:
        patch.setenv("COLUMNS", str(columns))
        commands.main([str(word) for word in words], standalone_mode=False)
    return re.sub("\x1b\\[[\\d;]*m", "", screen.getvalue())
