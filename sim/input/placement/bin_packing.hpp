// Bin packing by a search that fills one bin at a time, with the widest items first. It is exact unless it
// runs out of tries, which bound its time.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace racksim::placement {

/// The bin of each item, or nothing if no way was found to fit them all. Widths are 1 or more.
std::optional<std::vector<std::size_t>> pack_bins(std::span<const std::size_t> widths,
                                                  std::span<const std::size_t> bins);

}  // namespace racksim::placement
