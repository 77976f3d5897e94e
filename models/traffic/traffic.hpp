// Puts one source of background traffic on the fabric. It is open-loop: a transfer starts on time even if the
// one before it has not finished.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <unordered_map>

#include "models/traffic/background_load.hpp"

namespace racksim {

class TrafficSource final : public BackgroundLoad, private TransferListener {
 public:
  TrafficSource(const TrafficSpec& spec, const LoadSetting& setting);

  void stop_repeating() override;
  [[nodiscard]] bool done() const override { return planned_ == 0 && under_way_.empty(); }
  [[nodiscard]] bool has_plans() const override { return planned_ > 0 || (end_.pending() && !done()); }
  [[nodiscard]] std::vector<FlowRecord> undelivered() const override;
  [[nodiscard]] double progress() const override;
  [[nodiscard]] bool fell_behind() const override;

 private:
  struct Flow {
    FlowRecord record;
    TransferId transfer;
    bool found_no_path = false;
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
  std::size_t held_ = 0;  ///< Those under way that found no path, and so are no sign of overload.
  double backlog_ = 0;    ///< Transfers under way for each pair, at the latest start.
};

}  // namespace racksim
