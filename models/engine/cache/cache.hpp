// A paged KV cache: a count of equal blocks, since any free block serves as well as another. With prefix
// caching, the blocks of a prompt's segments are shared by reference count. Once nothing uses them they count
// as free but stay cached, and the least recently used go first.
//
// A window or a recurrent state cannot be rebuilt from those blocks. A hit therefore ends at a checkpoint,
// where both are still cached. A request shares the pages of the window that it will never slide past.
#pragma once

#include <cstdint>
#include <list>
#include <unordered_map>

#include "models/engine/cache/pieces.hpp"
#include "sim/core/error.hpp"
#include "sim/core/time.hpp"

namespace racksim {

/// The leading segments of a prefix that a request shares, and their blocks.
struct SharedPart {
  std::size_t segments = 0;
  std::int64_t blocks = 0;
  std::int64_t window_from = 0;  ///< The first token of the request's last window.
};

class KvCache {
 public:
  /// `layout` must outlive it.
  KvCache(const KvLayout& layout, std::int64_t blocks) : layout_{&layout}, capacity_{blocks} {}

  [[nodiscard]] std::int64_t held() const { return held_; }
  [[nodiscard]] std::int64_t free() const { return capacity_ - held_; }
  [[nodiscard]] double share_held(std::int64_t more = 0) const {
    return real(held_ + more) / real(capacity_);
  }
  [[nodiscard]] bool has_prefixes() const { return !entries_.empty(); }
  /// The held blocks that are shared, each counted once.
  [[nodiscard]] std::int64_t shared_held() const { return cached_blocks_ - idle_blocks_; }

  /// A negative number gives blocks back.
  void take(std::int64_t blocks) {
    held_ += blocks;
    // The peak is within the capacity, so this nearly always settles it.
    if (held_ < 0 || held_ > peak_) [[unlikely]] {
      ensure(0 <= held_ && held_ <= capacity_, "the KV cache holds between nothing and its capacity");
      peak_ = held_;
    }
    if (idle_blocks_ > free()) evict();
  }
  void clear();

  /// What is cached of the prefix's first `tokens`, as far as a request can go on from, which will then add
  /// at most `more_tokens`.
  [[nodiscard]] SharedPart match(const Prefix& prefix, std::int64_t tokens,
                                 std::int64_t more_tokens = 0) const;
  /// How many of the prefix's leading segments, of which `segments` are cached, have been so since `by`.
  [[nodiscard]] std::size_t cached_by(const Prefix& prefix, std::size_t segments, Instant by) const;
  /// `blocks` are all of a request's, of which `part` is already cached.
  [[nodiscard]] bool fits(const Prefix& prefix, const SharedPart& part, std::int64_t blocks) const;
  void hold(const Prefix& prefix, const SharedPart& part, std::int64_t blocks);
  /// Extends `part` over the segments within `tokens`, which the request has computed. Returns how many of
  /// the prefix's leading segments were cached already.
  std::size_t share(const Prefix& prefix, SharedPart& part, std::int64_t tokens, Instant now = {});
  /// Adds the checkpoint at the end of so many segments, or makes it the most recently used.
  void keep_checkpoint(const Prefix& prefix, std::size_t segments);
  void release(const Prefix& prefix, const SharedPart& part, std::int64_t blocks);

  /// The largest share held since the last reading.
  double read_peak();

 private:
  struct Entry {
    std::int64_t blocks = 0;
    std::int64_t users = 0;
    Instant added;
    std::list<std::uint64_t>::iterator place;  ///< In `idle_`, while it has no users.
  };

  void evict();
  void use(Entry& entry);
  [[nodiscard]] bool has_checkpoint(const Prefix& prefix, std::size_t segments) const;

  const KvLayout* layout_;
  std::int64_t capacity_;
  std::int64_t held_ = 0;
  std::int64_t peak_ = 0;
  std::int64_t idle_blocks_ = 0;
  std::unordered_map<std::uint64_t, Entry> entries_;
  std::list<std::uint64_t> idle_;   ///< The least recently used first.
  std::int64_t cached_blocks_ = 0;  ///< Of all the entries.
};

}  // namespace racksim
