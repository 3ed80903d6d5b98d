#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <iostream>

#include "cli/commands/agents.hpp"
#include "cli/mcp/toolbox.hpp"
#include "cli/operations/govern.hpp"
#include "core/net/anthropic.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

constexpr std::size_t kLongestPreview = 200;

Value definitions_of(const mcp::Toolbox& toolbox) {
  const Value tools = toolbox.list();
  Value definitions = Value::array();
  for (const Value& tool : tools.items())
    definitions.push(Value::object(
        {{"name", tool["name"]}, {"description", tool["description"]}, {"input_schema", tool["inputSchema"]}}));
  return definitions;
}

anthropic::ToolAnswer use_tool(const mcp::Toolbox& toolbox, const Console& console, const std::string& name,
                               const Value& input) {
  const auto preview = [](const std::string& text) { return printable(abbreviate(text, kLongestPreview)); };
  console.inform(fmt::format("→ {} {}\n", preview(name), preview(compact_json(input))));
  const auto started = std::chrono::steady_clock::now();
  anthropic::ToolAnswer answer{"Unknown tool: " + name, true};
  if (const std::optional<mcp::Outcome> outcome = toolbox.call(name, input)) {
    std::vector<std::string> texts;
    for (const Value& block : outcome->result["content"].items()) texts.push_back(block["text"].text());
    answer = {join(texts, "\n"), outcome->result["isError"].is_true()};
  }
  console.inform(fmt::format("← {}{} ({} ms)\n", answer.is_error ? "error: " : "", preview(answer.text),
                             (std::chrono::steady_clock::now() - started) / std::chrono::milliseconds(1)));
  return answer;
}

// The model may repeat what an estate's descriptions hold, and that must drive no terminal and no CI runner.
std::string as_plain_lines(const std::string& answer) {
  std::string text;
  for (const std::string& line : lines_of(trim(answer))) {
    std::vector<std::string> cells = split(line, '\t');
    for (std::string& cell : cells) cell = printable(cell);
    const std::string safe = join(cells, "\t");
    text += (trim(safe).starts_with("::") ? "\\" : "") + safe + "\n";
  }
  return text;
}

anthropic::Settings settings_of(const Arguments& arguments) {
  anthropic::Settings settings = anthropic::settings_from_environment();
  if (settings.key.empty()) throw InputError("chat needs an Anthropic API key in ANTHROPIC_API_KEY.");
  settings.model = arguments.text("--model", settings.model);
  return settings;
}

// A turn that fails is forgotten, and the conversation goes on.
ExitCode converse(anthropic::Conversation& conversation, const Console& console) {
  static_cast<void>(std::signal(SIGINT, [](int) { _exit(kGateHeld); }));
  const bool is_interactive = isatty(STDIN_FILENO) != 0;
  if (is_interactive) console.inform("End with exit, quit or Ctrl-C.\n");
  ExitCode status = kGateHeld;
  for (std::string line; print_to_stderr(is_interactive ? "> " : ""), std::getline(std::cin, line);) {
    try {
      const std::string question(trim(source_from_bytes("<stdin>", line)->text()));
      if (is_one_of(lower_case(question), {"exit", "quit"})) break;
      if (!question.empty()) print(as_plain_lines(conversation.ask(question)));
    } catch (const InputError& error) {
      status = console.fail({error});
    }
  }
  return is_interactive ? kGateHeld : status;
}

}  // namespace

ExitCode run_chat(const Arguments& arguments, const Console& console) {
  anthropic::Settings settings = settings_of(arguments);
  const std::optional<std::string> prompt = arguments.find("PROMPT");
  if (prompt && trim(*prompt).empty()) throw InputError("The prompt is empty.");
  const mcp::Host host = host_of(arguments, connectors_of(arguments, true));
  overall_status(host.workspace().graph);  // a wrong graph or project is told before the API is paid
  const mcp::Toolbox toolbox(host);
  anthropic::Conversation conversation(
      std::move(settings),
      {mcp::instructions() + "\n\nYou answer in a terminal: be brief, and say only what the tools told you.",
       "Ask for less at a time.", definitions_of(toolbox),
       [&](const std::string& name, const Value& input) { return use_tool(toolbox, console, name, input); }});
  console.inform("Questions and tool results leave this machine: they are sent to the Anthropic API.\n");
  if (!prompt) return converse(conversation, console);
  print(as_plain_lines(conversation.ask(source_from_bytes("PROMPT", *prompt)->text())));
  return kGateHeld;
}

}  // namespace coremodels
