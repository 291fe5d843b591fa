"""The one exception."""

import json
from typing import Any


class Error(ValueError):
    """Bad input or a fault in the rules, with the command line's message.

    `problems` has the places in the rules, as in the JSON output.
    """

    __module__ = "plyground"
    problems: list[dict[str, Any]]

    def __init__(self, message: str, _problems: str = "[]") -> None:
        super().__init__(message)
        self.problems = json.loads(_problems)
