#include "sim/input/workload/arrivals_reader.hpp"

#include <algorithm>

#include "sim/core/text.hpp"

namespace racksim {
namespace {

constexpr Bounds arrival_rate{0, false, 1e9};
constexpr Bounds rate_or_pause{0, true, 1e9};
constexpr Bounds spell{1e-6, true};

BurstyArrivals read_bursty(MapReader& map) {
  const BurstyArrivals bursty{map.number("rate"), map.number("burst_rate"), map.number("calm_for"),
                              map.number("burst_for")};
  if (bursty.rate * bursty.calm_for + bursty.burst_rate * bursty.burst_for < 1e-3) {
    map.self().fail("under one burst in 1,000 would hold a request; lengthen the spells or raise the rates");
  }
  return bursty;
}

ScheduledArrivals read_schedule(const Field& steps) {
  ScheduledArrivals schedule;
  for (const Field& item : steps.items()) {
    MapReader step{item, schedule_step_section()};
    const double at = step.duration("at").seconds();
    if (!schedule.steps.empty() && at <= schedule.steps.back().at)
      step.field("at").fail("must be later than the step before it");
    schedule.steps.push_back({at, step.number("rate")});
  }
  if (std::ranges::all_of(schedule.steps, [](const auto& step) { return step.rate == 0; }))
    steps.fail("needs a rate above 0/s");
  return schedule;
}

TraceColumns read_columns(const Field& field) {
  MapReader map{field, trace_columns_section()};
  const auto header = [&](std::string_view name) {
    return map.has(name) ? map.field(name).text() : std::string{};
  };
  return {header("arrival_s"), header("input_tokens"), header("output_tokens")};
}

/// The first row that arrives at or after `seconds`.
std::size_t first_row_from(const Trace& trace, double seconds) {
  const double scaled = seconds / real(trace.time_scale);
  if (scaled > horizon_seconds) return trace.rows.size();
  const auto found = std::ranges::lower_bound(trace.rows, Duration::from_seconds(scaled), {}, &TraceRow::at);
  return static_cast<std::size_t>(found - trace.rows.begin());
}

void warn_about(const Trace& trace, const Origin& file, Context& context) {
  if (trace.failed_rows > 0) {
    context.warn(file, "left out {} of the file's {}, for requests that failed",
                 format_count(trace.failed_rows), counted(trace.failed_rows + std::ssize(trace.rows), "row"));
  }
  if (!trace.caveat.empty()) context.warn(file, trace.caveat);
}

TraceArrivals read_replay(MapReader& map, Context& context) {
  const Field file = map.field("file");
  TraceArrivals replay{
      context.traces->get(context.locate(file), read_columns(map.field("columns")), file.origin())};
  const Trace& trace = *replay.trace;
  pin_hash(map, trace.hash);
  warn_about(trace, file.origin(), context);
  const std::vector<TraceRow>& rows = trace.rows;
  replay.first = first_row_from(trace, map.number("start"));
  replay.last = map.has("end") ? first_row_from(trace, map.number("end")) : rows.size();
  if (replay.first >= replay.last) {
    map.self().fail("no row lies between 'start' and 'end'; the trace runs from 0 s to {}",
                    format_seconds(trace.seconds_between(0, rows.size() - 1)));
  }
  if (const std::size_t skipped = rows.size() - (replay.last - replay.first); skipped > 0) {
    context.warn(map.self().origin(), "'start' and 'end' leave out {} of the trace's {}",
                 format_count(static_cast<std::int64_t>(skipped)), counted(std::ssize(rows), "row"));
  }
  replay.speedup = map.number("speedup");
  if (const double span_s = trace.seconds_between(replay.first, replay.last - 1);
      trace.time_scale > 1 && span_s / replay.speedup > horizon_seconds) {
    map.self().fail(
        "its rows span {} days, and a run can last 100; choose a part with 'start' and 'end', or "
        "raise 'speedup'",
        format_number(span_s / 86'400));
  }
  replay.repeat = map.count("repeat");
  return replay;
}

}  // namespace

ArrivalSpec read_arrivals(const Field& field, Context& context) {
  MapReader map{field, arrivals_family()};
  const std::string_view process = map.variant();
  if (process == "poisson") return RenewalArrivals{map.number("rate"), 1};
  if (process == "constant") return ConstantArrivals{map.number("rate")};
  if (process == "gamma") return RenewalArrivals{map.number("rate"), map.number("cv")};
  if (process == "bursty") return read_bursty(map);
  if (process == "schedule") return read_schedule(map.field("steps"));
  if (process == "closed_loop") return ClosedLoop{map.count("clients"), map.distribution("think_time")};
  if (process == "all_at_once") return AllAtOnce{};
  return read_replay(map, context);
}

const Family& arrivals_family() {
  using enum Dimension;
  const Parameter mean_rate =
      key::quantity("rate", rate, arrival_rate, required, "Requests a second, such as 100/s.");
  static const Family family{
      "process",
      {"workloads.NAME.arrivals",
       "Arrivals stop after `requests`, at `run.duration` or when the process runs out; the run then "
       "drains."},
      {{"poisson", "Independent arrivals.", {mean_rate}},
       {"constant", "Evenly spaced, from time zero.", {mean_rate}},
       {"gamma",
        "Gamma-distributed gaps.",
        {mean_rate,
         key::quantity("cv", number, {0.001, true, 30}, required,
                       "The gaps' standard deviation over their mean; above 1 is burstier than Poisson.")}},
       {"bursty",
        "Poisson at two rates by turns, starting calm; the spells have exponential lengths.",
        {key::quantity("rate", rate, rate_or_pause, required, "The rate while calm."),
         key::quantity("burst_rate", rate, arrival_rate, required, "The rate in a burst."),
         key::quantity("calm_for", time, spell, required, "The mean length of a calm spell."),
         key::quantity("burst_for", time, spell, required, "The mean length of a burst.")}},
       {"schedule",
        "Poisson at a rate that changes at set times. It runs out if its last rate is 0/s.",
        {key::nested("steps", required,
                     "A list such as `[{at: 0 s, rate: 100/s}, {at: 60 s, rate: 400/s}]`.")}},
       {"closed_loop",
        "Each client sends at time zero, and again after each of its requests ends.",
        {key::quantity("clients", count, one_to(1e6), required, "How many clients."),
         key::drawn("think_time", time, zero_or_more, "0 s", "A client's pause before its next request.")}},
       {"all_at_once", "All of the workload's `requests` at time zero."},
       {"trace",
        "Replays a file, sorted and shifted so that its first replayed row arrives at zero.",
        {key::text("file", required, "The trace, relative to the file that names it."),
         key::quantity("speedup", number, {1e-6, true, 1e9}, "1", "Divides every gap."),
         key::quantity("start", time, zero_or_more, "0 s",
                       "Leaves out earlier rows; counted from the first row, before the speed-up."),
         key::quantity("end", time, positive, no_default, "Leaves out rows from this time on."),
         key::quantity("repeat", count, one_to(1e9), "1", "Passes over the rows, joined by their mean gap."),
         key::nested("columns", "{}", "The file's own names for its columns."), hash_key()}}}};
  return family;
}

const Section& schedule_step_section() {
  static const Section section{
      "workloads.NAME.arrivals.steps",
      "",
      {key::quantity("at", Dimension::time, zero_or_more, required, "When this rate begins."),
       key::quantity("rate", Dimension::rate, rate_or_pause, required,
                     "Requests a second until the next step.")}};
  return section;
}

const Section& trace_columns_section() {
  static const Section section{
      "workloads.NAME.arrivals.columns",
      "For a CSV or JSON Lines trace whose columns are not recognised.",
      {key::text("arrival_s", no_default, "The column of arrival times: seconds, or dates."),
       key::text("input_tokens", no_default, "The column of prompt lengths."),
       key::text("output_tokens", no_default, "The column of answer lengths.")}};
  return section;
}

}  // namespace racksim
