"""Changing the members of a saved model or project."""

import io
import json
import zipfile

import numpy as np


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | change(members)).items():
            archive.writestr(name, content)


def with_document(**changes):
    return lambda members: {"content.json": json.dumps(json.loads(members["content.json"]) | changes)}


def object_array(members):
    content = io.BytesIO()
    np.save(content, np.array([{}], object), allow_pickle=True)
    return {"arrays/0.npy": content.getvalue()}
