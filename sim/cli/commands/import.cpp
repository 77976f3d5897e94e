#include "sim/input/import/import.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/json.hpp"

namespace racksim::cli {
namespace {

std::string as_comment(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text.empty() ? "" : "# " + text + "\n";
}

ExitStatus import_file(const Arguments& arguments) {
  importing::ImportedSystem imported =
      importing::import_system(arguments.operands.front(),
                               {arguments.value("device"), arguments.value("link")}, open_catalog(arguments));
  print_warnings(arguments, imported.warnings);
  if (arguments.has("json")) {
    Json json = json_document("import");
    json["system"] = to_json(imported.system);
    json["warnings"] = imported.warnings;
    print(json_text(json));
  } else {
    Node scenario = Node::map();
    scenario.set("system", std::move(imported.system));
    print(as_comment(imported.doubt) + to_yaml(scenario));
  }
  return ExitStatus::done;
}

}  // namespace

Command import_command() {
  return {"import",
          "FILE",
          1,
          1,
          "Turn an RCCL or NCCL topology XML, or `rocm-smi --showtopo` text, into a `system` block.",
          {{"device", "NAME", "The accelerator, where the file does not identify it."},
           {"link", "TYPE", "The type of the scale-up links; by default that of the device's preset."},
           option::json,
           option::catalog,
           option::quiet},
          import_file};
}

}  // namespace racksim::cli
