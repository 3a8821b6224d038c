# A CUDA kernel with a backport. ../replay packs its releases, and bumps a copy of this recipe.
{% set version = "1.0" %}

package:
  name: row-sums
  version: {{ version }}

source:
  url: ../row-sums-{{ version }}.tar
  sha256: 68fcce390f84371f971876751eddd6c0c020873035937430956dc32cfe99e522
  patches:
    # A backport: drop it at the next release.
    - patches/0001-Sum-the-last-column-too.patch
    - patches/0002-Use-64-threads-in-a-block.patch

build:
  number: 2
  skip: true  # [not linux]

requirements:
  build:
    - {{ compiler("cxx") }}
    - {{ compiler("cuda") }}
    - {{ stdlib("c") }}

about:
  summary: Sums the rows of a matrix on the GPU
  license: BSD-3-Clause
