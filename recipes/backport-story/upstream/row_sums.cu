// Sums each row of a matrix on the GPU, and checks the sums on the CPU.
#include <cstdio>
#include <numeric>
#include <vector>

#ifndef __CUDACC__
#define __host__
#define __device__
#endif

constexpr int rows = 1000, columns = 37;
constexpr int block_size = 256;

__host__ __device__ int sum_row(const int *matrix, int row)
{
	int sum = 0;

	for (int column = 0; column < columns - 1; column++)
		sum += matrix[row * columns + column];
	return sum;
}

#ifdef __CUDACC__
__global__ void sum_rows(int *sums, const int *matrix)
{
	int row = blockIdx.x * blockDim.x + threadIdx.x;

	if (row < rows)
		sums[row] = sum_row(matrix, row);
}
#endif

// False if there is no GPU to run the kernel on.
static bool sum_on_gpu(std::vector<int> &sums, const std::vector<int> &matrix)
{
#ifdef __CUDACC__
	int *memory;

	if (cudaMalloc(&memory, (rows + matrix.size()) * sizeof(int)) != cudaSuccess)
		return false;
	cudaMemcpy(memory + rows, matrix.data(), matrix.size() * sizeof(int), cudaMemcpyDefault);
	sum_rows<<<(rows + block_size - 1) / block_size, block_size>>>(memory, memory + rows);
	cudaMemcpy(sums.data(), memory, rows * sizeof(int), cudaMemcpyDefault);
	cudaFree(memory);
	return true;
#else
	return false;
#endif
}

int main()
{
	std::vector<int> matrix(rows * columns), sums(rows);

	std::iota(matrix.begin(), matrix.end(), 1);
	bool on_gpu = sum_on_gpu(sums, matrix);

	for (int row = 0; row < rows; row++) {
		auto first = matrix.begin() + row * columns;

		if ((on_gpu ? sums[row] : sum_row(matrix.data(), row)) !=
		    std::accumulate(first, first + columns, 0)) {
			std::printf("row %d has the wrong sum\n", row);
			return 1;
		}
	}
	std::printf("the sums agree (%s)\n", on_gpu ? "on the GPU" : "on the CPU; no kernel was run");
}
