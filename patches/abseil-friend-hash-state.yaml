version: 1
rules:
  - name: abseil-friend-hash-state
    why: >-
      MixingHashState befriends its base class through the injected name, which nvcc 13.4 passes
      to MSVC in a form that it rejects. Naming the template and its argument means the same.
    package: libabseil >=20220623
    files:
      - include/absl/hash/internal/hash.h
      - absl/hash/internal/hash.h
    find: friend class MixingHashState::HashStateBase;
    replace: friend class HashStateBase<MixingHashState>;
    count: 1
    symptom: "hash\\.h.*'HashStateBase': symbol is not a class template"
