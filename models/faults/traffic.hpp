// Puts one source of background traffic on the fabric. It is open-loop: a transfer starts on time even if the
// one before it has not finished.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <unordered_map>

#include "models/fabric/fabric.hpp"
#include "models/faults/traffic_spec.hpp"

namespace racksim {

struct FlowRecord {
  std::int64_t number = 0;  ///< Its place among the starts of its source.
  NodePair ends;
  Bytes bytes;
  Instant start;
  Instant finish;
};

class TrafficSource final : private TransferListener {
 public:
  /// `spec` must outlive the source. Throws a LayoutError if no path joins one of its pairs.
  TrafficSource(const TrafficSpec& spec, std::uint64_t seed, const Topology& topology, EventQueue& events,
                Fabric& fabric, std::function<void(const FlowRecord&)> on_finished);

  /// Starts no more of what repeats, and ends the streams. Transfers under way finish.
  void stop_repeating();

  [[nodiscard]] bool done() const { return planned_ == 0 && under_way_.empty(); }
  /// From 0 to 1, if it has an end of its own.
  [[nodiscard]] double progress() const;
  /// Whether repeated transfers were piling up when the last one started.
  [[nodiscard]] bool fell_behind() const;

 private:
  struct Flow {
    FlowRecord record;
    TransferId transfer;
  };

  void plan(std::size_t sender, Instant at);
  void on_timer(std::size_t sender);
  void send(NodePair ends, Bytes bytes, std::optional<Bandwidth> rate = std::nullopt);
  void on_delivered(std::uint64_t tag, const FabricTime& time) override;

  const TrafficSpec* spec_;
  EventQueue* events_;
  Fabric* fabric_;
  std::function<void(const FlowRecord&)> on_finished_;
  RandomStream sizes_;
  RandomStream gaps_;
  std::deque<Timer> senders_;  ///< One for each pair, or one for a whole list.
  Timer end_{[this] { stop_repeating(); }};
  std::size_t planned_ = 0;
  std::unordered_map<std::int64_t, Flow> under_way_;
  std::int64_t started_ = 0;
  double backlog_ = 0;  ///< Transfers under way for each pair, at the latest start.
};

}  // namespace racksim
