#include "sim/core/heap.hpp"

#include <map>
#include <set>
#include <utility>

#include "sim/core/random.hpp"
#include "tests/support/near.hpp"

namespace racksim {
namespace {

struct Item {
  std::int64_t key = 0;
  int name = 0;

  [[nodiscard]] bool before(const Item& other) const { return pair_before(key, name, other.key, other.name); }
};

struct Positions {
  std::map<int, std::size_t> by_name;
  void operator()(const Item& item, std::size_t position) { by_name[item.name] = position; }
};

TEST_CASE("a heap agrees with a sorted set through any mix of changes, and tells where its entries are") {
  RandomStream stream{1, "heap"};
  Heap<Item, Positions> heap;
  std::set<std::pair<std::int64_t, int>> sorted;
  for (int name = 0; name < 5000; ++name) {
    const Item item{static_cast<std::int64_t>(stream.below(20)) - 1, name};
    const std::size_t change = heap.size() < 2 ? 0 : stream.below(heap.size() < 40 ? 7 : 5);
    const std::size_t position = change == 1 || change == 2 ? stream.below(heap.size()) : 0;
    if (change >= 1 && change <= 4)
      sorted.erase({heap.entries()[position].key, heap.entries()[position].name});
    if (change != 2 && change != 4) sorted.emplace(item.key, item.name);
    switch (change) {
      case 1:
        heap.replace(position, item);
        break;
      case 2:
        heap.erase(position);
        break;
      case 3:
        heap.replace_lowest(item);
        break;
      case 4:
        heap.pop();
        break;
      default:
        heap.push(item);
    }
    REQUIRE(heap.size() == sorted.size());
    REQUIRE(heap.lowest().name == sorted.begin()->second);
    const std::size_t any = stream.below(heap.size());
    REQUIRE(heap.tracker().by_name.at(heap.entries()[any].name) == any);
  }
}

}  // namespace
}  // namespace racksim
