#include "sim/input/neural/hugging_face/module_pattern.hpp"

#include <regex>

#include <fnmatch.h>

namespace racksim::hugging_face {
namespace {

bool has_dotted_run(const std::string& module, const std::string& run) {
  for (std::size_t at = module.find(run); at != std::string::npos; at = module.find(run, at + 1)) {
    const std::size_t end = at + run.size();
    if ((at == 0 || module[at - 1] == '.') && (end == module.size() || module[end] == '.')) return true;
  }
  return false;
}

std::vector<std::string> roots_of(std::string text) {
  std::erase_if(text,
                [](char letter) { return std::string_view{"\\^[]"}.find(letter) != std::string_view::npos; });
  if (text.starts_with("re:")) text.erase(0, 3);
  if (text.starts_with("model.language_model")) return {"model.language_model."};
  if (text.starts_with("language_model")) return {"language_model.model.", "language_model."};
  if (text.starts_with("backbone")) return {"backbone."};
  return {};
}

}  // namespace

ModulePattern::ModulePattern(std::string text, const Field& where, bool any_substring)
    : roots_{roots_of(text)} {
  // The library's matcher recurses on the expression's length.
  constexpr std::size_t longest = 1000;
  if (text.size() > longest) where.fail("is longer than {} characters", longest);
  if (text.starts_with("re:")) {
    try {
      matches_ = [expression = std::regex{text.substr(3)}](const std::string& module) {
        return std::regex_search(module, expression, std::regex_constants::match_continuous);
      };
    } catch (const std::regex_error&) {
      where.fail("'{}' is not a regular expression that racksim can read", text);
    }
  } else if (const std::size_t wild = text.find_first_of("*?["); wild != std::string::npos) {
    matches_ = [start = text.substr(0, wild), holder = text + ".*", text](const std::string& module) {
      return module.starts_with(start) && (fnmatch(text.c_str(), module.c_str(), 0) == 0 ||
                                           fnmatch(holder.c_str(), module.c_str(), 0) == 0);
    };
  } else if (any_substring) {
    // The quantiser never saw that fused name, in which Mixtral's `gate` would be found.
    matches_ = [text](const std::string& module) {
      return has_dotted_run(module, text) ||
             (!module.ends_with("gate_up_proj") && module.find(text) != std::string::npos);
    };
  } else {
    if (text.ends_with('.')) text.pop_back();
    if (text.starts_with('.')) text.erase(0, 1);
    matches_ = [text](const std::string& module) { return !text.empty() && has_dotted_run(module, text); };
  }
}

}  // namespace racksim::hugging_face
