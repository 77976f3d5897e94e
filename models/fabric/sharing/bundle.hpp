// Transfers that move as one. Those with the same route, class and cap always have the same rate, so they
// share a variable in the solver and one count of progress, and only the first to end needs a deadline. The
// cost of a change then follows the routes in use, however many transfers there are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "models/fabric/graph/routes.hpp"
#include "sim/core/heap.hpp"

namespace racksim {

struct Bundle {
  struct Member {
    Bytes ends_at;  ///< The progress at which its last byte leaves.
    std::uint64_t sequence = 0;
    std::uint32_t transfer = 0;

    [[nodiscard]] bool before(const Member& other) const {
      return ends_at != other.ends_at ? ends_at < other.ends_at : sequence < other.sequence;
    }
  };

  Bytes progress;  ///< Of each, up to `since`.
  Instant since;
  Bandwidth rate;
  Bandwidth planned_rate;  ///< Up to which the deadline is not late.
  bool due_exactly = false;
  ClassId traffic_class = 0;
  RouteId route = 0;
  Bandwidth cap;
  std::optional<VariableId> variable;  ///< If it moves over links.
  Heap<Member> members;

  [[nodiscard]] Bytes progress_at(Instant now) const {
    return progress + Bytes{rate.value * (now - since).seconds()};
  }

  void catch_up(Instant now) {
    progress = progress_at(now);
    since = now;
    due_exactly = false;
  }

  void remove(std::uint32_t transfer) {
    const auto all = members.entries();
    members.erase(
        static_cast<std::size_t>(std::ranges::find(all, transfer, &Member::transfer) - all.begin()));
  }
};

}  // namespace racksim
