// Transposes a matrix through CuTe layouts, and checks the result against a plain loop.
#include <cstdio>
#include <cstdlib>
#include <vector>

// CUTLASS 3.1.0's missing returns are in a branch that only MSVC compiles. Claiming to be MSVC
// for this one header shows the fault with any host compiler.
#include <cute/config.hpp>
#ifdef _MSC_VER
#include <cute/arch/cluster_sm90.hpp>
#else
#define _MSC_VER 1930
#include <cute/arch/cluster_sm90.hpp>
#undef _MSC_VER
#endif
#include <cute/layout.hpp>

constexpr int rows = 301, columns = 173, cells = rows * columns;

__global__ void transpose_kernel(const float *in, float *out) {
  auto by_row = cute::make_layout(cute::make_shape(rows, columns), cute::make_stride(columns, 1));
  auto by_column = cute::make_layout(cute::make_shape(rows, columns), cute::make_stride(1, rows));
  // In a launch with no clusters, each block is a cluster of its own.
  int first = cute::cluster_id_in_grid().x * blockDim.x + threadIdx.x;
  int step = cute::cluster_grid_dims().x * blockDim.x;

  for (int cell = first; cell < cells; cell += step) out[by_column(cell)] = in[by_row(cell)];
}

static void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "transpose: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

int main() {
  cudaDeviceProp device;
  if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) {
    std::puts("transpose: the kernel was compiled but not run, since there is no GPU");
    return EXIT_SUCCESS;
  }
  std::vector<float> matrix(cells), expected(cells), result(cells);
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      expected[column * rows + row] = matrix[row * columns + column] = row * 1000.0f + column;

  constexpr std::size_t bytes = cells * sizeof(float);
  float *in, *out;
  require(cudaMalloc(&in, bytes));
  require(cudaMalloc(&out, bytes));
  require(cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice));
  transpose_kernel<<<24, 128>>>(in, out);
  require(cudaGetLastError());
  require(cudaMemcpy(result.data(), out, bytes, cudaMemcpyDeviceToHost));
  require(cudaFree(in));
  require(cudaFree(out));

  std::printf("transpose: kernel on %s: %s\n", device.name, result == expected ? "correct" : "WRONG");
  return result == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
