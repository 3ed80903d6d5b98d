#include "core/text/json_records.hpp"

#include <utility>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/json_fault.hpp"
#include "core/text/json_selection.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

bool is_log_entry(const Value& record) {
  return (record["level"].is_string() || record["levelname"].is_string()) &&
         (record["event"].is_string() || record["message"].is_string());
}

// Returns where the document that starts at `begin` ends.
std::size_t read_document(const Source& source, std::size_t begin, const VisitRecord& visit) {
  const std::string_view text = source.text();
  std::size_t open_arrays = 0;
  char previous = '[';
  for (std::size_t at = begin; at < text.size();) {
    const char next = text[at++];
    if (is_space(next)) continue;
    const bool item_may_start = previous == '[' || previous == ',';
    if (next == ']' ? previous == ',' : (next == ',') == item_may_start) break;
    if (next == '{') {
      const std::size_t start = std::exchange(at, end_of_object(text, at - 1)) - 1;
      visit(parse_json(source, start, at));
    } else if (next == '[' || next == ']') {
      open_arrays = next == '[' ? open_arrays + 1 : open_arrays - 1;
      if (open_arrays > kMaxDepth) refuse_nesting({&source, at - 1});
    } else if (next != ',') {
      throw InputError({&source, at - 1}, "Each item of the list must be a JSON object.");
    }
    if (open_arrays == 0) return at;
    previous = next;
  }
  refuse_json(text.substr(begin), {&source, begin});
}

}  // namespace

bool starts_json_records(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const std::size_t next = text.find_first_not_of(" \t", 1);
  const std::string_view followers = text.front() == '{' ? "\"}\r\n" : "{[]\r\n";
  return next == std::string_view::npos || followers.find(text[next]) != std::string_view::npos;
}

bool read_json_records(const Source& source, const VisitRecord& visit) {
  const std::string_view text = source.text();
  bool has_document = false;
  bool follows_document = false;  // on this line
  for (std::size_t at = 0; at < text.size();) {
    if (is_space(text[at])) {
      follows_document &= !is_line_break(text[at++]);
    } else if (starts_json_records(text.substr(at))) {
      has_document |= text[at] == '[';
      at = read_document(source, at, [&](Value record) {
        if (is_log_entry(record)) return;
        has_document = true;
        visit(std::move(record));
      });
      follows_document = true;
    } else if (follows_document || text[at] == '}' || text[at] == ']') {
      throw InputError({&source, at}, "The document is not valid JSON: this belongs to no object or array.");
    } else {
      at = end_of_line(text, at);
    }
  }
  return has_document;
}

}  // namespace coremodels
