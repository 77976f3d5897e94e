// A time noted for each of a set of requests. Requests of one workload with the same arrival and prompt
// length look alike to a policy, and are taken out oldest first.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "models/serving/admission/policy.hpp"

namespace racksim {

class RequestTimes {
 public:
  void note(const RequestView& request) { times_.emplace(key(request), request.now); }

  /// Forgets the request, and returns how long ago it was noted, if it was.
  std::optional<Duration> take(const RequestView& request) {
    const auto found = times_.lower_bound(key(request));
    if (found == times_.end() || found->first != key(request)) return std::nullopt;
    const Duration age = request.now - found->second;
    times_.erase(found);
    return age;
  }

  [[nodiscard]] std::int64_t size() const { return std::ssize(times_); }

 private:
  using Key = std::tuple<std::int64_t, std::uint32_t, std::int64_t>;
  static Key key(const RequestView& request) {
    return {request.arrival.ticks(), request.workload, request.input_tokens};
  }
  std::multimap<Key, Instant> times_;
};

}  // namespace racksim
