// Links that go down again and again: each time they lose their signal for `down`, retrain for `retrain`, and
// then work for `up`. A flap that has begun runs its course, even past the end of the fault.
#include <fmt/core.h>

#include "models/faults/damage.hpp"
#include "sim/core/event_queue.hpp"
#include "sim/input/faults/kinds.hpp"

namespace racksim {
namespace {

struct FlapTimes {
  Distribution up_s;
  Distribution down_s;
  double retrain_s = 0;
};

/// The links of one occurrence, which flap together.
class Flapper {
 public:
  Flapper(const FaultParts& parts, const FlapTimes& times, Occurrence links, RandomStream stream)
      : parts_{&parts}, times_{&times}, outage_{std::move(links)}, stream_{stream} {}

  void start() {
    flapping_ = true;
    if (!down_) go_down();
  }

  void stop() {
    flapping_ = false;
    if (!down_) parts_->events->cancel(timer_);
  }

 private:
  void go_down() {
    down_ = true;
    outage_.until = parts_->events->now().after_seconds(times_->down_s.draw(stream_) + times_->retrain_s);
    parts_->events->schedule(timer_, outage_.until, Phase::fault);
    parts_->damage->take_down_links(outage_);
  }

  void come_up() {
    down_ = false;
    parts_->damage->undo(outage_);
    if (flapping_)
      parts_->events->schedule(timer_, parts_->events->now().after_seconds(times_->up_s.draw(stream_)),
                               Phase::fault);
  }

  const FaultParts* parts_;
  const FlapTimes* times_;
  Occurrence outage_;
  RandomStream stream_;
  Timer timer_{[this] { down_ ? come_up() : go_down(); }};
  bool flapping_ = false;
  bool down_ = false;
};

class LinkFlap final : public FaultEffect {
 public:
  LinkFlap(const FaultSpec& fault, const FaultParts& parts, FlapTimes times)
      : fault_{&fault}, parts_{&parts}, times_{std::move(times)} {}

  void begin(const Occurrence& occurrence) override {
    const LinkSpan& first = occurrence.links.front();
    const RandomStream stream{parts_->seed,
                              fmt::format("faults.{}.flaps.{}.{}", fault_->name, first.link, first.first)};
    flappers_.try_emplace(occurrence.id, *parts_, times_, occurrence, stream).first->second.start();
  }

  void end(const Occurrence& occurrence) override { flappers_.at(occurrence.id).stop(); }

 private:
  const FaultSpec* fault_;
  const FaultParts* parts_;
  FlapTimes times_;
  std::map<std::uint32_t, Flapper> flappers_;
};

void read_link_flap(FaultReader& reader, FaultSpec& fault) {
  fault.links = reader.links();
  const FlapTimes times{reader.map.distribution("up"), reader.map.distribution("down"),
                        reader.map.number("retrain")};
  fault.make_effect = [times](const FaultSpec& spec, const FaultParts& parts) {
    return std::make_unique<LinkFlap>(spec, parts, times);
  };
}

}  // namespace

FaultKind link_flap_fault() {
  using enum Dimension;
  return {{"link_flap",
           "Takes links down and up repeatedly, beginning with down. What was in flight is sent again.",
           {fault_between_key(), fault_links_key(),
            key::drawn("down", time, zero_or_more, "100 ms", "How long the signal is lost each time."),
            key::quantity("retrain", time, zero_or_more, "100 ms",
                          "From the signal's return until the link carries data."),
            key::drawn("up", time, {1e-3}, "5 s", "How long the link then works.")}},
          read_link_flap};
}

}  // namespace racksim
