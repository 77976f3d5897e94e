#include "sim/input/workload_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/arrivals_reader.hpp"

namespace racksim {
namespace {

std::size_t find_target(MapReader& map, const std::vector<DeploymentDraft>& deployments) {
  std::vector<std::string> names;
  names.reserve(deployments.size());
  for (const DeploymentDraft& draft : deployments) names.push_back(draft.spec.name);
  if (names.size() == 1) map.fill("target", names.front());
  const Field target = map.field("target");
  const auto found = std::ranges::find(names, target.text());
  if (found == names.end())
    target.fail(fmt::format("unknown deployment '{}'; {}", target.text(), suggest(target.text(), names)));
  return static_cast<std::size_t>(found - names.begin());
}

/// `p50` is 0.5 and `p999` is 0.999.
double percentile_fraction(const Field& entry) {
  const std::string& name = entry.node->key;
  const std::string_view digits = std::string_view{name}.substr(std::min<std::size_t>(1, name.size()));
  unsigned value = 0;
  const auto read = std::from_chars(digits.begin(), digits.end(), value);
  const bool well_formed = name.starts_with('p') && read.ec == std::errc{} && read.ptr == digits.end() &&
                           value > 0 &&
                           (digits.size() <= 2 || (digits.size() <= 5 && digits.starts_with("99")));
  if (!well_formed)
    entry.fail(fmt::format("'{}' is not a percentile; write p50, p95, p99, or p999 for 99.9%", name));
  return value / std::pow(10, std::max<double>(2, static_cast<double>(digits.size())));
}

Slo read_slo(const Field& field, bool has_tokens) {
  MapReader map{field, slo_section()};
  Slo slo;
  for (std::size_t metric = 0; metric < metric_names.size(); ++metric) {
    const std::string_view name = metric_names.at(metric);
    if (!has_tokens && name != "latency") map.refuse(name, "is a metric of LLMs only");
    if (!map.has(name)) continue;
    if (!map.field(name).node->is_map())
      map.field(name).fail("expected percentiles and their limits, such as {p99: 500 ms}");
    for (const Field& entry : map.field(name).entries()) {
      slo.objectives.push_back({static_cast<Metric>(metric), entry.node->key, percentile_fraction(entry),
                                entry.number(Dimension::time, positive)});
    }
  }
  if (slo.objectives.empty()) {
    map.refuse("max_rejected", "has no effect without a percentile to meet");
  } else {
    slo.max_rejected = map.number("max_rejected");
  }
  return slo;
}

void read_lengths(MapReader& map, SourceSpec& source, Context& context) {
  const auto* replay = std::get_if<TraceArrivals>(&source.arrivals);
  const auto length = [&](std::string_view name, bool traced) {
    if (traced && map.has(name))
      context.warn(map.field(name).origin(), "is not used, because the trace has this column");
    return traced && !map.has(name) ? Distribution{} : map.distribution(name);
  };
  source.input_tokens = length("input_tokens", replay != nullptr && replay->trace->has_input_tokens);
  source.output_tokens = length("output_tokens", replay != nullptr && replay->trace->has_output_tokens);
}

void require_end(MapReader& map, const SourceSpec& source) {
  if (source.requests) return;
  if (std::holds_alternative<AllAtOnce>(source.arrivals))
    map.self().fail("needs 'requests', to say how many arrive at once");
  if (!runs_out(source.arrivals) && source.stop == Instant::never()) {
    map.self().fail("its arrivals would never end; give it 'requests', or set run.duration");
  }
}

}  // namespace

WorkloadSpec read_workload(const Field& field, const std::vector<DeploymentDraft>& deployments, Instant stop,
                           Context& context) {
  MapReader map{field, workload_section()};
  WorkloadSpec workload{.target = find_target(map, deployments)};
  SourceSpec& source = workload.source;
  source = {field.node->key, field.origin(), read_arrivals(map.field("arrivals"), context)};
  source.stop = stop;
  if (map.has("requests")) source.requests = map.count("requests");
  require_end(map, source);

  const auto* server = std::get_if<ServerSpec>(&deployments[workload.target].spec.model);
  if (server == nullptr) {
    read_lengths(map, source, context);
  } else {
    for (const char* name : {"input_tokens", "output_tokens"})
      map.refuse(name, "has no effect on a model whose times are given");
    source.service_time = server->service_time.value_or(Distribution{});
  }
  if (map.has("input_bytes")) source.input_bytes = map.distribution("input_bytes");
  if (map.has("output_bytes")) source.output_bytes = map.distribution("output_bytes");
  workload.slo = read_slo(map.field("slo"), server == nullptr);
  return workload;
}

const Section& workload_section() {
  constexpr Bounds tokens = one_to(1e8);
  constexpr Bounds payload{0, true, 1e15};
  static const Section section{
      "workloads.NAME",
      "One stream of requests, reported on its own.",
      {key::text("target", no_default,
                 "The deployment that serves it; it may be left out when there is only one."),
       key::nested("arrivals", required,
                   "When its requests arrive, such as `{process: poisson, rate: 100/s}`."),
       key::quantity("requests", Dimension::count, one_to(1e12), no_default,
                     "How many arrive, those in the warm-up included."),
       key::drawn("input_tokens", Dimension::count, tokens, no_default,
                  "The length of a prompt; an LLM needs it unless its trace has it."),
       key::drawn("output_tokens", Dimension::count, tokens, no_default,
                  "The length of an answer; an LLM needs it unless its trace has it."),
       key::drawn("input_bytes", Dimension::size, payload, no_default,
                  "A transfer from the host to the replica before a request is queued."),
       key::drawn("output_bytes", Dimension::size, payload, no_default,
                  "A transfer back to the host after it is served."),
       key::nested("slo", "{}", "Limits on its percentiles.")}};
  return section;
}

const Section& slo_section() {
  static const Section section{
      "workloads.NAME.slo",
      "Each metric takes percentiles and their limits, as `{p50: 100 ms, p99: 500 ms}`; `p999` is 99.9%.",
      {key::nested("latency", no_default, "From arrival to the last token."),
       key::nested("ttft", no_default, "From arrival to the first token."),
       key::nested("tpot", no_default, "A request's mean time for each token after the first."),
       key::nested("itl", no_default, "Each gap between two tokens."),
       key::quantity("max_rejected", Dimension::share, zero_to_one, "0%",
                     "The share of requests that may be refused; any other that does not complete counts as "
                     "infinitely slow.")}};
  return section;
}

}  // namespace racksim
