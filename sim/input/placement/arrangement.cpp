#include "sim/input/placement/arrangement.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "sim/core/mapped.hpp"
#include "sim/input/placement/bin_packing.hpp"
#include "sim/input/placement/free_devices.hpp"

namespace racksim::placement {
namespace {

/// The groups that straddle, by level and then from the narrowest, so that the lesser is the better.
using Straddlers = std::vector<std::array<std::size_t, 3>>;

Straddlers count_straddlers(std::span<const Claim> claims, const Enclosures& enclosures) {
  Straddlers counts(enclosures.levels());
  for (const Claim& claim : claims) {
    for (std::size_t kind = 0; kind < counts.front().size(); ++kind) {
      const std::size_t width =
          claim.groups[claim.groups.size() - 1 - std::min(kind, claim.groups.size() - 1)];
      for (const std::span<const NodeId> replica : claim.replicas) {
        for (std::size_t first = 0; width > 1 && first < replica.size(); first += width) {
          for (std::size_t level = 1; level + 1 < counts.size(); ++level)
            counts[level].at(kind) += enclosures.straddles(replica.subspan(first, width), level) ? 1U : 0U;
        }
      }
    }
  }
  return counts;
}

void fit_widest_first(std::vector<Piece> pieces, std::span<const NodeId> devices,
                      const Enclosures& enclosures) {
  std::ranges::stable_sort(pieces, std::greater{}, [](const Piece& piece) { return piece.devices.size(); });
  FreeDevices free{devices, enclosures};
  for (const Piece& piece : pieces) free.give(piece);
}

/// Packs the level's enclosures, and then those within each. First fit can leave gaps that this does not, as
/// with widths of 4, 3, 3, 2, 2 and 2 in two nodes of 8.
void pack(const std::vector<Piece>& pieces, std::span<const NodeId> devices, const Enclosures& enclosures,
          std::size_t level) {
  if (level + 1 >= enclosures.levels()) {
    fit_widest_first(pieces, devices, enclosures);
    return;
  }
  std::map<std::size_t, std::vector<NodeId>> by_enclosure;
  for (const NodeId device : devices) by_enclosure[enclosures.of(device, level)].push_back(device);
  std::vector<std::size_t> bins = mapped(by_enclosure, [](const auto& each) { return each.second.size(); });
  const std::size_t largest = std::ranges::max(bins);
  std::vector<Piece> items;
  std::vector<std::size_t> widths;
  for (Piece piece : pieces) {
    while (!piece.devices.empty()) widths.push_back(items.emplace_back(piece.cut(largest)).devices.size());
  }
  const auto bin_of = pack_bins(widths, bins);
  if (!bin_of) {
    fit_widest_first(pieces, devices, enclosures);
    return;
  }
  std::vector<std::vector<Piece>> contents(bins.size());
  for (std::size_t item = 0; item < items.size(); ++item) contents[(*bin_of)[item]].push_back(items[item]);
  auto content = contents.begin();
  for (const auto& [enclosure, members] : by_enclosure) pack(*content++, members, enclosures, level + 1);
}

/// One way to choose anew the devices of the claims that do not stay.
struct Attempt {
  const std::vector<bool>* stays;
  bool whole;         ///< Whether it places whole replicas, or else their narrowest groups.
  std::size_t level;  ///< The first that it packs; at the last, packing is first fit.
};

std::vector<Claim> rearranged(std::vector<Claim> claims, const Attempt& attempt,
                              std::span<const NodeId> devices, const Enclosures& enclosures) {
  std::set<NodeId> free{devices.begin(), devices.end()};
  std::vector<Piece> pieces;
  for (std::size_t index = 0; index < claims.size(); ++index) {
    Claim& claim = claims[index];
    for (std::size_t i = 0; i < claim.replicas.size(); ++i) {
      if ((*attempt.stays)[index]) {
        for (const NodeId device : claim.replicas[i]) free.erase(device);
        continue;
      }
      // The middle of its share, since the start may be what is left of an enclosure before.
      const double from = (real(i) + 0.5) / real(claim.replicas.size());
      Piece rest{claim.replicas[i], claim.groups, 0, claim.spread ? from : 0};
      while (!rest.devices.empty())
        pieces.push_back(rest.cut(attempt.whole ? claim.groups.front() : claim.groups.back()));
    }
  }
  pack(pieces, std::vector<NodeId>{free.begin(), free.end()}, enclosures, attempt.level);
  for (Claim& claim : claims) std::ranges::sort(claim.replicas);
  return claims;
}

}  // namespace

std::vector<Claim> arrange(const std::vector<Claim>& claims, std::span<const NodeId> devices,
                           const Enclosures& enclosures) {
  const Straddlers none(enclosures.levels());
  std::vector<bool> sits_well =
      mapped(claims, [&](const Claim& claim) { return count_straddlers({&claim, 1}, enclosures) == none; });
  Straddlers fewest = count_straddlers(claims, enclosures);
  std::vector<Claim> best = claims;
  const std::vector<bool> all_move(claims.size());
  for (const bool whole : {true, false}) {
    for (const std::vector<bool>* stays : {&std::as_const(sits_well), &all_move}) {
      for (std::size_t level = enclosures.levels() - 1; level > 0 && fewest != none; --level) {
        std::vector<Claim> tried = rearranged(claims, {stays, whole, level}, devices, enclosures);
        if (Straddlers count = count_straddlers(tried, enclosures); count < fewest) {
          fewest = std::move(count);
          best = std::move(tried);
        }
      }
    }
  }
  return best;
}

}  // namespace racksim::placement
