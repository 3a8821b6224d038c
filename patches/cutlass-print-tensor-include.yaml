version: 1
rules:
  - name: cutlass-print-tensor-include
    why: >-
      print_tensor.hpp uses smem_ptr_flag_bits without including the header that declares it, so
      it compiles only after other CuTe headers.
    package: cutlass >=4.1,<4.7
    files: include/cute/util/print_tensor.hpp
    find: "#include <cute/tensor_impl.hpp>\n"
    replace: "#include <cute/tensor_impl.hpp>\n#include <cute/pointer_flagged.hpp>\n"
    count: 1
    symptom: 'print_tensor\.hpp.*smem_ptr_flag_bits'
