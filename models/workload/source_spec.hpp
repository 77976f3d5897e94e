// One workload's requests as plain checked values, and rough figures that follow from them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "models/workload/arrivals.hpp"
#include "models/workload/sharing.hpp"
#include "sim/core/error.hpp"
#include "sim/core/units.hpp"

namespace racksim {

struct SourceSpec {
  std::string name;
  Origin origin;
  ArrivalSpec arrivals;
  std::optional<std::int64_t> requests;
  Instant stop = Instant::never();  ///< Nothing that arrives at or after this time is reported.
  Distribution input_tokens;
  Distribution output_tokens;
  std::optional<Distribution> input_bytes;
  std::optional<Distribution> output_bytes;
  Distribution service_time;  ///< Of a plain server.
  std::optional<PrefixSpec> prefix;
  std::optional<ConversationSpec> conversation;
  bool leads_in = false;  ///< Whether it also sends before time zero.
  bool stays_on = false;  ///< Whether it goes on sending after the last request that is reported.
};

/// The mean number of requests that one arrival leads to.
double turns_per_arrival(const SourceSpec& spec);

/// What prefixes and history add to a mean prompt.
double mean_shared_tokens(const SourceSpec& spec);

/// How long an arrival goes on sending requests: all but a thousandth of a conversation's turns come within
/// this time of its first, and of a closed loop's pauses are shorter.
double memory_s(const SourceSpec& spec);

/// The time over which the load swings of itself, with its bursts or its conversations; 0 if it has neither.
double swing_s(const SourceSpec& spec);

/// What a client asks for.
struct RequestShape {
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::optional<Bytes> input_bytes;
  std::optional<Bytes> output_bytes;
  double service_s = 0;
  Prefix prefix;
};

}  // namespace racksim
