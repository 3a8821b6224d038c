# feedpatch as a build requirement, under conda-build; recipe.yaml is the same for rattler-build.
package:
  name: fmt-playlist
  version: "1.0"

source:
  path: src

build:
  number: 0
  skip: true  # [not linux]

requirements:
  build:
    - {{ compiler("cxx") }}
    - {{ stdlib("c") }}
    - feedpatch
  host:
    - fmt ==8.1.1

test:
  commands:
    - 'test "$(playlist)" = "tracks: [185, 240, 97]"'

about:
  summary: Prints a range with fmt
  license: BSD-3-Clause
