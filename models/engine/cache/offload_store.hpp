// KV cache in a host or a pool: prompt segments, of which the least recently used go first, and the caches of
// swapped-out requests, which stay until they are fetched.
#pragma once

#include <cstdint>
#include <list>
#include <unordered_map>
#include <utility>

#include "sim/core/units.hpp"

namespace racksim {

class OffloadStore {
 public:
  explicit OffloadStore(Bytes capacity) : capacity_{capacity} {}

  [[nodiscard]] bool has(std::uint64_t key) const { return places_.contains(key); }

  /// Adds the segment, or makes it the most recently used.
  void keep(std::uint64_t key, Bytes bytes) {
    if (const auto found = places_.find(key); found != places_.end()) {
      segments_.splice(segments_.end(), segments_, found->second);
      return;
    }
    places_[key] = segments_.emplace(segments_.end(), key, bytes);
    cached_ += bytes;
    evict();
  }

  [[nodiscard]] bool can_reserve(Bytes bytes) const { return reserved_ + bytes <= capacity_; }

  void reserve(Bytes bytes) {
    reserved_ += bytes;
    evict();
  }

  void unreserve(Bytes bytes) { reserved_ = reserved_ - bytes; }

  void forget_segments() {
    segments_.clear();
    places_.clear();
    cached_ = {};
  }

 private:
  using Segments = std::list<std::pair<std::uint64_t, Bytes>>;

  void evict() {
    while (!segments_.empty() && cached_ + reserved_ > capacity_) {
      cached_ = cached_ - segments_.front().second;
      places_.erase(segments_.front().first);
      segments_.pop_front();
    }
  }

  Bytes capacity_;
  Bytes cached_;
  Bytes reserved_;
  Segments segments_;
  std::unordered_map<std::uint64_t, Segments::iterator> places_;
};

}  // namespace racksim
