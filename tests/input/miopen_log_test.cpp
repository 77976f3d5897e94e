#include "sim/input/files/miopen_log.hpp"

#include <doctest/doctest.h>

#include "tests/input/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::miopen_log_test {
namespace {

using testing::Holding;

MiopenLog read(std::string_view text) {
  testing::Scratch scratch;
  return read_miopen_log(scratch.write("a.log", text), {});
}

std::string refusal(std::string_view text) {
  return testing::refusal_of([&] { read(text); });
}

std::string command(std::string_view more = "-F 1") {
  return "MIOpenDriver conv -n 1 -c 3 -H 224 -W 224 -k 64 -y 3 -x 3 -p 1 -q 1 " + std::string{more} + "\n";
}

std::string logged(std::string_view function = "LogCmdConvolution") {
  return "MIOpen(HIP)   0.088: Command [" + std::string{function} + "] ./bin/" + command();
}

TEST_CASE("a command has the operations that the driver counts") {
  const MiopenLog log = read(command("-u 1 -v 1 -l 1 -j 1 -m conv -g 1 -F 1 -t 1") +
                             "GPU Kernel Time Forward Conv. Elapsed: 0.1 ms (average)\n");
  REQUIRE(log.layers.size() == 1);
  CHECK(log.layers[0].shape.flops() == 173'408'256);  // 2 x 3 x 9 x 64 x 224 x 224
  CHECK(log.layers[0].shape.precision == Precision::fp32);
  CHECK(log.warnings.empty());
}

TEST_CASE("repeats are calls, however the file spells them") {
  const MiopenLog plain = read(logged() + logged());
  CHECK(plain.layers.at(0).calls == 2);
  const std::string one_line = logged().substr(0, logged().size() - 1);
  for (const std::string& text :
       {testing::as_utf16(logged() + logged()), "      2 " + logged(),
        "     7\t" + logged() + "     8\t" + logged(), one_line + logged(),
        "\"" + one_line + "\",0.25\r\n\x1b[32m" + one_line + "\x1b[0m\r\n",
        "./" + command("\\\n  --forw 1 2>&1 | tee out") + "./" + command("-F 1 # again")}) {
    CAPTURE(text);
    CHECK(read(text).hash == plain.hash);
  }
  CHECK(read(logged()).hash != plain.hash);
}

TEST_CASE("a search and the driver's echo are not calls") {
  CHECK(read(logged("LogCmdFindConvolution") + logged() + logged()).layers.at(0).calls == 2);
  CHECK(read(logged("LogCmdFindConvolution") + logged("LogCmdFindConvolution")).layers.at(0).calls == 1);
  CHECK(read("$ ./bin/" + command() + command()).layers.at(0).calls == 1);
  CHECK(read(command() + command()).layers.at(0).calls == 2);
}

TEST_CASE("the direction is a mask, and all three by default") {
  CHECK(read(command("")).layers.size() == 3);
  const MiopenLog log = read(command("-F 6"));
  REQUIRE(log.layers.size() == 2);
  CHECK(log.layers[0].shape.direction == ConvDirection::data_gradient);
  CHECK(log.layers[1].shape.direction == ConvDirection::weight_gradient);
}

TEST_CASE("depth, layout, transposition and padding modes shape the output") {
  const auto shape = [](std::string_view more) { return read(command(more)).layers.at(0).shape; };
  const ConvShape deep = shape("-_ 3 --in_d 16 -@ 3 -# 2 -$ 1 --in_layout NDHWC -l 2");
  CHECK(deep.output() == Extent{8, 222, 224});  // (16 + 2 - 3) / 2 + 1, and 224 + 2 - 5 + 1
  CHECK(deep.layout == ConvLayout::nhwc);
  CHECK(shape("-m trans -u 2 -v 2 -Y 1").output() == Extent{1, 448, 447});  // 223 x 2 + 3 - 2, and one more
  CHECK(shape("-z valid").output() == Extent{1, 222, 222});
  CHECK(shape("-z same -u 2").output() == Extent{1, 112, 224});
}

TEST_CASE("what is left out or assumed is told once") {
  const MiopenLog log = read(
      "MIOpenDriver bnorm -n 1\nMIOpenDriver bnorm -n 2\nRun MIOpenDriver like so:\n"
      "MIOpenDriver: convfp16 -n 1 -c 3 -H 8 -W 8 -y 1 -x 1 -F 1\n");
  REQUIRE(log.warnings.size() == 2);
  CHECK(log.warnings[0] == Holding{"a.log:1: 'bnorm' is not a convolution and is left out (2 commands)"});
  CHECK(log.warnings[1] == Holding{"a.log:4: MIOpenDriver's default is used for --out_channels"});
}

TEST_CASE("a broken command is refused at its place") {
  CHECK(refusal("\nMIOpenDriver conv -n 1.5\n") == Holding{"a.log:2:22: -n: '1.5' is not a whole number"});
  CHECK(refusal(command("-u 0")) == Holding{"-u: '0' is not a whole number from 1"});
  CHECK(refusal(command("-F")) == Holding{"-F needs a value"});
  CHECK(refusal(command("--group_cuont 3")) == Holding{"did you mean '--group_count'?"});
  CHECK(refusal(command("-g 2")) == Holding{"2 groups must divide both the 3 channels and the 64 filters"});
  CHECK(refusal(command("-l 200")) ==
        Holding{"the filter spans 401 in height, and the padded input only 226"});
  CHECK(refusal(command("--in_d 8")) == Holding{"a depth needs --spatial_dim 3"});
  CHECK(refusal(command("-n 2")) == Holding{"--batchsize is given twice"});
  CHECK(refusal(command("") + "-u 2 -v 2\n") == Holding{"a.log:2: these flags have no command"});
  CHECK(refusal("MIOpenDriver convfp61 -n 1\n") == Holding{"unknown type of convolution 'convfp61'"});
  CHECK(refusal("epoch 1\n") == Holding{"MIOPEN_ENABLE_LOGGING_CMD=1"});
}

}  // namespace
}  // namespace racksim::miopen_log_test
