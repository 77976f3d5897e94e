#include "sim/input/files/vllm_summary.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/files/decimal.hpp"
#include "sim/input/files/vllm_result.hpp"

namespace racksim {
namespace {

/// A detailed result is one line that holds every generated text.
constexpr std::size_t longest_result = 1U << 30U;

/// Nothing if the key is absent, null, infinite or zero, as the TPOT of one-token answers is.
std::optional<double> amount(const JsonRecord& result, std::string_view key) {
  if (!result.has(key)) return std::nullopt;
  const CsvCell cell = result.cell(key);
  if (cell.text.empty() || cell.text == "inf") return std::nullopt;
  const std::optional<Decimal> number = parse_decimal(cell.text);
  if (!number || number->digits < 0) throw cell.error("is not a number, zero or more");
  return number->digits > 0 ? number->to_double() : std::nullopt;
}

double needed(const JsonRecord& result, std::string_view key) {
  const std::optional<double> value = amount(result, key);
  if (!value) throw result.cell(key).error("is not a number above zero");
  return *value;
}

void read_arrivals(const JsonRecord& result, Measurement& row, std::vector<std::string>& warnings) {
  const std::optional<double> limit = amount(result, "max_concurrency");
  if (result.cell("request_rate").text == "inf") {
    row.words["arrivals"] = limit ? "closed_loop" : "all_at_once";
    if (limit) row.numbers["clients"] = *limit;
    return;
  }
  row.numbers["rate_per_s"] = needed(result, "request_rate");
  // The benchmark's gaps are gamma-distributed, with `burstiness` as their shape.
  const double shape = amount(result, "burstiness").value_or(1);
  const bool constant = result.has("burstiness") && result.cell("burstiness").text == "inf";
  row.words["arrivals"] = constant ? "constant" : "poisson";
  if (shape != 1) {
    row.words["arrivals"] = "gamma";
    row.numbers["cv"] = 1 / std::sqrt(shape);
  }
  if (limit) {
    warnings.push_back(
        fmt::format("{}: it is simulated at its rate, without its limit of {:.0f} requests at once",
                    row.origin.text(), *limit));
  }
}

Measurement read_result(const JsonRecord& result, std::vector<std::string>& warnings) {
  Measurement row{MeasurementKind::serving, result.origin({})};
  if (!is_vllm_result(result))
    throw InputError{row.origin,
                     "this is not a result of 'vllm bench serve', which has 'num_prompts' and 'completed'"};
  const double completed = needed(result, "completed");
  if (completed < amount(result, "num_prompts").value_or(0))
    warnings.push_back(row.origin.text() + ": some requests failed; only those that completed are simulated");
  row.numbers["requests"] = completed;
  row.numbers["input_tokens"] = std::max(1.0, std::round(needed(result, "total_input_tokens") / completed));
  row.numbers["output_tokens"] = std::max(1.0, std::round(needed(result, "total_output_tokens") / completed));
  if (result.has("model_id")) row.words["model_id"] = result.cell("model_id").text;
  read_arrivals(result, row, warnings);
  for (const std::string_view metric : {"latency", "ttft", "tpot"}) {
    for (const std::string_view statistic : {"mean", "p50", "p99"}) {
      const std::string key = fmt::format("{}_{}_ms", statistic == "p50" ? "median" : statistic,
                                          metric == "latency" ? "e2el" : metric);
      if (const auto value = amount(result, key))
        row.numbers[fmt::format("{}_{}_ms", metric, statistic)] = *value;
    }
  }
  if (const auto value = amount(result, "output_throughput")) row.numbers["output_tokens_per_s"] = *value;
  // Start times that a limit on concurrency held back depend on the server, so they are not replayed.
  const bool replays =
      result.has("start_times") ? !amount(result, "max_concurrency") : !row.has("rate_per_s");
  if (replays && result.has("input_lens") && result.has("output_lens")) row.words["trace"] = row.origin.file;
  return row;
}

}  // namespace

MeasurementFile read_vllm_summaries(LineReader& lines) {
  lines.allow_lines_of(longest_result);
  MeasurementFile file;
  for (std::string text; lines.read(text);) {
    if (trimmed(text).empty()) continue;
    const int line = lines.line_number();
    // An indented object runs on to the end of the file.
    if (!trimmed(text).ends_with('}')) {
      for (std::string more; text.size() < longest_result && lines.read(more);)
        text.append("\n").append(more);
    }
    file.rows.push_back(read_result(JsonRecord{text, lines.name(), line}, file.warnings));
  }
  // A trace is one file.
  if (file.rows.size() > 1) {
    for (Measurement& row : file.rows) row.words.erase("trace");
  }
  return file;
}

}  // namespace racksim
