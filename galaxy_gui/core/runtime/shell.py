"""Words as the system's shell takes them."""

import re
import shlex
import sys


def shell_word(word: str) -> str:
    """The word, quoted if need be, for cmd on Windows and for sh elsewhere."""
    if sys.platform != "win32":
        return shlex.quote(word)
    # Unlike subprocess.list2cmdline, this also shields what cmd acts on, such as & and <.
    if re.fullmatch(r"[\w:=./\\-]+", word):
        return word
    return '"' + re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", word).replace('"', '""') + '"'
