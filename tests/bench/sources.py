"""`prepare` and `check` on a real source, beside tar with GNU patch and the two conda builders."""

import json
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import debian
from fixtures import sha256, write_recipe
from timing import COST_HEADINGS, Bench, Contender, Cost, expect, print_table


class Bars(NamedTuple):
    over_tar: float
    over_builder: float
    peak_mib: int


BARS = {"curl": Bars(1.8, 3, 64), "openssl": Bars(1.8, 3, 64), "linux": Bars(1.4, 2.5, 256)}
CHECK_OVER_DECODING, START_UP_S = 1.3, 0.03

TAR, DECODING = "tar and GNU patch", "decoding alone"
PREPARE, CHECK, CHECK_AGAIN = "`prepare`", "`check`", "`check`, repeated"
BUILDERS = {
    "conda-build": "conda-build meta --source --croot out --override-channels --channel local",
    "rattler-build": "rattler-build build --recipe v1 --output-dir out --keep-build --test skip --no-include-recipe",
}


def contenders(bench: Bench, tarball: Path) -> dict[str, Contender]:
    file = shlex.quote(str(tarball))
    decoder = ["igzip"] if tarball.suffix == ".gz" else ["xz", "-T0"]
    check = f"{bench.feedpatch} check meta --json --cache"
    found = {
        TAR: Contender(f"echo {sha256(tarball)} {file} | sha256sum --check --quiet; "
                       f"mkdir out/tree; tar -xf {file} -C out/tree --strip-components=1; "
                       "for each in meta/patches/*; do patch -sN -p1 -d out/tree --no-backup-if-mismatch <$each; done"),
        **{name: Contender(f"{command} >/dev/null") for name, command in BUILDERS.items() if shutil.which(name)},
        PREPARE: Contender(f"{bench.feedpatch} prepare meta --into out/tree --cache out/cache"),
    }
    if shutil.which(decoder[0]):
        found[DECODING] = Contender(f"{shlex.join(decoder)} -dc {file} >/dev/null")
    return found | {CHECK: Contender(f"{check} out/cache >out/answer"),
                    CHECK_AGAIN: Contender(f"{check} warm >out/answer")}


def verify(bench: Bench, racers: dict[str, Contender], patches: int) -> None:
    """This also fills the cache of the repeated `check`."""
    bench.once(racers[TAR])
    bench.shell("mv out/tree reference")
    bench.once(racers[PREPARE])
    bench.shell("diff -rq --no-dereference reference out/tree; rm -rf reference")
    for _ in range(2):
        bench.once(racers[CHECK_AGAIN])
        expect("the number of verdicts", len(json.loads(bench.shell("cat out/answer"))["patches"]), patches)


def remark(bench: Bench, name: str, costs: dict[str, Cost], bars: Bars) -> str:
    seconds, ratio = costs[name].seconds, costs[name].seconds / costs[PREPARE].seconds
    builders = [each for each in BUILDERS if each in costs]
    said = []
    if name == TAR or name in builders:
        least = bars.over_tar if name == TAR else bars.over_builder
        said += [f"`prepare` is {ratio:.1f} times as fast", bench.judge(f"{least} times {name}", ratio >= least)]
    if name == CHECK and DECODING in costs:
        most = CHECK_OVER_DECODING * costs[DECODING].seconds + START_UP_S
        said.append(bench.judge(f"`check` within {most:.3f} s", seconds <= most))
    if name in (PREPARE, CHECK):
        said.append(bench.judge(f"{name} within {bars.peak_mib} MiB", costs[name].peak_mib <= bars.peak_mib))
    return "; ".join(said)


def measure(package: str, bench: Bench) -> None:
    tarball, patches = debian.source_package(bench, package)
    write_recipe(bench.work / "meta/meta.yaml", tarball, patches)
    write_recipe(bench.work / "v1/recipe.yaml", tarball, patches)
    racers = contenders(bench, tarball)
    verify(bench, racers, len(patches))
    costs = bench.race(racers)
    rows = [[name, *cost.cells(), remark(bench, name, costs, BARS[package])] for name, cost in costs.items()]
    rows += [[name, "", "", "", "not on PATH, so not judged"] for name in (*BUILDERS, DECODING) if name not in costs]
    print_table(f"{tarball.name}: {tarball.stat().st_size / 1e6:.0f} MB, {len(patches)} patches",
                ["", *COST_HEADINGS, "Bars"], rows)
