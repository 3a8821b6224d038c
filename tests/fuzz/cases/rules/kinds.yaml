rules:
- fmt-range-adl
- name: a
  files: [x/*.h]
  regex: true
  find: (?<k>\w+):
  replace: $0\n${k}\1
  package: a >=1,<2 h*
- {name: b, patch: p, when: win}
