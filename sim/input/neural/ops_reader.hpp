// Reads a one-pass model: a catalog entry, a list of operators, or a log of MIOpenDriver commands.
#pragma once

#include "models/neural/ops.hpp"
#include "sim/input/values/context.hpp"

namespace racksim {

/// Whether a deployment's `model`, as it is written, is one of those.
bool is_op_model(const Node& model, const Catalog& catalog);

/// A log's convolutions have the precisions of their lines; a list needs `OpModel::set_precision`.
OpModel read_op_model(const Field& field, Context& context);

const Section& op_model_section();
const Section& op_group_section();
const Family& op_family();

}  // namespace racksim
