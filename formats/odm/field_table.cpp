#include "formats/odm/field_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::odm {
namespace {

enum class Column : std::uint8_t { Field, Description, Practice, Type, Other };

constexpr auto kTypes = std::to_array<std::pair<std::string_view, Scalar>>({
    {"string", {Primitive::String}},
    {"text", {Primitive::String}},
    {"integer", {Primitive::Integer}},
    {"int", {Primitive::Integer}},
    {"number", Scalar::floating(0)},
    {"decimal", {Primitive::Decimal}},
    {"boolean", {Primitive::Boolean}},
    {"bool", {Primitive::Boolean}},
    {"uuid", {Primitive::Uuid}},
    {"date", {Primitive::Date}},
    {"datetime", Scalar::temporal(Primitive::Timestamp, true)},
    {"timestamp", Scalar::temporal(Primitive::Timestamp, true)},
});

// The letters and digits of a cell, in lower case.
std::string word_in(const std::string& cell) {
  std::string word = lower_case(plain_text(cell));
  std::erase_if(word, [](char c) { return !is_letter(c) && !is_digit(c); });
  return word;
}

Column column_named(const std::string& cell) {
  const std::string word = word_in(cell);
  if (is_one_of(word, {"field", "fields", "fieldname", "name", "property", "attribute"})) return Column::Field;
  if (word == "description") return Column::Description;
  if (is_one_of(word, {"practice", "practise", "required", "requirement"})) return Column::Practice;
  return is_one_of(word, {"type", "datatype"}) ? Column::Type : Column::Other;
}

std::size_t position_of(Column wanted, const Row& head) {
  const auto found = std::ranges::find_if(head.cells, [&](auto& cell) { return column_named(cell) == wanted; });
  return static_cast<std::size_t>(found - head.cells.begin());
}

// The first row, or the one under a title that was typed as a row.
const Row* head_of(const Block& table) {
  for (std::size_t at = 0; at < std::min<std::size_t>(table.rows.size(), 2); ++at) {
    const Row& row = table.rows[at];
    if (position_of(Column::Field, row) < row.cells.size()) return &row;
  }
  return nullptr;
}

// None for a row that only heads a group of fields.
std::vector<std::string> names_in(const Row& row, std::size_t column) {
  if (column >= row.cells.size()) return {};
  std::vector<std::string> names = code_spans(row.cells[column]);
  const auto filled = std::ranges::count_if(row.cells, [](auto& cell) { return !cell.empty(); });
  const std::string name = replace_all(plain_text(row.cells[column]), "`", "");
  if (names.empty() && filled > 1 && name.find_first_not_of(".-") != std::string::npos) names.push_back(name);
  return names;
}

Shape shape_named(const std::string& cell, Span where) {
  const std::string word = word_in(cell);
  const auto* type = std::ranges::find_if(kTypes, [&](const auto& row) { return row.first == word; });
  Shape shape = type != kTypes.end() ? Shape::of(type->second, where) : Shape::any(where);
  if (word == "object") shape = Shape::map(std::move(shape), where);
  if (word == "array" || word == "list") return Shape::list(std::move(shape), where);
  if (shape.is(Shape::Kind::Any) && !word.empty() && word != "any") {
    shape.facts.emplace_back(Feature::NativeType, plain_text(cell), where);
  }
  return cell.find("[]") != std::string::npos ? Shape::list(std::move(shape), where) : shape;
}

void read_practice(const std::string& cell, Element& element) {
  const std::string word = word_in(cell);
  element.required = is_one_of(word, {"must", "shall", "required", "mandatory", "yes", "true"});
  if (!element.required && !is_one_of(word, {"", "could", "may", "optional", "no", "false"})) {
    element.facts.emplace_back(Feature::NativeNote, plain_text(cell), element.where, "practice").explanation =
        fmt::format("The practice is {}; the target knows only required and optional.",
                    abbreviate(plain_text(cell), 80));
  }
}

Element read_row(const Row& head, const Row& row, std::string name) {
  Element element;
  element.where = row.where;
  element.name = std::move(name);
  element.shape = Shape::any(row.where);
  for (std::size_t at = 0; at < row.cells.size(); ++at) {
    const std::string& cell = row.cells[at];
    const std::string title = at < head.cells.size() ? head.cells[at] : "";
    if (cell.empty()) continue;
    switch (column_named(title)) {
      case Column::Field: break;
      case Column::Description: element.facts.emplace_back(Feature::Description, plain_text(cell), row.where); break;
      case Column::Practice: read_practice(cell, element); break;
      case Column::Type: element.shape = shape_named(cell, row.where); break;
      case Column::Other:
        element.facts.emplace_back(Feature::NativeNote, plain_text(cell), row.where, plain_text(title));
    }
  }
  return element;
}

// A schema's descriptions are still on its shapes.
void add_to(Element& known, Element from_row) {
  const Fact* own = find(known.facts, Feature::Description);
  if (own == nullptr) own = find(known.shape.facts, Feature::Description);
  const std::string description = own != nullptr ? own->value.text() : "";
  for (Fact& fact : from_row.facts) {
    if (fact.feature == Feature::Description && !description.empty()) {
      if (fact.value.is_text(description)) continue;
      fact.feature = Feature::Comment;
    }
    if (!known.required || fact.key != "practice") known.facts.push_back(std::move(fact));
  }
  if (from_row.required && !known.required) {
    known.facts.emplace_back(Feature::NativeConstraint, "MUST", from_row.where, "practice").explanation =
        "The table says MUST, but the field was defined as optional first, and that rules.";
  }
}

}  // namespace

bool is_field_table(const Block& table, bool is_in_object) {
  const Row* head = head_of(table);
  return head != nullptr && (is_in_object || std::ranges::any_of(head->cells, [](auto& cell) {
                               return word_in(cell).starts_with("practi");
                             }));
}

void read_field_table(const Block& table, Type& record) {
  std::unordered_map<std::string, std::size_t> index;
  for (const Element& element : record.elements) index.try_emplace(element.name, index.size());
  const Row& head = *head_of(table);
  const std::size_t column = position_of(Column::Field, head);
  for (const Row& row : table.rows) {
    if (&row <= &head || row.cells == head.cells) continue;
    for (const std::string& name : names_in(row, column)) {
      const auto [entry, is_new] = index.try_emplace(name, record.elements.size());
      if (is_new) record.elements.push_back(read_row(head, row, name));
      if (!is_new) add_to(record.elements[entry->second], read_row(head, row, name));
    }
  }
}

}  // namespace coremodels::odm
