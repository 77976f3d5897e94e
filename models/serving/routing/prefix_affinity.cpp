#include <algorithm>
#include <unordered_map>
#include <utility>

#include "models/serving/routing/router.hpp"

namespace racksim {
namespace {

/// Like a real router, it remembers where it sent each segment, and cannot see what has since been evicted.
class PrefixAffinity final : public Router {
 public:
  PrefixAffinity(RandomStream stream, const Settings& settings)
      : least_loaded_{least_loaded_kind().make(stream, {})},
        min_match_{settings.number("min_match")},
        max_excess_{settings.count("max_excess")} {}

  std::optional<std::size_t> pick(const FleetView& fleet) override {
    std::optional<std::size_t> choice = fleet.prefix() ? by_affinity(fleet) : std::nullopt;
    if (!choice) choice = least_loaded_->pick(fleet);
    if (fleet.prefix()) remember(*fleet.prefix(), fleet.replica_at(choice.value()));
    return choice;
  }

 private:
  using Homes = std::unordered_map<std::uint64_t, std::size_t>;

  [[nodiscard]] std::optional<std::size_t> by_affinity(const FleetView& fleet) const {
    std::optional<std::size_t> home;
    for (const Segment& segment : *fleet.prefix()) {
      const Homes& homes = recent_.contains(segment.key) ? recent_ : older_;
      const auto found = homes.find(segment.key);
      if (found == homes.end() || segment.end > fleet.input_tokens()) break;
      if (real(segment.end) >= min_match_ * real(fleet.input_tokens())) home = found->second;
    }
    const std::span<const std::int32_t> load = fleet.outstanding();
    for (std::size_t choice = 0; home && choice < load.size(); ++choice) {
      if (fleet.replica_at(choice) == home && load[choice] <= std::ranges::min(load) + max_excess_)
        return choice;
    }
    return std::nullopt;
  }

  void remember(const std::vector<Segment>& segments, std::size_t replica) {
    constexpr std::size_t most_recent = 1'000'000;
    if (recent_.size() > most_recent) older_ = std::exchange(recent_, {});
    for (const Segment& segment : segments) recent_[segment.key] = replica;
  }

  std::unique_ptr<Router> least_loaded_;
  double min_match_;
  std::int64_t max_excess_;
  Homes recent_;
  Homes older_;
};

}  // namespace

RouterKind prefix_affinity_kind() {
  return {{"prefix_affinity",
           "The replica that was last sent the longest part of the prompt; failing that, the least loaded.",
           {key::quantity("min_match", Dimension::share, zero_to_one, "20%",
                          "The least share of the prompt that is worth following."),
            key::quantity("max_excess", Dimension::count, {0, true, 1e9}, "16",
                          "How many more requests than the least loaded that replica may have.")}},
          [](RandomStream stream, const Settings& settings) -> std::unique_ptr<Router> {
            return std::make_unique<PrefixAffinity>(stream, settings);
          },
          /*holds_requests=*/false,
          /*reads_load=*/true};
}

}  // namespace racksim
