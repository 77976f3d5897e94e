#pragma once

#include <functional>
#include <type_traits>
#include <vector>

namespace racksim {

/// A vector of `make(item)`, in order. `make` may be a member.
auto mapped(auto&& items, const auto& make) {
  std::vector<std::decay_t<decltype(std::invoke(make, *std::begin(items)))>> made;
  made.reserve(std::size(items));
  for (auto&& item : items) made.push_back(std::invoke(make, item));
  return made;
}

/// The sum of `value(item)`, added in order. `value` may be a member.
auto summed(auto&& items, const auto& value) {
  std::decay_t<decltype(std::invoke(value, *std::begin(items)))> sum{};
  for (auto&& item : items) sum += std::invoke(value, item);
  return sum;
}

}  // namespace racksim
