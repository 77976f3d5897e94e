#include "models/device/kernel.hpp"

#include "models/device/llm_kernels.hpp"
#include "tests/support/near.hpp"

namespace racksim {
namespace {

using testing::near;

DeviceSpec perfect_device() {
  return {"perfect", Bytes{1e12}, Bandwidth{2e12}, {{Precision::bf16, FlopRate{100e12}}}};
}

TEST_CASE("20 GFLOP and 20 GB take the 10 ms of the memory that limits them") {
  const KernelTime time = gemm_time(perfect_device(), 1, {1e5, 1e5}, Precision::bf16, 2);
  CHECK(time.total() == near(20e9 / 2e12, 1e-4));
  CHECK(time.memory > 0.999 * time.total());
}

TEST_CASE("no matrix product beats either peak") {
  const Matrix matrix{8192, 4096};
  for (const double rows : {1, 16, 50, 64, 1024, 65536}) {
    const double seconds = gemm_time(perfect_device(), rows, matrix, Precision::bf16, 2).total();
    CHECK(seconds >= 2 * rows * matrix.elements() / 100e12);
    CHECK(seconds >= 2 * matrix.elements() / 2e12);
  }
}

TEST_CASE("narrow weights are read narrow but multiplied at the rate that the device has") {
  const auto seconds = [](double rows, Precision weights) {
    return gemm_time(perfect_device(), rows, {1e5, 1e5}, weights, 2).total();
  };
  CHECK(seconds(1, Precision::int4) == near(seconds(1, Precision::bf16) / 4, 1e-3));
  CHECK(seconds(1e4, Precision::int4) == near(seconds(1e4, Precision::bf16), 1e-3));
}

TEST_CASE("a chunk and decodes in one step read the weights once") {
  const DeviceSpec device = perfect_device();
  LlmKernels kernels{device, {{"", 32, 4096, 32, 8, 128, 14336, 128256}}};
  const double together = kernels.layers(512 + 8).total();
  CHECK(together > kernels.layers(512).total());
  CHECK(together < kernels.layers(512).total() + kernels.layers(8).total() / 2);
}

TEST_CASE("attention over a prompt costs the same in chunks as whole") {
  const DeviceSpec device = perfect_device();
  const LlmKernels kernels{device, {{"", 32, 4096, 32, 8, 128, 14336, 128256}}};
  const double whole = 32 * 4 * 4096.0 * (8192.0 * 8193 / 2) / 100e12;
  CHECK(kernels.chunk_attention(0, 8192).total() == near(whole, 1e-6));
  CHECK((kernels.chunk_attention(0, 2048) + kernels.chunk_attention(2048, 6144)).total() ==
        near(whole, 1e-6));
}

}  // namespace
}  // namespace racksim
