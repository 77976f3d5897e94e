#include "sim/run/link_series.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace racksim {
namespace {

constexpr std::size_t usual_rows = 1'000'000;
constexpr std::size_t most_rows = 20'000'000;

struct Figure {
  const char* name;
  const char* unit;
  double LinkCounters::* counter;
  bool per_second;
};

constexpr std::array<Figure, 6> figures{{{"utilisation", "1", &LinkCounters::busy_s, true},
                                         {"bytes", "B", &LinkCounters::bytes, false},
                                         {"stalled", "1", &LinkCounters::stalled_s, true},
                                         {"marks", "packets", &LinkCounters::marks, false},
                                         {"retransmits", "packets", &LinkCounters::retransmits, false},
                                         {"energy_j", "J", &LinkCounters::joules, false}}};

}  // namespace

LinkSeries::LinkSeries(const Scenario& scenario, const Fabric& fabric)
    : scenario_{&scenario},
      fabric_{&fabric},
      window_{scenario.window.value_or(Duration::from_seconds(1e-6))} {}

void LinkSeries::sample() {
  samples_.push_back(fabric_->counters());
  const std::size_t links = std::max<std::size_t>(1, samples_.front().size());
  if (!scenario_->window) {
    // A multiple of ten, so that the newest sample survives the widening.
    if (samples_.size() > std::clamp<std::size_t>(usual_rows / links / 10 * 10, 20, 200)) widen();
  } else if (samples_.size() * links > most_rows) {
    throw InputError{{scenario_->origin.file, 0, 0, "run.window"},
                     "the links table would pass 20,000,000 rows; widen the window or leave it out"};
  }
  const bool fits = window_.seconds() * static_cast<double>(samples_.size()) <= horizon_seconds;
  next_time_ = fits ? Instant{} + window_ * std::ssize(samples_) : Instant::never();
}

void LinkSeries::widen() {
  const std::size_t factor = widenings_++ % 2 == 0 ? 2 : 5;
  const std::size_t kept = (samples_.size() - 1) / factor + 1;
  for (std::size_t i = 1; i < kept; ++i) samples_[i] = std::move(samples_[i * factor]);
  samples_.resize(kept);
  window_ = window_ * static_cast<std::int64_t>(factor);
}

Table LinkSeries::table(Instant end) && {
  const auto start_of = [&](std::size_t window) {
    return Instant{} + window_ * static_cast<std::int64_t>(window);
  };
  while (!samples_.empty() && start_of(samples_.size() - 1) >= end) samples_.pop_back();
  samples_.push_back(fabric_->counters());

  Labels names;
  std::vector<double> starts;
  std::vector<double> ends;
  std::vector<double> delays;
  std::array<std::vector<double>, figures.size()> values;
  const std::vector<LinkUsage> links = fabric_->usage();
  for (std::size_t link = 0; link < links.size(); ++link) {
    if (samples_.back()[link].bytes == 0) continue;
    names.labels.push_back(links[link].name);
    for (std::size_t window = 0; window + 1 < samples_.size(); ++window) {
      // Totals are worked out afresh for each sample, so rounding can make one dip.
      const auto growth = [&](double LinkCounters::* counter) {
        return std::max(0.0, samples_[window + 1][link].*counter - samples_[window][link].*counter);
      };
      const Instant window_end = window + 2 == samples_.size() ? end : start_of(window + 1);
      const double length_s = (window_end - start_of(window)).seconds();
      names.rows.push_back(static_cast<std::uint32_t>(names.labels.size() - 1));
      starts.push_back(start_of(window).seconds());
      ends.push_back(window_end.seconds());
      delays.push_back(growth(&LinkCounters::packets) > 0
                           ? growth(&LinkCounters::queued_s) / growth(&LinkCounters::packets)
                           : NAN);
      for (std::size_t i = 0; i < figures.size(); ++i) {
        const Figure& figure = figures.at(i);
        values.at(i).push_back(figure.per_second ? std::min(1.0, growth(figure.counter) / length_s)
                                                 : growth(figure.counter));
      }
    }
  }
  Table table{"links"};
  table.add("link", "text", std::move(names));
  table.add("start_s", "s", std::move(starts));
  table.add("end_s", "s", std::move(ends));
  table.add("queueing_delay_s", "s", std::move(delays));
  for (std::size_t i = 0; i < figures.size(); ++i)
    table.add(figures.at(i).name, figures.at(i).unit, std::move(values.at(i)));
  return table;
}

}  // namespace racksim
