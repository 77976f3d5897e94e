#include "sim/output/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/core/error.hpp"
#include "sim/output/json.hpp"
#include "sim/run/measuring/usage.hpp"

namespace racksim {
namespace {

constexpr std::size_t most_events = 2'000'000;

// Times are written in microseconds. Perfetto rounds a slice's start and its length to nanoseconds, each on
// its own, and drops a slice that then overlaps the last. So every moment is rounded first, and a length is
// the difference of two.
double whole_nanoseconds(double seconds) { return std::round(seconds * 1e9); }
double timestamp(double seconds) { return whole_nanoseconds(seconds) / 1e3; }
double time_between(Instant start, Instant end) {
  return (whole_nanoseconds(end.seconds()) - whole_nanoseconds(start.seconds())) / 1e3;
}

void require_room(std::size_t events) {
  if (events >= most_events)
    throw InputError{{"--timeline"},
                     "the window holds over 2,000,000 events; shorten it with --timeline-for"};
}

Json cell(const Column& column, std::size_t row) {
  return std::visit(
      [row]<class Values>(const Values& values) -> Json {
        if constexpr (std::is_same_v<Values, Labels>) {
          return values.labels[values.rows[row]];
        } else {
          return values[row];
        }
      },
      column.values);
}

/// Events are written one by one, since a tree of them all would take many times their text.
class EventText {
 public:
  EventText(double from_s, double to_s) : from_s_{from_s}, to_s_{to_s} {}

  /// A group of tracks; returns its number.
  int group(std::string_view name) {
    add({{"ph", "M"}, {"name", "process_name"}, {"pid", ++groups_}, {"args", {{"name", name}}}});
    return groups_;
  }

  void add(const Json& event) {
    require_room(events_);
    text_ += events_++ == 0 ? "\n" : ",\n";
    text_ += event.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  /// One span for each row, named by the column `title`. `end_of` gives NaN for a row with no known end.
  template <class EndOf>
  void spans(const Table& table, std::string_view title, std::string_view start, const EndOf& end_of) {
    const int pid = group(table.name);
    const std::vector<double>& starts = column_named(table, start);
    std::vector<std::size_t> shown;
    std::size_t events = events_;
    for (std::size_t row = 0; row < starts.size(); ++row) {
      const double end_s = end_of(row);
      if (starts[row] >= to_s_ || (std::isnan(end_s) ? starts[row] : end_s) < from_s_) continue;
      shown.push_back(row);
      events += std::isnan(end_s) ? 1U : 2U;
      require_room(events - 1);  // Before their text, which is a kilobyte for each.
    }
    for (const std::size_t row : shown) {
      const double end_s = end_of(row);
      Json event{{"ph", std::isnan(end_s) ? "n" : "b"},
                 {"cat", table.name},
                 {"name", cell(by_name(table.columns, title), row)},
                 {"id", row},
                 {"pid", pid},
                 {"ts", timestamp(starts[row])}};
      for (const Column& column : table.columns) event["args"][column.name] = cell(column, row);
      add(event);
      if (std::isnan(end_s)) continue;
      event.erase("args");
      event["ph"] = "e";
      event["ts"] = timestamp(std::isinf(end_s) ? to_s_ : end_s);
      add(event);
    }
  }

  /// One counter for each part, named by the first column, and each figure that is not always zero.
  void counters(const Table& table) {
    const int pid = group(table.name);
    const std::vector<double>& starts = column_named(table, "start_s");
    const std::vector<double>& ends = column_named(table, "end_s");
    for (const Column& column : table.columns) {
      if (column.unit == "text" || column.name == "start_s" || column.name == "end_s") continue;
      std::map<std::string, std::vector<std::pair<double, double>>> parts;
      for (std::size_t row = 0; row < starts.size(); ++row) {
        if (starts[row] >= to_s_ || ends[row] <= from_s_) continue;
        const auto value = cell(column, row).get<double>();
        if (std::isfinite(value))
          parts[cell(table.columns.front(), row)].emplace_back(std::max(starts[row], from_s_), value);
      }
      for (const auto& [part, points] : parts) counter(pid, part, column.name, points);
    }
  }

  std::string finish() && { return R"({"displayTimeUnit": "ms", "traceEvents": [)" + text_ + "\n]}\n"; }

 private:
  void counter(int pid, const std::string& part, const std::string& figure,
               const std::vector<std::pair<double, double>>& points) {
    if (std::ranges::all_of(points, [](const auto& point) { return point.second == 0; })) return;
    for (const auto& [at_s, value] : points) {
      add({{"ph", "C"}, {"name", part}, {"pid", pid}, {"ts", timestamp(at_s)}, {"args", {{figure, value}}}});
    }
  }

  double from_s_;
  double to_s_;
  std::string text_;
  std::size_t events_ = 0;
  int groups_ = 0;
};

void add_table(EventText& trace, const Table& table) {
  if (table.name == "requests") {
    const std::vector<double>& arrivals = column_named(table, "arrival_s");
    const std::vector<double>& latencies = column_named(table, "latency_s");
    trace.spans(table, "workload", "arrival_s",
                [&](std::size_t row) { return arrivals[row] + latencies[row]; });
  } else if (table.name == "flows" || table.name == "faults") {
    const bool flows = table.name == "flows";
    const std::vector<double>& ends = column_named(table, flows ? "finish_s" : "end_s");
    trace.spans(table, flows ? "traffic" : "name", "start_s",
                [&](std::size_t row) { return std::isnan(ends[row]) ? INFINITY : ends[row]; });
  } else if (table.name == "links" || table.name == "devices" || table.name == "hosts" ||
             table.name == "deployments") {
    trace.counters(table);
  }
}

}  // namespace

void Timeline::add(std::span<const NodeId> devices, const StepRun& step_run) {
  const Causes time = step_run.time.causes();
  const Duration whole = time.total();
  Instant start = Instant{} + (step_run.end - Instant{} - whole);
  if (step_run.end <= from_ || start >= to_) return;
  const auto same = [&](const std::vector<NodeId>& track) { return std::ranges::equal(track, devices); };
  const auto track = static_cast<std::size_t>(std::ranges::find_if(tracks_, same) - tracks_.begin());
  if (track == tracks_.size()) tracks_.emplace_back(devices.begin(), devices.end());
  for (std::int64_t step = 0; step < step_run.steps && start < to_; ++step) {
    const Duration length = step_run.first + step_run.growth * step;
    if (start + length > from_) {
      require_room(steps_.size());
      steps_.push_back({track, start, length, time.seconds()});
      for (double& part : steps_.back().seconds) part *= length.seconds() / whole.seconds();
    }
    start = start + length;
  }
}

std::string Timeline::text(const std::vector<Table>& tables) const {
  EventText trace{from_.seconds(), to_.seconds()};
  const int pid = trace.group("steps");
  for (const std::vector<NodeId>& devices : tracks_) {
    trace.add({{"ph", "M"},
               {"name", "thread_name"},
               {"pid", pid},
               {"tid", devices.front() + 1},
               {"args", {{"name", node_list(*topology_, devices)}}}});
  }
  for (const Step& step : steps_) {
    const auto longest =
        static_cast<std::size_t>(std::ranges::max_element(step.seconds) - step.seconds.begin());
    Json event{{"ph", "X"},
               {"name", cause_names.at(longest)},
               {"pid", pid},
               {"tid", tracks_[step.track].front() + 1},
               {"ts", timestamp(step.start.seconds())},
               {"dur", time_between(step.start, step.start + step.length)}};
    for (std::size_t cause = 0; cause < cause_count; ++cause) {
      if (step.seconds.at(cause) > 0)
        event["args"][fmt::format("{}_s", cause_names.at(cause))] = step.seconds.at(cause);
    }
    trace.add(event);
  }
  for (const Table& table : tables) add_table(trace, table);
  return std::move(trace).finish();
}

}  // namespace racksim
