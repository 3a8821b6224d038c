version: 1
rules:
  - name: cutlass-long4-deprecated
    why: >-
      CUDA 13 deprecates five vector types for which CUTLASS spells out an alignment. That is
      needed only by 32-bit Windows, which CUDA 13 does not support, so it is left out there.
    package: cutlass <4.2
    files: include/cutlass/platform/platform.h
    regex: true
    find: '^template <>\nstruct alignment_of<(u?long4|u?longlong4|double4)> \{\n.*\n\};\n'
    replace: '#if !defined(CUDART_VERSION) || CUDART_VERSION < 13000\n$0#endif\n'
    count: 5
    symptom: 'platform/platform\.h.*(long4|double4)\S* (is|was declared) deprecated'
