#include "models/traffic/traffic.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/core/mapped.hpp"

namespace racksim {
namespace {

// Sharing links costs time for every flow under way, so a backlog that only grows must be stopped early.
constexpr double deepest_backlog_allowed = 2000;

}  // namespace

TrafficSource::TrafficSource(const TrafficSpec& spec, const LoadSetting& setting)
    : spec_{&spec},
      events_{setting.events},
      fabric_{setting.fabric},
      on_finished_{setting.on_finished},
      sizes_{setting.seed, "traffic." + spec.name + ".bytes"},
      gaps_{setting.seed, "traffic." + spec.name + ".every"} {
  const auto* list = std::get_if<ListedFlows>(&spec.pattern);
  const auto* transfers = std::get_if<RepeatedTransfers>(&spec.pattern);
  for (std::size_t sender = 0; sender < (list != nullptr ? 1 : spec.pairs.size()); ++sender) {
    senders_.emplace_back([this, sender] { on_timer(sender); });
    // Random traffic waits out a gap first, or every pair would open with a transfer at the same instant.
    const bool random = transfers != nullptr && transfers->every && !transfers->every->is_constant();
    plan(sender, list != nullptr ? list->front().start
                                 : spec.start.after_seconds(random ? transfers->every->draw(gaps_) : 0));
  }
  if (std::holds_alternative<RateStreams>(spec.pattern)) events_->schedule(end_, spec.end, Phase::completion);
}

void TrafficSource::stop_repeating() {
  if (!spec_->repeats()) return;
  for (Timer& sender : senders_) events_->cancel(sender);
  planned_ = 0;
  if (!std::holds_alternative<RateStreams>(spec_->pattern)) return;
  for (std::int64_t number = 0; number < started_ && !under_way_.empty(); ++number) {
    Flow& stream = under_way_.at(number);
    stream.record.bytes = fabric_->stop(stream.transfer);
    on_delivered(static_cast<std::uint64_t>(number), {});
  }
}

std::vector<FlowRecord> TrafficSource::undelivered() const {
  auto records = mapped(under_way_, [](const auto& entry) { return entry.second.record; });
  std::ranges::sort(records, {}, &FlowRecord::number);
  return records;
}

double TrafficSource::progress() const {
  if (const auto* list = std::get_if<ListedFlows>(&spec_->pattern))
    return real(started_ - std::ssize(under_way_)) / real(list->size());
  return spec_->repeats() ? std::min(1.0, events_->now().seconds() / spec_->end.seconds()) : 1;
}

// A stable backlog stays far below the square root of the number of starts.
bool TrafficSource::fell_behind() const {
  constexpr double least_backlog = 3;
  const double starts = real(started_) / real(spec_->pairs.size());
  return spec_->repeats() && backlog_ > std::max(least_backlog, 1.5 * std::sqrt(starts));
}

void TrafficSource::plan(std::size_t sender, Instant at) {
  if (at >= spec_->end) return;
  events_->schedule(senders_[sender], at, Phase::arrival);
  ++planned_;
}

void TrafficSource::on_timer(std::size_t sender) {
  --planned_;
  if (const auto* list = std::get_if<ListedFlows>(&spec_->pattern)) {
    const auto row = static_cast<std::size_t>(started_);
    send((*list)[row].ends, (*list)[row].bytes);
    if (row + 1 < list->size()) plan(sender, (*list)[row + 1].start);
  } else if (const auto* streams = std::get_if<RateStreams>(&spec_->pattern)) {
    send(spec_->pairs[sender], Bytes{std::numeric_limits<double>::infinity()}, streams->rate);
  } else {
    const auto& transfers = std::get<RepeatedTransfers>(spec_->pattern);
    send(spec_->pairs[sender], Bytes{transfers.bytes.draw(sizes_)});
    if (backlog_ > deepest_backlog_allowed) {
      throw LayoutError{spec_->origin,
                        "it sends faster than its links can carry, and 2,000 transfers a pair have piled up; "
                        "send less, or use `rate` for a stream that takes what it can get"};
    }
    if (transfers.every) plan(sender, events_->now().after_seconds(transfers.every->draw(gaps_)));
  }
}

void TrafficSource::send(NodePair ends, Bytes bytes, std::optional<Bandwidth> rate) {
  const std::int64_t number = started_++;
  const TransferId transfer = fabric_->send({.from = ends.first,
                                             .to = ends.second,
                                             .bytes = bytes,
                                             .max_rate = rate,
                                             .traffic_class = spec_->traffic_class,
                                             .background = true},
                                            *this, static_cast<std::uint64_t>(number));
  const bool waits = fabric_->waits_for_path(transfer);
  under_way_.emplace(number, Flow{{number, ends, bytes, events_->now(), Instant::never()}, transfer, waits});
  if (waits) ++held_;
  backlog_ = real(under_way_.size() - held_) / real(spec_->pairs.size());
}

void TrafficSource::on_delivered(std::uint64_t tag, const FabricTime& /*time*/) {
  const Flow flow = under_way_.extract(static_cast<std::int64_t>(tag)).mapped();
  if (flow.found_no_path) --held_;
  FlowRecord record = flow.record;
  record.finish = events_->now();
  on_finished_(record);
}

}  // namespace racksim
