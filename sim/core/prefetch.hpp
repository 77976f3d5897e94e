// Hundreds of replicas do not fit a processor's cache, and following their pointers would wait for each miss
// in turn. These hints overlap the misses, and change no result.
#pragma once

#include <cstddef>

namespace racksim {

inline void prefetch_bytes(const void* start, std::size_t bytes = 1) {
  constexpr std::size_t cache_line = 64;
  for (std::size_t offset = 0; offset < bytes; offset += cache_line)
    __builtin_prefetch(static_cast<const char*>(start) + offset);
  // GCC would otherwise find that a function of hints has no effect, and drop it.
  asm volatile("");
}

class Prefetcher {
 public:
  virtual ~Prefetcher() = default;
  virtual void prefetch() const = 0;
};

}  // namespace racksim
