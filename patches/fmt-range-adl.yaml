version: 1
rules:
  - name: fmt-range-adl
    why: >-
      fmt takes a type with free begin and end functions for a range, then walks it with
      std::begin and std::end, which do not find them. Its own helpers do.
    package: fmt >=8.1,<9
    files: include/fmt/ranges.h
    regex: true
    find: '= std::(begin|end)\(range\);'
    replace: '= detail::range_$1(range);'
    count: 2
    symptom: 'fmt/ranges\.h.*no matching function for call to \W*(begin|end)\b'
