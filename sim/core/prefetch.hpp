// Hundreds of replicas do not fit a processor's cache, and following their pointers would wait for each miss
// in turn. These hints overlap the misses, and change no result.
//
// A `prefetch(stage)` follows one pointer a stage, so that it never waits: stage 0 reads only its own object,
// and each later one only what the stages before it asked for.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace racksim {

inline constexpr std::size_t cache_line = 64;
/// With more replicas than this, prefetching pays.
inline constexpr std::size_t replicas_in_a_cache = 64;

inline void prefetch_bytes(const void* start, std::size_t bytes = 1) {
  // As a number, since a guessed size may reach past the object.
  const auto first = std::bit_cast<std::uintptr_t>(start);
  for (std::size_t offset = 0; offset < bytes; offset += cache_line)
    __builtin_prefetch(std::bit_cast<const void*>(first + offset));
  if (bytes > 1)
    __builtin_prefetch(std::bit_cast<const void*>(first + bytes - 1));  // It need not start a line.
  // GCC would otherwise find that a function of hints has no effect, and drop it.
  asm volatile("");
}

/// For whoever points to the object: its stage 0 fetches the object, and its later ones are the object's own.
template <class Object>
void prefetch_through(const Object& object, int stage, std::size_t bytes = sizeof(Object)) {
  if (stage == 0) {
    prefetch_bytes(&object, bytes);
  } else {
    object.prefetch(stage - 1);
  }
}

class Prefetcher {
 public:
  virtual ~Prefetcher() = default;
  virtual void prefetch(int stage) const = 0;
};

}  // namespace racksim
