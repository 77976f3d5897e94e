#include "sim/study/compare/paired.hpp"

#include <algorithm>
#include <span>

#include "sim/stats/mean_interval.hpp"

namespace racksim::compare {
namespace {

using Headlines = std::vector<Headline>;

bool loses(std::span<const Headlines> runs, const Headline& owner) {
  return std::ranges::any_of(runs,
                             [&](const Headlines& run) { return find_like(run, owner)->loses_requests; });
}

/// Nothing without an SLO.
std::optional<std::size_t> seeds_within_slo(std::span<const Headlines> runs) {
  if (std::ranges::none_of(runs.front(), [](const Headline& each) { return each.slo_met.has_value(); }))
    return std::nullopt;
  return std::ranges::count_if(runs, [](const Headlines& run) {
    return std::ranges::all_of(run, [](const Headline& each) { return each.slo_met.value_or(true); });
  });
}

/// One for each replication; nothing if any lacks it.
std::optional<std::vector<double>> values_of(std::span<const Headlines> runs, const Headline& owner,
                                             const Reading& reading) {
  std::vector<double> values;
  values.reserve(runs.size());
  for (const Headlines& run : runs) {
    const Headline* found = find_like(run, owner);
    const std::optional<double> value = found == nullptr ? std::nullopt : found->value_of(reading);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

void add_candidate(PairedStudy& study, const std::string& name, std::span<const Headlines> first,
                   std::span<const Headlines> own) {
  for (const Headline& headline : first.front()) {
    for (const Reading& reading : headline.readings) {
      const std::optional<std::vector<double>> before = values_of(first, headline, reading);
      std::optional<std::vector<double>> changes = values_of(own, headline, reading);
      if (!before || !changes) continue;
      std::ranges::transform(*changes, *before, changes->begin(), std::minus{});
      if (const std::optional<Interval> interval = mean_interval(*changes))
        study.differences.push_back({name, headline.name, headline.is_traffic, reading, mean_of(*changes),
                                     *interval, mean_of(*before),
                                     !reading.is_rate() && loses(own, headline) != loses(first, headline)});
    }
  }
}

}  // namespace

PairedStudy paired_differences(const std::vector<Replicated>& candidates) {
  const Replicated& first = candidates.front();
  PairedStudy study{first.seeds.size()};
  for (const Replicated& each : candidates) {
    if (&each != &first) add_candidate(study, each.name, first.seeds, each.seeds);
    if (const auto met = seeds_within_slo(each.seeds)) study.slo_met.emplace_back(each.name, *met);
  }
  return study;
}

}  // namespace racksim::compare
