// What each nested key holds. The declarations give the rest.
#include "sim/input/schema/scenario_schema.hpp"

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/deployment/engine_reader.hpp"
#include "sim/input/deployment/fleet_reader.hpp"
#include "sim/input/deployment/llm_serving_reader.hpp"
#include "sim/input/deployment/memory_reader.hpp"
#include "sim/input/faults/fault_reader.hpp"
#include "sim/input/neural/ops_reader.hpp"
#include "sim/input/scenario_reader.hpp"
#include "sim/input/schema/definitions.hpp"
#include "sim/input/system/architecture_reader.hpp"
#include "sim/input/system/conv_library_reader.hpp"
#include "sim/input/system/hardware_reader.hpp"
#include "sim/input/system/library_reader.hpp"
#include "sim/input/system/power_reader.hpp"
#include "sim/input/system/qos_reader.hpp"
#include "sim/input/system/scale_out.hpp"
#include "sim/input/system/system_reader.hpp"
#include "sim/input/system/wiring.hpp"
#include "sim/input/values/distribution_reader.hpp"
#include "sim/input/workload/arrivals_reader.hpp"
#include "sim/input/workload/client_reader.hpp"
#include "sim/input/workload/prefix_reader.hpp"
#include "sim/input/workload/traffic_reader.hpp"
#include "sim/input/workload/workload_reader.hpp"

namespace racksim {
namespace schema {
namespace {

Json is_given(std::string_view key) { return holding(key, {{"not", {{"type", "null"}}}}); }

Json any_given(std::string_view one, std::string_view other) {
  return {{"anyOf", Json::array({is_given(one), is_given(other)})}};
}

class ScenarioShapes {
 public:
  explicit ScenarioShapes(const Catalog& catalog) : catalog_{&catalog} {}

  Json document() {
    const Json top = made_.section(scenario_section(), {{"seed", count(0)},
                                                        {"system", system()},
                                                        {"deployments", named(deployment())},
                                                        {"workloads", named(workload())},
                                                        {"traffic", named(traffic())},
                                                        {"faults", named(fault())},
                                                        {"run", made_.section(run_section())},
                                                        {"sweep", sweep()}});
    return {{"$schema", "http://json-schema.org/draft-07/schema#"},
            {"title", "racksim scenario"},
            {"type", "object"},
            {"allOf", Json::array({top})},
            {"definitions", made_.all()}};
  }

 private:
  Json count(double least) { return made_.quantity(Dimension::count, {least}); }
  Json nodes() { return made_.define("nodes", one_or_list_of(made_.define("node", node_value()))); }
  Json texts() { return list_of(made_.define("text", text_value())); }

  [[nodiscard]] std::vector<Word> entries(std::string_view kind) const {
    std::vector<Word> words;
    for (const std::string& name : catalog_->names(kind))
      words.push_back({name, catalog_->entry(kind, name, {}).description});
    return words;
  }

  Json names(std::string_view kind) { return made_.define(kind, word_value(entries(kind))); }

  /// One of the `names`, or a map that may have one as its `base`.
  Json entry(const Json& names, const Section& section, Shapes shapes = {}) {
    shapes.emplace("base", names);
    if (section.find("calibrated_on") != nullptr) shapes.emplace("calibrated_on", texts());
    return map_or(made_.section(section, shapes), names);
  }

  Json system() {
    const Json link = link_type();
    const Json node = made_.family(node_family(), {{"accelerator.model", device()},
                                                   {"host.model", entry(names("hosts"), host_section())}});
    const Json links = made_.section(
        link_section(),
        {{"from", nodes()}, {"to", nodes()}, {"per_pair", one_or_list_of(count(1))}, {"type", link}});
    const Json map = made_.section(
        system_section(),
        {{"preset", names("systems")},
         {"nodes", named(node)},
         {"links", named(links)},
         {"collectives", library()},
         {"qos", named(made_.section(qos_section()))},
         {"scale_out", made_.section(scale_out_section(), {{"link", link}, {"from", nodes()}})}});
    return map_or(map, names("systems"));
  }

  Json link_type() {
    const std::vector<Word> types = entries("links");
    const std::string with_width = fmt::format("({})-[xX][0-9]+", caseless_pattern(types));
    return entry(
        made_.define("links", word_value(types, with_width, "a type with a width, such as pcie-5-x8")),
        link_type_section());
  }

  Json device() {
    const Json architecture =
        entry(names("architectures"), architecture_section(),
              {{"gemm", made_.section(gemm_section())}, {"attention", made_.section(attention_section())}});
    return entry(names("devices"), device_section(),
                 {{"peak", peak()},
                  {"architecture", architecture},
                  {"convolution", entry(names("convolutions"), conv_library_section())},
                  {"power", made_.section(power_section())},
                  {"thermal", made_.section(thermal_section())},
                  {"library", names("libraries")}});
  }

  Json peak() {
    std::vector<Word> precisions;
    for (const std::string_view name : precision_names) {
      if (name != name_of(Precision::mxfp4)) precisions.push_back({std::string{name}});
    }
    const Json rate = made_.quantity(Dimension::flop_rate, positive);
    Json map = keyed_by(caseless_pattern(precisions), rate, "Expected a precision, such as bf16.");
    for (const Word& precision : precisions) map["properties"][precision.text] = rate;
    return map;
  }

  Json library() {
    const Json protocol = made_.section(library_protocol_section());
    const Json algorithm = made_.section(library_algorithm_section());
    return entry(names("libraries"), library_section(),
                 {{"simple", protocol},
                  {"ll128", protocol},
                  {"ll", protocol},
                  {"tree", algorithm},
                  {"direct", algorithm},
                  {"hierarchical", algorithm},
                  {"in_switch", algorithm}});
  }

  Json deployment() {
    const Json pool = {{"allOf", Json::array({Definitions::reference(deployment_section().name)})},
                       {"properties", {{"pools", only_null("A pool has no pools of its own.")}}}};
    const Json memory = made_.section(
        memory_section(),
        {{"weights", made_.section(weights_section())}, {"embeddings", made_.section(embeddings_section())}});
    return made_.section(
        deployment_section(),
        {{"model", model()},
         {"precision", map_or_choice(precision_section(), "weights")},
         {"engine", entry(names("engines"), engine_section())},
         {"recovery", made_.section(recovery_section())},
         {"parallel", made_.section(parallel_section())},
         {"devices", nodes()},
         {"kv_cache", made_.section(kv_cache_section(), {{"offload", made_.section(offload_section())}})},
         {"memory", memory},
         {"batching", made_.family(batching_family())},
         {"speculation", made_.section(speculation_section())},
         {"pools", made_.section(pools_section(), {{"prefill", pool}, {"decode", pool}})},
         {"queue", map_or_choice(queue_section(), "order")},
         {"autoscale", made_.section(autoscale_section())},
         {"reserved", named(count(0))},
         {"routing", made_.family(routing_family())},
         {"admission", admission()}});
  }

  Json map_or_choice(const Section& section, std::string_view key) {
    return map_or(made_.section(section), made_.choice(*section.find(key)));
  }

  /// A map that holds only maps and nulls has named policies.
  Json admission() {
    const Json policy = made_.family(admission_family(), {{"workloads", texts()}});
    const Json map_or_null = {{"type", Json::array({"object", "null"})}};
    Json policies = named(policy);
    // So that an editor has a key to offer while the map is empty.
    policies["properties"][admission_family().discriminator] = policy;
    return either({{"type", "object"}, {"additionalProperties", map_or_null}}, policies, policy);
  }

  /// The reader tells the three forms apart by their keys and by their `base`.
  Json model() {
    const std::vector<Word> all = entries("models");
    std::vector<Word> one_pass;
    for (const Word& each : all) {
      if (is_op_model(Node::scalar(each.text), *catalog_)) one_pass.push_back(each);
    }
    const std::string config = ".*" + caseless_pattern({Word{".json"}});
    const Json any_name = made_.define("models", word_value(all, config, "the path of a config.json"));
    const Json llm = made_.section(llm_section(), {{"base", any_name}});
    const Json pass = op_model(any_name);
    const Json times = keyed_by(quantity_pattern(Dimension::count, Sign::positive),
                                made_.quantity(Dimension::time, positive), "Expected the size of a batch.");
    const Json server = made_.section(server_model_section(), {{"batch_times", times}});

    const Json has_pass_base = holding("base", is_one_of(one_pass));
    const Json is_pass = {{"anyOf", Json::array({any_given("ops", "miopen_log"), has_pass_base})}};
    Json map = {{"anyOf", Json::array({llm, pass, server})}};
    const Json is_llm = {{"anyOf", Json::array({holding("base", {{"type", "string"}}), is_given("layers")})}};
    map = {{"if", is_llm}, {"then", llm}, {"else", map}};
    map = {{"if", is_pass}, {"then", pass}, {"else", map}};
    map = {{"if", any_given("service_time", "batch_times")}, {"then", server}, {"else", map}};
    return map_or(map, any_name);
  }

  Json op_model(const Json& base) {
    const auto shape_from = [&](double least) {
      return one_or_list_of({{"anyOf", Json::array({count(least), {{"const", "tokens"}}})}});
    };
    const Json shape = made_.define("shape", shape_from(1));
    const Json tensor = list_of(count(1), 3, 4);
    const Json op = made_.family(op_family(), {{"m", shape},
                                               {"length", shape},
                                               {"input", tensor},
                                               {"filter", tensor},
                                               {"stride", one_or_list_of(count(1))},
                                               {"pad", one_or_list_of(count(0))},
                                               {"dilation", one_or_list_of(count(1))},
                                               {"shape", shape},
                                               {"output", shape},
                                               {"lookups", shape},
                                               {"bags", shape}});
    const Json ops = Definitions::reference("operators");
    const Json is_group = {{"type", "object"}, {"required", Json::array({"ops"})}};
    made_.define("operators", list_of({{"if", is_group},
                                       {"then", made_.section(op_group_section(), {{"ops", ops}})},
                                       {"else", op}}));
    return made_.section(op_model_section(),
                         {{"base", base}, {"ops", ops}, {"input", shape_from(0)}, {"output", shape_from(0)}});
  }

  Json workload() {
    const Json arrivals =
        made_.family(arrivals_family(), {{"steps", list_of(made_.section(schedule_step_section()))},
                                         {"columns", made_.section(trace_columns_section())}});
    const Json limits = percentiles();
    const Json slo = made_.section(
        slo_section(), {{"latency", limits}, {"ttft", limits}, {"tpot", limits}, {"itl", limits}});
    return made_.section(workload_section(), {{"arrivals", arrivals},
                                              {"prefix", made_.section(prefix_section())},
                                              {"conversation", made_.section(conversation_section())},
                                              {"retry", made_.section(retry_section())},
                                              {"hedge", made_.section(hedge_section())},
                                              {"slo", slo}});
  }

  Json percentiles() {
    const Json limit = made_.quantity(Dimension::time, positive);
    Json map = keyed_by("p(0?[1-9]|[1-9][0-9]|99[0-9]{1,3})", limit,
                        "Expected a percentile, such as p50, p99, or p999 for 99.9%.");
    for (const char* usual : {"p50", "p90", "p95", "p99", "p999"}) map["properties"][usual] = limit;
    return made_.define("percentiles", map);
  }

  Json traffic() {
    const Json training = made_.section(training_section(), {{"devices", nodes()}});
    return made_.section(traffic_section(), {{"from", nodes()}, {"to", nodes()}, {"training", training}});
  }

  Json fault() {
    return made_.family(fault_family(), {{"node", nodes()}, {"between", list_of(nodes(), 2, 2)}});
  }

  /// Only the start of a path is checked, and not its values.
  Json sweep() {
    std::vector<std::string> starts;
    for (const Parameter& each : scenario_section().keys) {
      if (each.name != "sweep" && each.name != "extends") starts.emplace_back(each.name);
    }
    const std::string path = fmt::format(R"(\s*({})\s*(\..+)?)", join(starts, "|"));
    constexpr std::string_view complaint = "Expected a path, such as deployments.chat.replicas.";
    const Json values = {{"type", Json::array({"array", "null"})}, {"minItems", 1}};
    Json map = made_.inline_section(
        sweep_section(), {{"PATH", values}, {"cases", named(keyed_by(path, Json::object(), complaint))}});
    map.update(keyed_by(path, map["properties"]["PATH"], complaint));
    map["properties"].erase("PATH");
    return made_.define(sweep_section().name, map);
  }

  const Catalog* catalog_;
  Definitions made_;
};

}  // namespace
}  // namespace schema

nlohmann::ordered_json scenario_schema(const Catalog& catalog) {
  return schema::ScenarioShapes{catalog}.document();
}

}  // namespace racksim
