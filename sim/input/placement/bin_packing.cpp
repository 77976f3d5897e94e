#include "sim/input/placement/bin_packing.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace racksim::placement {
namespace {

constexpr std::size_t most_retries = 20'000;

/// Of the items of each width, the widest first.
using Counts = std::vector<std::size_t>;

class Search {
 public:
  Search(std::vector<std::size_t> widths, Counts items, std::span<const std::size_t> bins)
      : widths_{std::move(widths)}, left_{std::move(items)}, bins_{bins}, room_from_(bins.size() + 1) {
    std::partial_sum(bins.rbegin(), bins.rend(), room_from_.rbegin() + 1);
  }

  /// What goes in each of the first bins.
  std::optional<std::vector<Counts>> run() && {
    for (std::size_t retries = 0; size_of(left_) > 0;) {
      if (size_of(left_) <= room_from_[fills_.size()] && !dead_ends_.contains({fills_.size(), left_})) {
        fills_.emplace_back(widths_.size());
        top_up(0);
      } else if (++retries > most_retries || !back_up()) {
        return std::nullopt;
      }
    }
    return std::move(fills_);
  }

 private:
  [[nodiscard]] std::size_t size_of(const Counts& counts) const {
    return std::inner_product(counts.begin(), counts.end(), widths_.begin(), std::size_t{0});
  }

  /// Fills the last bin with items of this width and the narrower ones.
  void top_up(std::size_t from) {
    Counts& fill = fills_.back();
    std::size_t room = bins_[fills_.size() - 1] - size_of(fill);
    for (std::size_t i = from; i < widths_.size(); ++i) {
      fill[i] = std::min(left_[i], room / widths_[i]);
      left_[i] -= fill[i];
      room -= fill[i] * widths_[i];
    }
  }

  /// Gives the latest bin that has one its next filling. To leave out one of the narrowest never helps.
  bool back_up() {
    while (!fills_.empty()) {
      Counts& fill = fills_.back();
      left_.back() += std::exchange(fill.back(), 0);
      for (std::size_t i = fill.size(); i-- > 0;) {
        if (fill[i] == 0) continue;
        --fill[i];
        ++left_[i];
        top_up(i + 1);
        return true;
      }
      fills_.pop_back();
      dead_ends_.emplace(fills_.size(), left_);
    }
    return false;
  }

  std::vector<std::size_t> widths_;
  Counts left_;
  std::span<const std::size_t> bins_;
  std::vector<std::size_t> room_from_;  ///< In each bin and those after it.
  std::vector<Counts> fills_;
  std::set<std::pair<std::size_t, Counts>> dead_ends_;  ///< Items that do not fit from that bin on.
};

}  // namespace

std::optional<std::vector<std::size_t>> pack_bins(std::span<const std::size_t> widths,
                                                  std::span<const std::size_t> bins) {
  std::map<std::size_t, std::vector<std::size_t>, std::greater<>> items;
  for (std::size_t item = 0; item < widths.size(); ++item) items[widths[item]].push_back(item);
  std::vector<std::size_t> distinct;
  Counts counts;
  for (const auto& [width, alike] : items) {
    distinct.push_back(width);
    counts.push_back(alike.size());
  }
  const std::optional<std::vector<Counts>> fills = Search{distinct, counts, bins}.run();
  if (!fills) return std::nullopt;
  std::vector<std::size_t> bin_of(widths.size());
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    auto item = items.at(distinct[i]).begin();
    for (std::size_t bin = 0; bin < fills->size(); ++bin) {
      for (std::size_t placed = 0; placed < (*fills)[bin][i]; ++placed) bin_of[*item++] = bin;
    }
  }
  return bin_of;
}

}  // namespace racksim::placement
