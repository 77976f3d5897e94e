#include "models/fabric/deadlines.hpp"

#include <utility>

namespace racksim {

void Deadlines::set(std::uint32_t item, Instant due, std::uint64_t rank) {
  if (item >= positions_.size()) positions_.resize(std::size_t{item} + 1, absent);
  if (positions_[item] == absent) {
    positions_[item] = heap_.size();
    heap_.emplace_back();
  }
  sift(positions_[item], {due, rank, item});
}

void Deadlines::clear(std::uint32_t item) {
  if (!holds(item)) return;
  const std::size_t position = std::exchange(positions_[item], absent);
  const Entry last = heap_.back();
  heap_.pop_back();
  if (position < heap_.size()) sift(position, last);
}

void Deadlines::sift(std::size_t position, Entry entry) {
  while (position > 0 && entry.before(heap_[(position - 1) / 2])) {
    put(position, heap_[(position - 1) / 2]);
    position = (position - 1) / 2;
  }
  for (std::size_t child = 2 * position + 1; child < heap_.size(); child = 2 * position + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].before(heap_[child])) ++child;
    if (!heap_[child].before(entry)) break;
    put(position, heap_[child]);
    position = child;
  }
  put(position, entry);
}

void Deadlines::put(std::size_t position, const Entry& entry) {
  heap_[position] = entry;
  positions_[entry.item] = position;
}

}  // namespace racksim
