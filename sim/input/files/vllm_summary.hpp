// Results of `vllm bench serve`, one or one to a line, as serving measurements. Beyond a table's columns, a
// row may have `model_id`, `cv` for gamma arrivals, and `trace`, the file itself if its requests can be
// replayed.
#pragma once

#include "sim/input/files/measurements.hpp"

namespace racksim {

MeasurementFile read_vllm_summaries(LineReader& lines);

}  // namespace racksim
