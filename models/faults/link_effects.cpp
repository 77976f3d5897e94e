// Links that carry nothing, carry less than they should, or go down again and again.
#include <fmt/core.h>

#include "models/faults/effects.hpp"
#include "sim/core/event_queue.hpp"

namespace racksim {
namespace {

/// The links of one occurrence, which flap together. A flap that has begun runs its course, even past the end
/// of the fault.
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

}  // namespace

MakeFaultEffect link_down_effect() {
  return [](const FaultSpec&, const FaultParts& parts) {
    return effect_of([&parts](const Occurrence& by) { parts.damage->take_down_links(by); },
                     [&parts](const Occurrence& by) { parts.damage->undo(by); });
  };
}

MakeFaultEffect link_degrade_effect(const std::map<std::size_t, LinkChange>& changes) {
  return [changes](const FaultSpec&, const FaultParts& parts) {
    const auto degrade = [changes, &parts](const Occurrence& by) {
      std::vector<LinkChange> spans;
      spans.reserve(by.links.size());
      for (const LinkSpan& span : by.links) spans.emplace_back(changes.at(span.link)).span = span;
      parts.damage->change_links(by, spans);
    };
    return effect_of(degrade, [&parts](const Occurrence& by) { parts.damage->undo(by); });
  };
}

MakeFaultEffect link_flap_effect(const FlapTimes& times) {
  return [times](const FaultSpec& fault, const FaultParts& parts) {
    return std::make_unique<LinkFlap>(fault, parts, times);
  };
}

}  // namespace racksim
