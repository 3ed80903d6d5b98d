#include <fmt/core.h>

#include "cli/commands/help.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

constexpr std::string_view kClosing = R"roff(.SH EXIT STATUS
.TP
.B 0
The command ran, and its gate held.
.TP
.B 1
The gate failed. The whole report is still written.
.TP
.B 2
The command could not run. The output that failed is not written.
.SH ENVIRONMENT
.TP
.B COREMODELS_GRAPH
The graph, where \fB\-\-graph\fR names none.
.TP
.BR ANTHROPIC_API_KEY ", " ANTHROPIC_BASE_URL
For \fBchat\fR and \fB\-\-mapping ai\fR.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
.BR coremodels.yaml (5),
and the manual in share/doc/coremodels.
)roff";

std::string roff(std::string_view text) {
  std::string escaped = replace_all(text, "\\", "\\e");
  for (const auto& [from, to] : {std::pair{"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"~", "\\(ti"}, {"|", "|\\:"}})
    escaped = replace_all(escaped, from, to);
  return "\\&" + escaped;
}

std::string synopsis_of(const Option& option) {
  const std::string word = option.names + (option.value.empty() || option.is_positional() ? "" : " " + option.value) +
                           (option.takes == Option::Takes::Several ? "..." : "");
  return option.is_required ? word : "[" + word + "]";
}

std::string section_of(const Command& command) {
  std::string synopsis = command.name;
  std::string entries;
  for (const Option& option : all_options(command)) {
    if (option.is_required || option.is_positional()) synopsis += " " + synopsis_of(option);
    entries += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(replace_all(option.names, ",", ", ")),
                           option.value.empty() ? "" : " \\fI" + roff(option.value) + "\\fR", roff(option.help));
  }
  return fmt::format(".SS \"{}\"\n{}.\n{}.PP\nExample:\n.RS\n.B \"coremodels {}\"\n.RE\n", roff(synopsis),
                     roff(command.purpose), entries, replace_all(roff(command.example), "\"", "\\(dq"));
}

}  // namespace

std::string man_page(const Commands& commands) {
  std::string page = fmt::format(R"roff(.TH COREMODELS 1 "" "coremodels {}" "User Commands"
.nh
.ad l
.SH NAME
coremodels \- convert schemas, and gate a data estate
.SH SYNOPSIS
.B coremodels
.I COMMAND
.RI [ OPTION ]...
.SH DESCRIPTION
{}
Standard output has the result alone, and \fB\-\fR names standard input.
.SH COMMANDS
)roff",
                                 COREMODELS_VERSION, kPurpose);
  for (const Command& command : commands) page += section_of(command);
  return page.append(kClosing);
}

}  // namespace coremodels
