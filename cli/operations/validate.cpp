#include "formats/jsonschema/validate.hpp"

#include <fmt/core.h>

#include "cli/operations/meaning.hpp"
#include "core/report/ledger_report.hpp"
#include "core/report/markdown.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/jsonschema/jsonschema.hpp"

namespace coremodels {
namespace {

// Only a document of one line can be followed by more, so the first line tells which kind the file is.
bool is_json_lines(const Source& source) {
  const std::string_view text = source.text();
  const std::size_t end = text.find('\n', std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (end == std::string_view::npos || trim(text.substr(end)).empty()) return false;
  try {
    parse_json(source, 0, end);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void for_each_document(const Source& source, const std::function<void(const Value&)>& visit) {
  if (!is_json_lines(source)) return visit(parse_json(source));
  const std::string_view text = source.text();
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    if (!trim(text.substr(begin, end - begin)).empty()) visit(parse_json(source, begin, end));
  }
}

}  // namespace

Report validate_document(const Scope& scope, const std::string& subject, const Source& document) {
  constexpr std::size_t kMostListed = 1000;
  Conversion conversion = convert(schema_of(scope, {subject}), jsonschema::kFormat, {.version = "2020-12"});
  const jsonschema::Validator validator(std::move(conversion.schema));
  Ledger& inexact = conversion.ledger;
  std::erase_if(inexact, [](const Loss& loss) { return !changes_data(loss.cause); });
  std::size_t documents = 0;
  std::size_t count = 0;
  Value errors = Value::array();
  std::string table = markdown::table_head({"Where", "Path", "Error"});
  for_each_document(document, [&](const Value& value) {
    ++documents;
    for (const jsonschema::Violation& violation : validator.check(value)) {
      if (count++ >= kMostListed) continue;
      const Position at = violation.where.position();
      errors.push(Value::object({{"path", violation.path},
                                 {"message", violation.message},
                                 {"file", document.name()},
                                 {"line", at.line},
                                 {"column", at.column}}));
      table += markdown::row({fmt::format("{}:{}", document.name(), at.line), violation.path, violation.message});
    }
  });
  if (count > kMostListed) table += fmt::format("\nAnd {} more.\n", count - kMostListed);
  return {Value::object({{"valid", count == 0},
                         {"type", subject},
                         {"documents", documents},
                         {"errorCount", count},
                         {"errors", std::move(errors)},
                         {"lossiness", to_json(inexact, "")}}),
          fmt::format("{} {} document(s) against {}: {} error(s).\n{}{}", count == 0 ? "🟢" : "🔴", documents,
                      markdown::text(subject), count, count == 0 ? "" : "\n" + table,
                      inexact.empty() ? "" : "\nNot checked, or not exactly:\n\n" + ledger_table(inexact)),
          count == 0};
}

}  // namespace coremodels
