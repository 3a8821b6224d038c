version: 1
rules:
  - name: cutlass-missing-return
    why: >-
      Under MSVC two cluster functions end in an assertion and return nothing, which stops a
      build that treats nvcc's warnings as errors.
    package: cutlass >=3.1,<3.4
    files: include/cute/arch/cluster_sm90.hpp
    regex: true
    find: 'CUTE_RUNTIME_ASSERT\("cluster_\w+\(\) can only be called on device"\);'
    replace: '$0\n  return {0, 0, 0};'
    count: 2
    symptom: 'missing return statement .*cute::cluster_(grid_dims|id_in_grid)'
