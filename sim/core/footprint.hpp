// The memory that an event is going to touch. The state of hundreds of replicas does not fit a processor's
// cache, and following its pointers would wait for one miss after another; from a list, all are fetched at
// once. Nothing is read through the list, so an entry that is out of date does no harm.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace racksim {

class Footprint {
 public:
  void clear() { count_ = 0; }

  /// What does not fit the list is left out.
  void add_bytes(const void* start, std::size_t bytes) {
    if (count_ < ranges_.size() && bytes > 0)
      ranges_[count_++] = {static_cast<const char*>(start), std::min(bytes, longest_range)};
  }
  template <class Object>
  void add(const Object& object) {
    add_bytes(&object, sizeof(Object));
  }
  template <class Item>
  void add_items(const std::vector<Item>& items) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{items});
    add_bytes(bytes.data(), bytes.size());
  }

  void fetch() const {
    for (std::size_t index = 0; index < count_; ++index) {
      const auto [start, bytes] = ranges_[index];
      for (std::size_t offset = 0; offset < bytes; offset += cache_line) __builtin_prefetch(start + offset);
      __builtin_prefetch(start + bytes - 1);
      // GCC would otherwise find that the function has no effect, and drop it.
      asm volatile("");
    }
  }

 private:
  static constexpr std::size_t cache_line = 64;
  static constexpr std::size_t longest_range = 24 * cache_line;

  struct Range {
    const char* start = nullptr;
    std::size_t bytes = 0;
  };

  std::size_t count_ = 0;
  std::array<Range, 15> ranges_{};
};

}  // namespace racksim
