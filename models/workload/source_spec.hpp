// One workload's requests as plain checked values.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "models/workload/arrivals.hpp"
#include "models/workload/conversation_spec.hpp"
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
  GiveUpSpec give_up;
  std::shared_ptr<const Trace> lengths;  ///< Pairs of lengths, which stand in for the two distributions.
  bool leads_in = false;                 ///< Whether it also sends before time zero.
  bool stays_on = false;  ///< Whether it goes on sending after the last request that is reported.

  /// Null unless it replays a trace.
  [[nodiscard]] const Trace* trace() const {
    const auto* replay = std::get_if<TraceArrivals>(&arrivals);
    return replay != nullptr ? replay->trace.get() : nullptr;
  }
  [[nodiscard]] bool has_sessions() const {
    return conversation || (trace() != nullptr && trace()->has_sessions());
  }
};

/// A request's place in its session. One that is in no conversation is a session by itself.
struct TurnPlace {
  static constexpr std::uint32_t no_slot = UINT32_MAX;

  std::int64_t session = 0;      ///< From 0 at time zero, and negative in the lead-in.
  std::int32_t agent = 0;        ///< 0 for the session's own requests; its sub-agents count from 1.
  std::int32_t turn = 0;         ///< Among its agent's requests.
  std::uint32_t slot = no_slot;  ///< Its source's to use.

  [[nodiscard]] bool in_conversation() const { return slot != no_slot; }
  [[nodiscard]] bool opens_session() const { return agent == 0 && turn == 0; }
};

/// Sets a session apart from those of all workloads.
inline std::uint64_t session_key(std::uint32_t workload, std::int64_t session) {
  return derived_key(workload, static_cast<std::uint64_t>(session));
}

/// What a client asks for.
struct RequestShape {
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::optional<Bytes> input_bytes;
  std::optional<Bytes> output_bytes;
  double service_s = 0;
  Prefix prefix;
  TurnPlace place;
};

/// A request's own tokens: the row's where it has them, else a pair of `lengths`, else two draws.
inline std::pair<std::int64_t, std::int64_t> draw_lengths(const SourceSpec& spec, TraceRow row,
                                                          RandomStream& input, RandomStream& output) {
  if (spec.lengths) row = spec.lengths->rows[input.below(spec.lengths->rows.size())];
  const auto draw = [](std::uint32_t given, const Distribution& length, RandomStream& stream) {
    return given > 0 ? std::int64_t{given} : nearest_whole(length.draw(stream));
  };
  return {draw(row.input_tokens, spec.input_tokens, input),
          draw(row.output_tokens, spec.output_tokens, output)};
}

inline std::optional<Bytes> draw_bytes(const std::optional<Distribution>& size, RandomStream& stream) {
  return size ? std::optional{Bytes{size->draw(stream)}} : std::nullopt;
}

}  // namespace racksim
