# A CUDA kernel on CUTLASS 3.1.0, whose headers need the rule in feedpatch.yaml.
# `make demo-cutlass` builds it without that rule, and then with it.
context:
  version: "1.0"

package:
  name: cutlass-transpose
  version: ${{ version }}

source:
  path: src

build:
  number: 0
  skip: not linux

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ compiler("cuda") }}
    - ${{ stdlib("c") }}
  host:
    - cutlass ==3.1.0

about:
  summary: Transposes a matrix on the GPU through CuTe layouts
  license: BSD-3-Clause
