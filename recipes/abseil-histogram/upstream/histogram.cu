// Hashes words with Abseil, counts the hashes by bucket, and checks the counts against a plain loop.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/hash/hash.h"
#include "histogram.h"

using hash_list = std::vector<std::uint64_t>;
using count_list = std::vector<unsigned>;

// Walks the kernel's grid, so that its indexing is checked even where there is no GPU.
static count_list count_on_cpu_grid(const hash_list &hashes) {
  count_list counts(bucket_count);
  job work{hashes.data(), hashes.size(), counts.data()};

  for (std::size_t thread = 0; thread < block_count(work.size) * threads_per_block; thread++)
    if (unsigned *counter = counter_for(work, thread)) ++*counter;
  return counts;
}

static bool report(const char *where, const count_list &counts, const count_list &expected) {
  std::printf("histogram: %s: %s\n", where, counts == expected ? "correct" : "WRONG");
  return counts == expected;
}

#ifdef __CUDACC__
__global__ void count_kernel(job work) {
  if (unsigned *counter = counter_for(work, blockIdx.x * blockDim.x + threadIdx.x))
    atomicAdd(counter, 1u);
}

static void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "histogram: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

static bool check_kernel(const hash_list &hashes, const count_list &expected) {
  cudaDeviceProp device;
  if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) {
    std::puts("histogram: the kernel was compiled but not run, since there is no GPU");
    return true;
  }
  count_list counts(bucket_count);
  std::size_t hash_bytes = hashes.size() * sizeof(hashes[0]);
  std::size_t count_bytes = counts.size() * sizeof(counts[0]);
  std::uint64_t *device_hashes;
  unsigned *device_counts;

  require(cudaMalloc(&device_hashes, hash_bytes));
  require(cudaMalloc(&device_counts, count_bytes));
  require(cudaMemcpy(device_hashes, hashes.data(), hash_bytes, cudaMemcpyHostToDevice));
  require(cudaMemset(device_counts, 0, count_bytes));
  count_kernel<<<block_count(hashes.size()), threads_per_block>>>(
      job{device_hashes, hashes.size(), device_counts});
  require(cudaGetLastError());
  require(cudaMemcpy(counts.data(), device_counts, count_bytes, cudaMemcpyDeviceToHost));
  require(cudaFree(device_hashes));
  require(cudaFree(device_counts));
  return report((std::string("kernel on ") + device.name).c_str(), counts, expected);
}
#else
static bool check_kernel(const hash_list &, const count_list &) {
  std::puts("histogram: only the CPU side was built, since there is no nvcc");
  return true;
}
#endif

int main() {
  hash_list hashes;
  count_list expected(bucket_count);

  // Not a whole number of blocks.
  for (int i = 0; i < 100003; i++) {
    hashes.push_back(absl::Hash<std::string>()("word " + std::to_string(i)));
    expected[hashes.back() % bucket_count]++;
  }
  bool correct = report("grid on the CPU", count_on_cpu_grid(hashes), expected);
  return check_kernel(hashes, expected) && correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
