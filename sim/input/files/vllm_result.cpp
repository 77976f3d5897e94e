#include "sim/input/files/vllm_result.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "sim/core/hash.hpp"
#include "sim/core/text.hpp"
#include "sim/input/files/trace_builder.hpp"

namespace racksim {
namespace {

constexpr TraceFormat vllm_format{
    "vllm", "start_times", "input_lens", "output_lens", TraceFormat::Times::seconds, true};

/// Nothing unless the key holds a finite number above zero.
std::optional<double> setting(const JsonRecord& result, std::string_view key) {
  const std::optional<Decimal> number = result.has(key) ? parse_decimal(result.cell(key).text) : std::nullopt;
  return number && number->digits > 0 ? number->to_double() : std::nullopt;
}

/// The benchmark's gaps are gamma-distributed, with `burstiness` as their shape.
std::string like_arrivals(const JsonRecord& result) {
  if (const std::optional<double> rate = setting(result, "request_rate")) {
    if (result.has("burstiness") && result.cell("burstiness").text == "inf")
      return fmt::format("{{process: constant, rate: {:g}/s}}", *rate);
    const double shape = setting(result, "burstiness").value_or(1);
    if (shape == 1) return fmt::format("{{process: poisson, rate: {:g}/s}}", *rate);
    return fmt::format("{{process: gamma, rate: {:g}/s, cv: {:.3g}}}", *rate, 1 / std::sqrt(shape));
  }
  if (const std::optional<double> clients = setting(result, "max_concurrency"))
    return fmt::format("{{process: closed_loop, clients: {:.0f}}}", *clients);
  return "{process: all_at_once}";
}

/// What to write instead of the trace; empty if the result does not say enough.
std::string like_workload(const JsonRecord& result) {
  const std::optional<double> completed = setting(result, "completed");
  const std::optional<double> input = setting(result, "total_input_tokens");
  const std::optional<double> output = setting(result, "total_output_tokens");
  if (!completed || !input || !output || !result.has("request_rate")) return {};
  const std::optional<double> limit = setting(result, "max_concurrency");
  return fmt::format(
      ", or write the workload that its settings and mean lengths describe: {{arrivals: {}, requests: "
      "{:.0f}, "
      "input_tokens: {:.0f}, output_tokens: {:.0f}}}{}",
      like_arrivals(result), *completed, *input / *completed, *output / *completed,
      limit && setting(result, "request_rate")
          ? fmt::format(", which lacks its limit of {:.0f} requests at once", *limit)
          : "");
}

const std::vector<std::string>& list_of(const JsonRecord& result, std::string_view key,
                                        std::size_t requests) {
  const std::vector<std::string>& items = result.list(key);
  if (items.size() != requests) {
    throw InputError{result.origin(key), "has {}, while there are {} requests; it needs one for each",
                     counted(std::ssize(items), "item"), requests};
  }
  return items;
}

}  // namespace

bool is_vllm_result(const JsonRecord& record) {
  return record.has(vllm_format.input_tokens) || (record.has("num_prompts") && record.has("completed"));
}

Trace read_vllm_result(const JsonRecord& result) {
  const Origin origin = result.origin({});
  const bool timed = result.has(vllm_format.arrival);
  // With no rate, the benchmark sent each request as soon as it had a place, which needs no times to replay.
  const bool unthrottled = result.has(vllm_format.input_tokens) && result.has(vllm_format.output_tokens) &&
                           result.has("request_rate") && result.cell("request_rate").text == "inf";
  if (!timed && !unthrottled) {
    throw InputError{origin,
                     "this result of 'vllm bench serve' {}, so it cannot be replayed; save one with "
                     "--save-detailed from a version that records 'start_times'{}",
                     result.has(vllm_format.input_tokens) ? "has lengths but no start times" : "is a summary",
                     like_workload(result)};
  }
  const std::vector<std::string> starts =
      timed ? result.list(vllm_format.arrival)
            : std::vector<std::string>(result.list(vllm_format.input_tokens).size(), "0");
  const std::vector<std::string>& inputs = list_of(result, vllm_format.input_tokens, starts.size());
  const std::vector<std::string>& outputs = list_of(result, vllm_format.output_tokens, starts.size());
  const std::vector<std::string>* errors =
      result.has("errors") ? &list_of(result, "errors", starts.size()) : nullptr;

  TraceBuilder builder{vllm_format};
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (errors != nullptr && !(*errors)[i].empty()) {
      builder.skip_failed();
      continue;
    }
    const auto item = [&](std::string_view key) { return fmt::format("{}[{}]", key, i); };
    // The item's place says more than a line would, since a result is usually one line.
    builder.add({{starts[i], origin.file, 0, item(vllm_format.arrival)},
                 CsvCell{inputs[i], origin.file, 0, item(vllm_format.input_tokens)},
                 CsvCell{outputs[i], origin.file, 0, item(vllm_format.output_tokens)}});
  }
  Trace trace = std::move(builder).finish(origin);
  const std::optional<double> limit = setting(result, "max_concurrency");
  if (!timed) {
    trace.clients = static_cast<std::int64_t>(std::min(limit.value_or(0), 1e12));
    trace.hash = stable_hash(std::to_string(trace.clients), trace.hash);
    trace.caveat =
        fmt::format("it has no start times, so its requests are sent as the benchmark sent them: {}",
                    limit ? fmt::format("in order, {:.0f} in flight at a time", *limit) : "all at once");
  } else if (limit) {
    trace.caveat = fmt::format(
        "the benchmark kept at most {:.0f} requests in flight, so its start times depend on the server that "
        "it measured",
        *limit);
  }
  return trace;
}

}  // namespace racksim
