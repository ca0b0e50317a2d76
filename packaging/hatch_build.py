"""A build hook that lets an editable install work in a folder such as C:\\Users\\Łukasz.

Hatchling writes the checkout's path to a .pth file in UTF-8. Python 3.11 reads it in the system's code page, and then
cannot find Galaxy, or cannot start at all. So the path is spelled in ASCII.
"""

import re
import zipfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AsciiPath(BuildHookInterface):
    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable" or self.root.isascii():
            return
        with zipfile.ZipFile(artifact_path) as wheel:
            members = [(member, wheel.read(member)) for member in wheel.infolist()]
        with zipfile.ZipFile(artifact_path, "w") as wheel:
            for member, content in members:
                if member.filename.endswith(".pth"):
                    content = f"import sys; sys.path.append({self.root!a})\n".encode()
                elif member.filename.endswith("/RECORD"):
                    content = re.sub(rb"\.pth,.*", b".pth,,", content)
                wheel.writestr(member, content)
