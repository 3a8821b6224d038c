"""Builders for the inputs of a case: trees, archives and patches."""

from __future__ import annotations

import base64
import difflib
import hashlib
import io
import random
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Exe:
    """A file with the execute bit."""

    text: str


@dataclass(frozen=True)
class Link:
    """A symbolic link."""

    target: str


@dataclass(frozen=True)
class HardLink:
    """A tar member that is a second name for an earlier member."""

    member: str


Entry = str | bytes | Exe | Link | HardLink
Tree = Mapping[str, Entry]

CALC = """\
#include "calc.h"

int clamp(int value, int low, int high)
{
    if (value < low)
        return low;
    if (value > high)
        return low;
    return value;
}

int twice(int value)
{
    int sum = value;
    sum += value;
    return sum;
}

int mean(int total, int count)
{
    int result;
    result = total / count;
    return result;
}
"""
CLAMPED = CALC.replace("high)\n        return low;", "high)\n        return high;")
GUARDED = CALC.replace("total / count", "count ? total / count : 0")
BOTH = CLAMPED.replace("total / count", "count ? total / count : 0")


def demo(calc: str = CALC) -> dict[str, Entry]:
    """The usual source tree, with this text as its one C file."""
    return {"README": "demo\n", "src/calc.c": calc}


def raw(data: str | bytes) -> bytes:
    return data if isinstance(data, bytes) else data.encode(errors="surrogateescape")


def crlf(text: str) -> str:
    return text.replace("\n", "\r\n")


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def noise(size: int) -> bytes:
    """Bytes that do not compress, the same on every run."""
    return random.Random(size).randbytes(size)


def tar(
    tree: Tree,
    top: str = "demo-1.0/",
    mode: Literal["w", "w:gz", "w:bz2", "w:xz"] = "w:gz",
    *,
    comment: str = "",
    read_only: bool = False,
) -> bytes:
    """A tarball. A name that ends in / is a folder; a comment becomes a pax global header."""
    buffer = io.BytesIO()
    headers = {"comment": comment} if comment else {}
    with tarfile.open(fileobj=buffer, mode=mode, pax_headers=headers) as archive:
        for name, entry in tree.items():
            info, data = tarfile.TarInfo(top + name), b""
            info.mtime = 1_700_000_000
            if info.name.endswith("/"):
                info.type, info.mode = tarfile.DIRTYPE, 0o755
            elif isinstance(entry, Link):
                info.type, info.linkname = tarfile.SYMTYPE, entry.target
            elif isinstance(entry, HardLink):
                info.type, info.linkname = tarfile.LNKTYPE, top + entry.member
            elif isinstance(entry, Exe):
                info.mode, data = 0o755, raw(entry.text)
            else:
                data = raw(entry)
            info.size = len(data)
            if read_only:
                info.mode &= 0o555
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def zipped(tree: Tree, top: str = "demo-1.0/") -> bytes:
    """A zip with Unix modes and no entries for folders."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, entry in tree.items():
            assert not isinstance(entry, HardLink), "a zip has no hard links"
            if isinstance(entry, Link):
                mode, data = stat.S_IFLNK | 0o777, raw(entry.target)
            elif isinstance(entry, Exe):
                mode, data = stat.S_IFREG | 0o755, raw(entry.text)
            else:
                mode, data = stat.S_IFREG | 0o644, raw(entry)
            info = zipfile.ZipInfo(top + name, (2024, 1, 1, 0, 0, 0))
            info.create_system, info.external_attr = 3, mode << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unified(old_name: str, new_name: str, old: str, new: str, context: int = 3) -> str:
    """What diff -u prints."""
    lines = difflib.unified_diff(
        old.splitlines(True), new.splitlines(True), old_name, new_name, n=context
    )
    return "".join(s if s.endswith("\n") else s + "\n\\ No newline at end of file\n" for s in lines)


def diff(path: str, old: str, new: str) -> str:
    """What git diff prints for an edit."""
    return f"diff --git a/{path} b/{path}\n" + unified(f"a/{path}", f"b/{path}", old, new)


def create(path: str, text: str, mode: str = "100644") -> str:
    header = f"diff --git a/{path} b/{path}\nnew file mode {mode}\n"
    return f"{header}index 0000000..{blob_id(raw(text))[:7]}\n" + unified(
        "/dev/null", f"b/{path}", "", text
    )


def delete(path: str, text: str) -> str:
    header = f"diff --git a/{path} b/{path}\ndeleted file mode 100644\n"
    return header + unified(f"a/{path}", "/dev/null", text, "")


def rename(old_path: str, new_path: str, old: str = "", new: str = "") -> str:
    header = (
        f"diff --git a/{old_path} b/{new_path}\nsimilarity index {100 if old == new else 90}%\n"
        f"rename from {old_path}\nrename to {new_path}\n"
    )
    return header + unified(f"a/{old_path}", f"b/{new_path}", old, new)


def blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def binary(path: str, old: bytes, new: bytes) -> str:
    """What git diff --binary prints, as a forward and a reverse literal."""
    text = f"diff --git a/{path} b/{path}\nindex {blob_id(old)}..{blob_id(new)} 100644\n"
    text += "GIT binary patch\n"
    lengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
    for data in (new, old):
        text += f"literal {len(data)}\n"
        packed = zlib.compress(data)
        for start in range(0, len(packed), 52):
            chunk = packed[start:start + 52]
            text += lengths[len(chunk) - 1] + base64.b85encode(chunk, pad=True).decode() + "\n"
        text += "\n"
    return text


def mail(subject: str, body: str, message: str = "", commit: str = "") -> str:
    """One commit as git format-patch prints it, without the signature."""
    return (
        f"From {commit or blob_id(raw(subject))} Mon Sep 17 00:00:00 2001\n"
        "From: Packager <packager@example.invalid>\nDate: Mon, 1 Jan 2024 00:00:00 +0000\n"
        f"Subject: [PATCH] {subject}\n\n{message}---\n\n{body}"
    )


FIX_CLAMP = diff("src/calc.c", CALC, CLAMPED)
FIX_MEAN = diff("src/calc.c", CALC, GUARDED)
