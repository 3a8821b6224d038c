// Counts hashes into buckets, one hash for each thread of a grid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

constexpr unsigned bucket_count = 64;
constexpr unsigned threads_per_block = 256;

struct job {
  const std::uint64_t *hashes;
  std::size_t size;
  unsigned *counts;
};

// The grid that covers `size` hashes.
inline unsigned block_count(std::size_t size) {
  return static_cast<unsigned>(size / threads_per_block);
}

// The counter for this thread's hash, or null for a thread past the end.
HOST_DEVICE inline unsigned *counter_for(const job &work, std::size_t thread) {
  using hash = std::remove_reference_t<decltype(*work.hashes)>;

  if (thread >= work.size) return nullptr;
  hash bucket = hash(work.hashes[thread] % bucket_count);
  return &work.counts[bucket];
}
