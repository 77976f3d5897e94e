#include "sim/input/memory_reader.hpp"

namespace racksim {
namespace {

using enum Dimension;

Parameter tier_key() {
  return key::choice("tier", {"hbm", "host", "pool"}, required,
                     "The devices' own memory, or the host or memory node nearest to each device.");
}

std::optional<PlacedSpec> read_weights(const Field& field, LlmSpec& llm) {
  MapReader map{field, weights_section()};
  PlacedSpec placed{field.origin(), static_cast<MemoryTier>(map.choice("tier"))};
  const double remote = map.number("share");
  if (placed.tier == MemoryTier::hbm || remote == 0) return std::nullopt;
  placed.remote_reads = llm.remote_weights = remote;
  placed.remote_shard = llm.shard.weight_bytes() * remote;
  return placed;
}

PlacedSpec read_embeddings(const Field& field, double devices) {
  MapReader map{field, embeddings_section()};
  PlacedSpec placed{field.origin(), static_cast<MemoryTier>(map.choice("tier"))};
  const Bytes whole{map.number("size")};
  placed.lookups = map.number("lookups");
  placed.row = Bytes{map.number("row")};
  const bool has_hot_set = map.has("hot_size") || map.has("hot_hits");
  const Bytes hot{has_hot_set ? map.number("hot_size") : 0};
  if (hot > whole) map.field("hot_size").fail("is larger than the tables' 'size'");
  placed.remote_reads = has_hot_set ? 1 - map.number("hot_hits") : 1;
  placed.local_shard = (placed.tier == MemoryTier::hbm ? whole : hot) / devices;
  placed.remote_shard = whole / devices;
  return placed;
}

}  // namespace

std::optional<PlacedSpec> read_placed_data(const Field& field, std::size_t devices_each, LlmSpec* llm) {
  MapReader map{field, memory_section()};
  if (llm != nullptr) {
    map.refuse("embeddings", "is for one-pass models; an LLM's embeddings are among its weights");
    return map.has("weights") ? read_weights(map.field("weights"), *llm) : std::nullopt;
  }
  map.refuse("weights", "has no effect on a model whose times are given");
  if (!map.has("embeddings")) return std::nullopt;
  return read_embeddings(map.field("embeddings"), static_cast<double>(devices_each));
}

const Section& memory_section() {
  static const Section section{
      "deployments.NAME.memory",
      "Where the model's data is kept; see [memory tiers](serving.md#memory-tiers).",
      {key::nested("weights", no_default, "An LLM's weights."),
       key::nested("embeddings", no_default, "Tables that a one-pass model looks up before each batch.")}};
  return section;
}

const Section& weights_section() {
  static const Section section{
      "deployments.NAME.memory.weights",
      "Weights outside HBM leave more room for the KV cache, and cross the links in every step.",
      {tier_key(), key::quantity("share", share, zero_to_one, "100%",
                                 "How much of the weights is in that tier; the rest is in HBM.")}};
  return section;
}

const Section& embeddings_section() {
  static const Section section{
      "deployments.NAME.memory.embeddings",
      "The lookups' time is added to the model's given time. Tables and lookups are divided among a "
      "replica's devices.",
      {tier_key(), key::quantity("size", size, positive, required, "Of all the tables."),
       key::quantity("lookups", number, {0, false, 1e9}, required, "Rows read for each request."),
       key::quantity("row", size, {0, false, 1e9}, required, "The size of a row."),
       key::quantity("hot_size", size, positive, no_default, "A working set that is also kept in HBM."),
       key::quantity("hot_hits", share, zero_to_one, no_default,
                     "The share of the lookups that the working set answers.")}};
  return section;
}

}  // namespace racksim
