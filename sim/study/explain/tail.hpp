// What sets the slowest requests apart from the median ones, and where and when they gather. It describes one
// run and blames nothing: only a re-run can do that.
#pragma once

#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "sim/study/explain/question.hpp"

namespace racksim::explain {

inline double& part(CauseSeconds& causes, Cause cause) { return causes.at(static_cast<std::size_t>(cause)); }
inline double part(const CauseSeconds& causes, Cause cause) {
  return causes.at(static_cast<std::size_t>(cause));
}
inline double total(const CauseSeconds& causes) { return std::accumulate(causes.begin(), causes.end(), 0.0); }

std::array<std::size_t, cause_count> largest_first(const CauseSeconds& causes);

/// The two are rounded apart, and less than a tick is not a time.
inline double after_first_token(double whole_s, double first_token_s) {
  return (whole_s - first_token_s) * ticks_per_second < 0.5 ? 0 : whole_s - first_token_s;
}

/// What the `requests` table lacks of a completed request. Times are on the clock of the steps.
struct RequestNote {
  CauseSeconds first_token{};
  CauseSeconds prefill{};  ///< Until it left the prefill pool, or else as `first_token`.
  double arrival_s = 0;
  double queued_s = 0;  ///< When it joined its last replica's queue.
};

/// The means of a set of requests.
struct Profile {
  std::int64_t requests = 0;
  CauseSeconds causes{};
  double input_tokens = 0;
  double output_tokens = 0;
};

/// A part's share of a set of requests, beside its share of all of them.
struct Shares {
  double of_set = 0;
  double of_all = 0;
};

struct ReplicaSpot {
  std::string deployment;
  std::size_t index = 0;
  std::vector<NodeId> nodes;
  std::string devices;
  Shares shares;
};

struct TimeSpot {
  double start_s = 0;
  double end_s = 0;
  Shares shares;
  double last_answer_s = 0;  ///< When the last of the set that arrived in it ended.
};

/// Fewer requests than this gather anywhere by chance.
inline constexpr std::int64_t fewest_to_gather = 5;

/// Each is absent if the set does not gather there.
struct Gathering {
  std::int64_t requests = 0;
  std::optional<ReplicaSpot> replica;
  std::optional<TimeSpot> window;  ///< Of arrivals.
};

struct TailAnatomy {
  Profile median;                      ///< From p45 to p55.
  Profile tail;                        ///< At or above p99.
  std::vector<std::size_t> tail_rows;  ///< In `requests`.
  Gathering slow;
  Gathering lost;
  std::size_t replicas = 0;

  /// What the tail spends on a cause beyond the median.
  [[nodiscard]] double extra(std::size_t cause) const {
    return tail.causes.at(cause) - median.causes.at(cause);
  }
  /// The largest extra first.
  [[nodiscard]] std::array<std::size_t, cause_count> causes_in_order() const;
};

/// `notes` are by row in `requests`.
TailAnatomy dissect_tail(const Scenario& scenario, const RunResult& result, const Question& question,
                         const std::vector<RequestNote>& notes);

}  // namespace racksim::explain
