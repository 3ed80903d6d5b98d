#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "connectors/airbyte/airbyte.hpp"
#include "core/text/strings.hpp"

namespace coremodels::airbyte {
namespace {

void flag_streams_without(Feature feature, const char* message, const Estate& estate, const Rule::Flag& flag) {
  for (const Dataset& dataset : estate.datasets) {
    if (!has(estate.type_of(dataset).facts, feature)) flag(estate.type_of(dataset), message, "");
  }
}

// The fields, nested ones too, that hold any value, or objects or lists whose content is not declared.
std::vector<std::string> untyped_fields(const Estate& estate, const Dataset& dataset) {
  std::vector<std::string> fields;
  std::vector<TypeId> records{dataset.type};
  std::unordered_set<TypeId> seen{dataset.type};
  std::vector<const Shape*> shapes;
  const std::size_t prefix = estate.type_of(dataset).path.size() + 1;
  for (std::size_t next = 0; next < records.size(); ++next) {
    const Type& record = estate.schema.types[records[next]];
    for (const Element& field : record.elements) {
      bool is_untyped = false;
      for (shapes.push_back(&field.shape); !shapes.empty();) {
        const Shape& shape = *shapes.back();
        shapes.pop_back();
        is_untyped |= shape.is(Shape::Kind::Any);
        for (const Shape& inner : shape.members) shapes.push_back(&inner);
        if (estate.schema.record_of(shape) != nullptr && seen.insert(shape.target).second)
          records.push_back(shape.target);
      }
      if (is_untyped) fields.push_back(field_subject(record.path, field.name).substr(prefix));
    }
  }
  std::sort(fields.begin(), fields.end());
  return fields;
}

constexpr std::array kRules{
    Rule{"stream-no-primary-key", Severity::Warning,
         [](const Estate& estate, const Rule::Flag& flag) {
           flag_streams_without(Feature::PrimaryKey,
                                "Stream declares no primary key — dedup-dependent sync modes and downstream identity "
                                "break silently.",
                                estate, flag);
         }},
    Rule{"untyped-fields", Severity::Info,
         [](const Estate& estate, const Rule::Flag& flag) {
           for (const Dataset& dataset : estate.datasets) {
             const std::vector<std::string> fields = untyped_fields(estate, dataset);
             if (!dataset.declares_fields) {
               flag(estate.type_of(dataset),
                    "The stream declares no schema — all of it enters the warehouse ungoverned.", "");
             } else if (!fields.empty()) {
               flag(estate.type_of(dataset),
                    fmt::format("{} field(s) are untyped or semi-structured — their inner schema enters the warehouse "
                                "ungoverned.",
                                fields.size()),
                    join(fields, ", "));
             }
           }
         }},
    Rule{"stream-no-cursor", Severity::Info,
         [](const Estate& estate, const Rule::Flag& flag) {
           flag_streams_without(Feature::Cursor, "Stream has no cursor — every sync reads all of it again.", estate,
                                flag);
         }},
};

}  // namespace

std::span<const Rule> rules() { return kRules; }

}  // namespace coremodels::airbyte
