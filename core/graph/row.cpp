#include "core/graph/row.hpp"

#include <fmt/core.h>

#include "core/model/node_json.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/passwords.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

template <class Node>
void read_as(const Value& definition) {
  Node node;
  read_definition(definition, {}, node);
}

void read_value(const Row& row) {
  const Value value = parse_stored_json(row.value);
  // A snapshot's part starts with the kind of the row that it stands for.
  const bool is_snapshot = (row.kind == "imported" || row.kind == "recorded") && !value.is_null();
  const std::string kind = is_snapshot ? row.part.substr(0, row.part.find(':')) : row.kind;
  if (kind == "field") read_as<Element>(value);
  if (kind == "type") read_as<Type>(value);
}

}  // namespace

std::string newer_version_message(std::int64_t version) {
  return fmt::format("The graph has format version {}, and this coremodels reads up to {}. Upgrade coremodels.",
                     version, kGraphVersion);
}

Row RowView::copy() const {
  using std::string;
  return {string(project), string(estate), string(dataset), string(kind), string(part), string(name), string(value)};
}

RowView view_of(const Row& row) {
  return {row.project, row.estate, row.dataset, row.kind, row.part, row.name, row.value};
}

void ReadBack::check(const Row& row) {
  constexpr std::size_t kMostRemembered = 4096;
  try {
    for (const std::string* text : {&row.project, &row.estate, &row.dataset, &row.part, &row.name, &row.value}) {
      if (!is_utf8(*text)) throw InputError("Its text is not UTF-8.");
    }
    if (row.kind == "field" && passed_.contains(row.value)) return;
    read_value(row);
  } catch (const InputError& error) {
    const std::string& subject = row.dataset.empty() ? row.estate : row.dataset;
    throw error.prefixed(fmt::format("The {} record of '{}' cannot be stored, because it could not be read again. ",
                                     row.kind, printable(subject)));
  }
  if (passed_.size() == kMostRemembered) passed_.clear();
  if (row.kind == "field") passed_.insert(row.value);
}

bool migrate(Row& row) {
  bool has_changed = false;
  for (std::string* part : {&row.dataset, &row.part, &row.name}) has_changed |= hide_passwords(*part);
  if (row.value.find("://") == std::string::npos) return has_changed;
  Value value = parse_stored_json(row.value);
  if (!hide_passwords(value)) return has_changed;
  row.value = compact_json(value);
  return true;
}

}  // namespace coremodels
