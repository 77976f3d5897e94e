// Reads an LLM's shape: a catalog name, the path of a config.json, a map over either, or a map of its own.
#pragma once

#include "models/neural/llm.hpp"
#include "sim/input/catalog/catalog.hpp"

namespace racksim {

struct Context;

/// A config.json is replaced by the keys that it stands for, so the resolved scenario does not need the file.
LlmShape read_llm_shape(const Field& field, Context& context);
/// Reads no files.
LlmShape read_llm_shape(const Field& field, const Catalog& catalog);

const Section& llm_section();

}  // namespace racksim
