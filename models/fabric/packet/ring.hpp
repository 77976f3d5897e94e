// A first-in, first-out queue that allocates only when it outgrows its largest size so far.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace racksim {

template <class Item>
class Ring {
 public:
  [[nodiscard]] bool empty() const { return begin_ == end_; }
  [[nodiscard]] std::size_t size() const { return end_ - begin_; }
  [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[(begin_ + index) & mask_]; }
  [[nodiscard]] const Item& front() const { return (*this)[0]; }

  void pop() { ++begin_; }
  void push(const Item& item) {
    if (items_.empty() || size() > mask_) grow();
    items_[end_++ & mask_] = item;
  }

 private:
  void grow() {
    std::vector<Item> larger(std::max<std::size_t>(4, 2 * items_.size()));
    for (std::size_t index = 0; index < size(); ++index) larger[index] = (*this)[index];
    end_ = size();
    begin_ = 0;
    mask_ = larger.size() - 1;
    items_ = std::move(larger);
  }

  std::vector<Item> items_;
  std::size_t mask_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace racksim
