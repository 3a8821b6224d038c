version: 1
rules:
  - name: abseil-btree-shadow
    why: >-
      A constructor's parameter has the name of a member function, so no code that includes a
      B-tree container compiles under gcc's -Werror=shadow.
    package: libabseil >=20220623
    files:
      - include/absl/container/internal/btree.h
      - absl/container/internal/btree.h
    find: "checked_compare(Compare comp) : Base(std::move(comp))"
    replace: "checked_compare(Compare cmp) : Base(std::move(cmp))"
    count: 1
    symptom: 'btree\.h.*declaration of \S*comp\S* shadows a member of .*checked_compare'
