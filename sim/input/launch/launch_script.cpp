#include "sim/input/launch/launch_script.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/input/launch/checkpoint_name.hpp"
#include "sim/input/launch/command_text.hpp"
#include "sim/input/launch/layout_flags.hpp"
#include "sim/input/launch/resolved_keys.hpp"
#include "sim/input/launch/script_notes.hpp"
#include "sim/input/launch/server_flags.hpp"
#include "sim/input/launch/servers.hpp"
#include "sim/input/launch/speculation_flags.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::launch {
namespace {

/// `import` follows a script for only so many servers.
constexpr std::size_t most_looped_replicas = 400;

/// A whole deployment, or one of its pools.
struct ScriptPart {
  const DeploymentSpec* spec = nullptr;
  std::string pool;  ///< Empty for a whole deployment.
  std::string checkpoint;
  std::string model_variable = "MODEL";
  ServerFlags server;
  Notes notes;
};

/// A place for the user's own path, whose last part tells `import` the model and the format of its weights.
std::string checkpoint_of(const LlmShard& shard) {
  std::string name = shard.shape.name;
  std::ranges::replace_if(
      name, [](unsigned char each) { return std::isalnum(each) == 0 && each != '.'; }, '-');
  const std::string format = fmt::format("-{}", name_of(shard.weights.precision));
  const bool as_released = shard.weights.precision == shard.shape.stored.value_or(Precision::bf16).precision;
  return "/path/to/" + name + (as_released ? "" : format);
}

/// In the one form that flags can give, of those that mean the same.
Node resolved_pool(const DeploymentSpec& spec, Node keys, const Catalog& catalog) {
  const LlmSpec& llm = *spec.llm();
  if (const Node word = *keys.find("precision"); word.is_scalar()) {
    put_path(keys, "precision.weights", word);
    put_path(keys, "precision.kv", Node::scalar(std::string{name_of(llm.shard.kv)}));
  }
  if (spec.role == Role::prefill) keys.erase("speculation");
  if (llm.shard.loaded_mtp_layers > 0 && find_at(keys, {"speculation", "method"}) == nullptr)
    put_path(keys, "speculation.method", Node::scalar("mtp"));
  return with_moe_backend(std::move(keys), spec.device, catalog);
}

std::string variable_line(std::string_view name, std::string_view usual) {
  return fmt::format("{0}=${{{0}:-{1}}}\n", name, usual);
}

std::string servers_text(const ScriptPart& part, std::size_t replicas) {
  const DeploymentSpec& spec = *part.spec;
  const Dialect& dialect = *dialect_of(spec.llm()->engine.name);
  const std::string_view port = spec.role == Role::decode ? "DECODE_PORT" : "PORT";
  FlagList flags = part.server.flags;
  flags.emplace_back("port", fmt::format("$(({} + replica))", port));
  const CommandText command =
      command_text(dialect, fmt::format(R"("${}")", part.model_variable), flags,
                   fmt::format("trtllm-{}.yaml", part.pool.empty() ? "options" : part.pool + "-options"));
  return fmt::format("{}for replica in $(seq 0 {}); do\n  DEVICES={} REPLICA=$replica $LAUNCHER {} &\ndone\n",
                     command.options, replicas - 1, spec.replicas.front().size(),
                     join(command.words, " \\\n    "));
}

/// What `import` makes of one of its servers, less the acceptance that it would assume.
Node imported_keys(const ScriptPart& part, const Catalog& catalog) {
  const std::string script = variable_line("LAUNCHER", "") + variable_line("MODEL", part.checkpoint) +
                             variable_line(draft_model.substr(1), "head") +
                             join(mapped(part.notes, note_line), "\n") + "\n" + servers_text(part, 1);
  Node keys = read_servers(read_server_commands(script, "the launch script"), {}, catalog).front().keys;
  if (Node* speculation = keys.find("speculation")) speculation->erase("accepted_length");
  return keys;
}

bool is_told_by_name(const Node& model, const std::string& checkpoint, const Catalog& catalog) {
  const CheckpointName name = read_checkpoint_name(checkpoint, catalog);
  const std::string entry = name.weights ? quantised_entry(name.model, *name.weights, catalog) : name.model;
  return model.children.size() == 1 && text_at(model, {"base"}) == entry;
}

ScriptPart script_part(const DeploymentSpec& spec, const Node& deployment, const Catalog& catalog) {
  ScriptPart part{&spec, spec.role == Role::whole ? "" : spec.name.substr(spec.name.find('.') + 1),
                  checkpoint_of(spec.llm()->shard)};
  const Node resolved = resolved_pool(
      spec, part.pool.empty() ? deployment : *find_at(deployment, {"pools", part.pool}), catalog);
  Node stated = Node::map();
  for (const Change& change : changes_between(stated, resolved, spec.device, catalog))
    apply_change(stated, change);
  part.server = server_flags(spec, resolved, std::move(stated));

  const Node& model = part.server.model;
  if (!is_told_by_name(model, part.checkpoint, catalog))
    part.notes.push_back({"model", model.children.size() == 1 ? model.children.front() : model, {}});
  Node imported = imported_keys(part, catalog);
  imported.set("replicas", *resolved.find("replicas"));
  std::ranges::move(changes_between(imported, resolved, spec.device, catalog),
                    std::back_inserter(part.notes));
  // To name the default keeps the mature projection out of a run's answer.
  if (spec.llm()->software.stated && lower_case(text_at(resolved, {"software"})) == "latest")
    part.notes.push_back({"software", Node::scalar("latest"), {}});
  if (spec.working_replicas() > most_looped_replicas)
    part.notes.push_back({"replicas", Node::scalar(std::to_string(spec.working_replicas())), {}});
  return part;
}

/// One that both pools have is given once.
std::string notes_text(const std::string& name, std::span<const ScriptPart> parts) {
  std::string text = note_line({"name", Node::scalar(name), {}}) + "\n";
  for (const ScriptPart& part : parts) {
    for (const Change& note : part.notes) {
      const bool shared = std::ranges::all_of(parts, [&](const ScriptPart& each) {
        return std::ranges::count(each.notes, note_line(note), note_line) > 0;
      });
      if (!shared)
        text += note_line({fmt::format("pools.{}.{}", part.pool, note.path), note.value, {}}) + "\n";
      if (shared && &part == parts.data()) text += note_line(note) + "\n";
    }
  }
  return text;
}

bool has_draft_model(const ScriptPart& part) {
  return std::ranges::any_of(part.server.flags, [](const auto& flag) { return flag.second == draft_model; });
}

std::string settings_text(std::span<const ScriptPart> parts) {
  std::string text = "# Yours to set, here or in the environment.\n";
  for (const ScriptPart& part : parts) {
    if (part.model_variable == "MODEL" && &part != parts.data()) continue;
    text += fmt::format("# The checkpoint, with its weights in {}:\n{}",
                        name_of(part.spec->llm()->shard.weights.precision),
                        variable_line(part.model_variable, part.checkpoint));
  }
  if (std::ranges::any_of(parts, has_draft_model))
    text += "# The head that drafts:\n" + variable_line(draft_model.substr(1), "/path/to/eagle3-head");
  text +=
      "# A command of your own that runs a server on its hosts, and gives it devices that no other has. It "
      "sees\n"
      "# DEVICES and REPLICA. A replica that spans hosts also needs the engine's flags for their "
      "addresses.\n" +
      variable_line("LAUNCHER", "") + "# The first replica's port:\n" + variable_line("PORT", "8000");
  if (parts.size() > 1) text += variable_line("DECODE_PORT", "9000");
  if (parts.size() > 1)
    text += "# Also start a proxy that passes each request from a prefill server to a decode server.\n";
  else if (parts.front().spec->working_replicas() > 1)
    text += "# Also start a router in front of the replicas.\n";
  return text;
}

std::string part_text(const ScriptPart& part) {
  const DeploymentSpec& spec = *part.spec;
  const std::size_t replicas = spec.working_replicas();
  std::string text = fmt::format("\n# {}{} of {}.\n", part.pool.empty() ? "" : "The " + part.pool + " pool: ",
                                 counted(static_cast<std::int64_t>(replicas), "replica"),
                                 counted(std::ssize(spec.replicas.front()), "device"));
  if (replicas > most_looped_replicas) text += "# This starts the first, and the others are alike.\n";
  for (const std::string& gap : part.server.gaps)
    text += fmt::format("# WARNING: {} cannot run this as simulated: {}.\n", spec.llm()->engine.name, gap);
  return text + servers_text(part, replicas > most_looped_replicas ? 1 : replicas);
}

}  // namespace

std::optional<std::string> launch_script(const Scenario& scenario, std::size_t deployment,
                                         const Catalog& catalog) {
  const Role role = scenario.deployments.at(deployment).role;
  const std::span specs = std::span{scenario.deployments}.subspan(
      role == Role::decode ? deployment - 1 : deployment, role == Role::whole ? 1 : 2);
  if (std::ranges::any_of(specs, [](const DeploymentSpec& spec) {
        return spec.llm() == nullptr || dialect_of(spec.llm()->engine.name) == nullptr;
      }))
    return std::nullopt;
  const std::string name = specs.front().name.substr(0, specs.front().name.find('.'));
  const Node root = parse_yaml(scenario.resolved(), scenario.origin.file, {});
  std::vector<ScriptPart> parts = mapped(specs, [&](const DeploymentSpec& spec) {
    return script_part(spec, *find_at(root, {"deployments", name}), catalog);
  });
  if (parts.front().checkpoint != parts.back().checkpoint) {
    parts.front().model_variable = "PREFILL_MODEL";
    parts.back().model_variable = "DECODE_MODEL";
  }
  return fmt::format(
      "#!/usr/bin/env bash\n"
      "# Starts the servers of a deployment that racksim simulated. `racksim import` reads it back.\n\n"
      "# What the simulation assumed beyond the flags. The engine does not see these.\n{}\n{}{}\nwait\n",
      notes_text(name, parts), settings_text(parts), join(mapped(parts, part_text), ""));
}

std::optional<std::string> why_not_launchable(std::string_view engine, const LlmShard& shard,
                                              bool two_batch_overlap, std::string_view exchange) {
  const std::vector<std::string> gaps = layout_gaps(engine, shard, two_batch_overlap, exchange);
  if (dialect_of(engine) == nullptr || gaps.empty()) return std::nullopt;
  return fmt::format("{} cannot run it, since {}", engine, gaps.front());
}

}  // namespace racksim::launch
