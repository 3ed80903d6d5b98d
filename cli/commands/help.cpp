#include "cli/commands/help.hpp"

namespace coremodels {
namespace {

ExitCode write_text(const Console& console, const std::string& text) {
  return console.write_report({Value::object({{"success", true}, {"text", text}}), text});
}

}  // namespace

Commands help_commands() {
  return {
      {"completion",
       "Print the script that completes commands and options in a shell",
       "completion bash -o ~/.local/share/bash-completion/completions/coremodels",
       {{"SHELL", "", "bash, zsh or fish", Option::Takes::One, true, {"bash", "zsh", "fish"}}},
       [](const Arguments& arguments, const Console& console) {
         return write_text(console, completion_script(all_commands(), arguments.text("SHELL")));
       },
       {"text", "json"}},
      {"man",
       "Print the man page",
       "man | man -l -",
       {},
       [](const Arguments&, const Console& console) { return write_text(console, man_page(all_commands())); },
       {"text", "json"}},
  };
}

}  // namespace coremodels
