#include <fmt/core.h>

#include <map>

#include "cli/commands/help.hpp"
#include "cli/commands/program.hpp"
#include "connectors/registry.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels {
namespace {

using Words = std::vector<std::string>;

// Each shell finds the command among the words typed, and asks `_coremodels_words "COMMAND:KEY"`. The key is the
// option before the cursor if that takes a value, "-" for the options, or empty for the first argument. Files are
// offered where there are no words.
constexpr std::string_view kSearch = R"sh(
# Prints the candidates for the last of the arguments.
_coremodels_candidates() {
  local command='' previous='' word arguments=0
  while (($# > 1)); do
    word=$1
    shift
    if _coremodels_words "${command:+$command }$word:-" >/dev/null && [[ -n $word ]]; then
      command=${command:+$command }$word
      arguments=0
    elif [[ $word != -* ]] && ! { [[ -n $previous ]] && _coremodels_words "$command:$previous" >/dev/null; }; then
      arguments=1
    fi
    previous=$word
  done
  [[ $previous == -?* ]] && _coremodels_words "$command:$previous" && return
  if [[ $1 == -* ]]; then
    _coremodels_words "$command:-"
  elif ((arguments == 0)); then
    _coremodels_words "$command:"
  fi
}
)sh";

constexpr std::string_view kBash = R"sh(
_coremodels() {
  mapfile -t COMPREPLY < <(compgen -W "$(_coremodels_candidates "${COMP_WORDS[@]:1:COMP_CWORD}")" -- "${COMP_WORDS[COMP_CWORD]}")
}
complete -o default -F _coremodels coremodels
)sh";

constexpr std::string_view kZsh = R"sh(
_coremodels() {
  compadd -- ${=$(_coremodels_candidates "${(@)words[2,CURRENT]}")} || _files
}
if [[ $funcstack[1] == _coremodels ]]; then _coremodels; else compdef _coremodels coremodels; fi
)sh";

Words values_of(const Option& option) {
  if (!option.choices.empty()) return option.choices;
  if (option.value.find('|') != std::string::npos && is_lower(option.value.front())) return split(option.value, '|');
  Words words;
  for (const Format& format : all_formats()) {
    if (option.value == "FORMAT" && (option.names == "--to" ? format.encode != nullptr : format.decode != nullptr))
      words.emplace_back(format.name);
    for (const Vendor& vendor : format.vendors) {
      if (option.names == "--source-vendor") words.emplace_back(vendor.name);
    }
  }
  if (option.names.starts_with("ESTATE") || option.value == "ESTATE") {
    for (const Connector& connector : all_connectors()) words.emplace_back(connector.name);
  }
  return words;
}

void add_once(Words& words, const std::string& word) {
  if (std::find(words.begin(), words.end(), word) == words.end()) words.push_back(word);
}

std::string words_function(const Commands& commands) {
  std::map<std::string, Words> table{{":-", {"--help", "--version"}}};
  for (const Command& command : commands) {
    const Words path = split(command.name, ' ');
    add_once(table[":"], path.front());
    if (path.size() > 1) {
      table[path.front() + ":"].push_back(path.back());
      table[path.front() + ":-"] = {"--help"};
    }
    table[command.name + ":-"] = {"--help"};
    for (const Option& option : all_options(command)) {
      if (option.is_positional()) {
        table.try_emplace(command.name + ":", values_of(option));
        continue;
      }
      for (const std::string& name : split(option.names, ',')) {
        table[command.name + ":-"].push_back(name);
        if (option.takes != Option::Takes::Nothing) table[command.name + ":" + name] = values_of(option);
      }
    }
  }
  std::string text = "_coremodels_words() {\n  case $1 in\n";
  for (const auto& [key, words] : table) text += fmt::format("    '{}') echo ' {}' ;;\n", key, join(words, " "));
  return text + "    *) return 1 ;;\n  esac\n}\n";
}

std::string fish_rule(const std::string& condition, const Option& option) {
  Words rule{"complete", "-c", "coremodels", "-n", condition, "-d", option.help};
  const Words values = values_of(option);
  if (option.is_positional() && values.empty()) return "";
  for (const std::string& name : option.is_positional() ? Words() : split(option.names, ','))
    rule.insert(rule.end(), {name.starts_with("--") ? "-l" : "-s", name.substr(name.find_first_not_of('-'))});
  if (!option.is_positional() && option.takes != Option::Takes::Nothing)
    rule.emplace_back(values.empty() ? "-r" : "-x");
  if (!values.empty()) rule.insert(rule.end(), {"-a", join(values, " ")});
  return shell_line(rule) + "\n";
}

std::string fish_script(const Commands& commands) {
  std::string text;
  const auto offer = [&](const std::string& condition, const std::string& word, const std::string& purpose) {
    text += shell_line({"complete", "-c", "coremodels", "-f", "-n", condition, "-a", word, "-d", purpose}) + "\n";
  };
  for (const Command& command : commands) {
    const Words path = split(command.name, ' ');
    std::string condition = "__fish_seen_subcommand_from " + path.front();
    offer("__fish_use_subcommand", path.front(), path.size() > 1 ? "" : command.purpose);
    if (path.size() > 1) {
      offer(condition + "; and test (count (commandline -opc)) -eq 2", path.back(), command.purpose);
      condition += "; and __fish_seen_subcommand_from " + path.back();
    }
    for (const Option& option : all_options(command)) text += fish_rule(condition, option);
  }
  return text;
}

}  // namespace

std::string completion_script(const Commands& commands, const std::string& shell) {
  if (shell == "fish") return fish_script(commands);
  return fmt::format("{}{}{}{}", shell == "zsh" ? "#compdef coremodels\n" : "", words_function(commands), kSearch,
                     shell == "zsh" ? kZsh : kBash);
}

}  // namespace coremodels
