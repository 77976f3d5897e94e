#include "models/engine/cache/cache.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/error.hpp"

namespace racksim {

void KvCache::evict() {
  while (idle_blocks_ > free()) {
    const std::int64_t evicted = entries_.extract(idle_.front()).mapped().blocks;
    idle_blocks_ -= evicted;
    cached_blocks_ -= evicted;
    idle_.pop_front();
  }
}

void KvCache::clear() {
  entries_.clear();
  idle_.clear();
  held_ = idle_blocks_ = cached_blocks_ = 0;
}

bool KvCache::has_checkpoint(const Prefix& prefix, std::size_t segments) const {
  return !layout_->has_checkpoints() ||
         std::ranges::all_of(checkpoint_pieces(*layout_, prefix, segments),
                             [&](const Piece& piece) { return entries_.contains(piece.key); });
}

SharedPart KvCache::match(const Prefix& prefix, std::int64_t tokens, std::int64_t more_tokens) const {
  SharedPart part{.window_from = layout_->window_start(tokens + more_tokens)};
  for (const Segment& segment : *prefix) {
    if (segment.end > tokens || !entries_.contains(segment.key)) break;
    ++part.segments;
  }
  while (part.segments > 0 && !has_checkpoint(prefix, part.segments)) --part.segments;
  for (std::size_t i = 0; i < part.segments; ++i)
    for_each_piece(*layout_, prefix, i, part.window_from,
                   [&](const Piece& piece) { part.blocks += piece.blocks; });
  return part;
}

std::size_t KvCache::cached_by(const Prefix& prefix, std::size_t segments, Instant by) const {
  while (segments > 0 && entries_.at((*prefix)[segments - 1].key).added > by) --segments;
  return segments;
}

bool KvCache::fits(const Prefix& prefix, const SharedPart& part, std::int64_t blocks) const {
  for (std::size_t i = 0; i < part.segments; ++i) {
    for_each_piece(*layout_, prefix, i, part.window_from, [&](const Piece& piece) {
      if (entries_.at(piece.key).users > 0) blocks -= piece.blocks;
    });
  }
  return blocks <= free();
}

void KvCache::hold(const Prefix& prefix, const SharedPart& part, std::int64_t blocks) {
  for (std::size_t i = 0; i < part.segments; ++i)
    for_each_piece(*layout_, prefix, i, part.window_from,
                   [&](const Piece& piece) { use(entries_.at(piece.key)); });
  if (part.segments > 0 && layout_->has_checkpoints()) keep_checkpoint(prefix, part.segments);
  take(blocks - part.blocks);
}

void KvCache::keep_checkpoint(const Prefix& prefix, std::size_t segments) {
  for (const auto& [key, blocks] : checkpoint_pieces(*layout_, prefix, segments)) {
    const auto [entry, added] = entries_.try_emplace(key, Entry{blocks});
    if (added) {
      entry->second.place = idle_.insert(idle_.end(), key);
      idle_blocks_ += blocks;
      cached_blocks_ += blocks;
    } else if (entry->second.users == 0) {
      idle_.splice(idle_.end(), idle_, entry->second.place);
    }
  }
  take(0);
}

std::size_t KvCache::share(const Prefix& prefix, SharedPart& part, std::int64_t tokens, Instant now) {
  std::size_t known = part.segments;
  for (; part.segments < prefix->size() && (*prefix)[part.segments].end <= tokens; ++part.segments) {
    if (known == part.segments && entries_.contains((*prefix)[known].key)) ++known;
    for_each_piece(*layout_, prefix, part.segments, part.window_from, [&](const Piece& piece) {
      const auto [entry, added] = entries_.try_emplace(piece.key, Entry{piece.blocks, 1, now});
      part.blocks += piece.blocks;
      if (added) {
        cached_blocks_ += piece.blocks;
        return;
      }
      // Another request computed it too, so this one's own copy is given up.
      use(entry->second);
      held_ -= piece.blocks;
    });
  }
  return known;
}

void KvCache::release(const Prefix& prefix, const SharedPart& part, std::int64_t blocks) {
  // From the end, so that a segment outlasts those that follow it.
  for (std::size_t i = part.segments; i-- > 0;) {
    for_each_piece(*layout_, prefix, i, part.window_from, [&](const Piece& piece) {
      Entry& entry = entries_.at(piece.key);
      if (--entry.users > 0) return;
      entry.place = idle_.insert(idle_.end(), piece.key);
      idle_blocks_ += entry.blocks;
      held_ -= entry.blocks;
    });
  }
  take(part.blocks - blocks);
}

double KvCache::read_peak() { return real(std::exchange(peak_, held_)) / real(capacity_); }

void KvCache::use(Entry& entry) {
  if (entry.users++ > 0) return;
  idle_.erase(entry.place);
  idle_blocks_ -= entry.blocks;
  held_ += entry.blocks;
}

}  // namespace racksim
