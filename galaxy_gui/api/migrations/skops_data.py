"""A skops file read as plain data. It is a zip of JSON and arrays; nothing that it names is imported or run."""

import json
import math
import zipfile
from io import BytesIO
from typing import Any

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.runtime import memory


def read_skops(packed: bytes) -> dict[str, Any]:
    """The attributes of the object in it. Objects within are dicts too; what is no plain value is None."""
    with zipfile.ZipFile(BytesIO(packed)) as archive:
        memory.require(sum(member.file_size for member in archive.infolist()))
        return dict(_value(json.loads(archive.read("schema.json")), archive))


def _value(node: dict[str, Any], archive: zipfile.ZipFile) -> Any:
    match node["__loader__"]:
        case "JsonNode":
            return json.loads(node["content"])
        case "ListNode":
            return [_value(item, archive) for item in node["content"]]
        case "DictNode":
            return {name: _value(item, archive) for name, item in node["content"].items()}
        case "ObjectNode" | "TreeNode" if "content" in node:
            jobs.checkpoint()
            return _value(node["content"], archive)
        case "NdArrayNode" if node["type"] == "numpy":
            return _array(archive.read(node["file"]))
    return None


def _array(content: bytes) -> Array:
    """Unlike `np.load`, it takes no memory for a size that the header only claims."""
    stream = BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
    return np.frombuffer(content, dtype, math.prod(shape), stream.tell()).reshape(
        shape, order="F" if by_column else "C"
    )
