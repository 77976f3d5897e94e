#include "sim/input/workload/prefix_reader.hpp"

namespace racksim {
namespace {

const Trace* trace_of(const SourceSpec& source) {
  const auto* replay = std::get_if<TraceArrivals>(&source.arrivals);
  return replay != nullptr ? replay->trace.get() : nullptr;
}

PrefixSpec read_prefix(const Field& field, const SourceSpec& source) {
  if (const Trace* trace = trace_of(source); trace != nullptr && trace->has_prefixes)
    field.fail("the trace's block hashes already say what its prompts share; remove this key");
  MapReader map{field, prefix_section()};
  return {map.distribution("tokens"), map.count("count"), map.number("share")};
}

ConversationSpec read_conversation(const Field& field, const SourceSpec& source) {
  if (std::holds_alternative<ClosedLoop>(source.arrivals)) {
    field.fail(
        "turns arrive at set times, while closed_loop clients wait for answers; use a process such as "
        "poisson");
  }
  if (std::holds_alternative<AllAtOnce>(source.arrivals))
    field.fail("all_at_once leaves no request for a later turn; use a process such as poisson");
  if (const Trace* trace = trace_of(source);
      trace != nullptr && (trace->has_input_tokens || trace->has_output_tokens)) {
    field.fail(
        "the trace has lengths, so its rows are requests and not conversations; remove this key, or use a "
        "trace of arrival times alone");
  }
  MapReader map{field, conversation_section()};
  return {map.distribution("turns"), map.distribution("gap")};
}

}  // namespace

void read_sharing(MapReader& workload, SourceSpec& source) {
  if (workload.has("prefix")) source.prefix = read_prefix(workload.field("prefix"), source);
  if (workload.has("conversation"))
    source.conversation = read_conversation(workload.field("conversation"), source);
}

const Section& prefix_section() {
  static const Section section{
      "workloads.NAME.prefix",
      "Shared text, such as a system prompt, that comes before a prompt's own `input_tokens`.",
      {key::drawn("tokens", Dimension::count, one_to(1e8), required,
                  "The length of a prefix, drawn once for each."),
       key::quantity("count", Dimension::count, one_to(1e9), "1",
                     "How many different prefixes there are; each is as likely as another."),
       key::quantity("share", Dimension::share, zero_to_one, "100%",
                     "The share of requests, or of conversations, that start with one.")}};
  return section;
}

const Section& conversation_section() {
  static const Section section{
      "workloads.NAME.conversation",
      "Each arrival opens a conversation. A turn's prompt is all earlier prompts and answers, and then its "
      "own `input_tokens`. `requests` counts turns.",
      {key::drawn("turns", Dimension::count, one_to(1000), required, "The requests in a conversation."),
       key::drawn("gap", Dimension::time, positive, required,
                  "From one turn's arrival to the next, whether or not it has been answered.")}};
  return section;
}

}  // namespace racksim
