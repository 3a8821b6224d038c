"""Upstream tarballs and patch series from Debian's source packages, by way of this machine's apt mirror."""

import shlex
from pathlib import Path

from fixtures import write
from timing import Bench, BenchError

SUITE = "bookworm"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def download(bench: Bench, package: str, folder: Path) -> None:
    """Uses apt with lists of its own, which needs no root and changes nothing on the machine."""
    mirrors = bench.shell("apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)'").splitlines()
    # Releases such as bookworm-security are kept elsewhere.
    mirror = next((line.split()[1] for line in mirrors if line.split()[0].isalpha()), None)
    if not mirror:
        raise BenchError(f"apt knows no Debian mirror; put the files of {SUITE}'s {package} source in {folder}")
    state = bench.work / "apt"
    write(state / "sources.list", f"deb-src [signed-by={KEYRING}] {mirror} {SUITE} main\n")
    settings = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none", "State::Lists": "lists", "Cache": "."}
    apt = shlex.join(["apt-get", "-qq", *(f"-oDir::{key}={state / name}" for key, name in settings.items())])
    partial = shlex.quote(f"{folder}.partial")
    bench.shell(f"mkdir -p apt/lists/partial apt/none {partial}; cd {partial}; {apt} update --error-on=any; "
                f"{apt} source --download-only {package}; mv -T {partial} {shlex.quote(str(folder))}")


def source_package(bench: Bench, package: str) -> tuple[Path, list[bytes]]:
    """The tarball, and the patches in their order."""
    folder = bench.downloads / package
    if not folder.exists():
        download(bench, package, folder)
    tarballs, packaging = sorted(folder.glob("*.orig.tar.?z")), sorted(folder.glob("*.debian.tar.*"))
    if not tarballs or not packaging:
        raise BenchError(f"{folder} holds no source package; remove it to fetch one")
    bench.shell(f"tar -xf {shlex.quote(str(packaging[-1]))} debian/patches")
    patches = bench.work / "debian/patches"
    entries = [line.partition("#")[0].split() for line in (patches / "series").read_text().splitlines()]
    return tarballs[-1], [(patches / words[0]).read_bytes() for words in entries if words]
