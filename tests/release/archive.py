"""`lake.tar.xz`: a lake, its landing folder and settings, and the figures that the release read from it."""

import tarfile
from pathlib import Path

ARCHIVE = Path(__file__).with_name("lake.tar.xz")
FIGURES = "figures.json"
# Stands for the folder in the whole paths that streams' checkpoints and Delta's logs hold.
ROOT = b"/{root}"


def _move(root, old, new):
    for file in [*root.glob("lake/_checkpoints/**/*"), *root.glob("lake/*/*/_delta_log/*")]:
        if file.is_file() and file.suffix != ".parquet":
            file.write_bytes(file.read_bytes().replace(old, new))


def _uri_path(root):
    return root.as_uri().removeprefix("file://").encode()


def _is_packed(file):
    """Hadoop reads a file that has no checksum beside it, and refuses one whose checksum is stale."""
    return file.is_file() and not file.match(".*.crc") and not {"_logs", "_lock"} & {*file.parts}


def _without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def pack(root):
    _move(root, _uri_path(root), ROOT)
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for file in filter(_is_packed, sorted(root.rglob("*"))):
            if root.name.encode() in file.read_bytes():
                raise ValueError(f"{file} names the folder that it was made in.")
            archive.add(file, file.relative_to(root), filter=_without_owner)


def unpack(root):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(root, filter="data")
    _move(root, ROOT, _uri_path(root))
