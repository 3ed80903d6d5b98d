#include "connectors/schema/descriptions.hpp"

#include <algorithm>

#include "core/audit/evolution.hpp"
#include "core/model/walk.hpp"
#include "core/text/files.hpp"
#include "core/transform/pipeline.hpp"
#include "formats/asyncapi/asyncapi.hpp"
#include "formats/common/api/operation.hpp"
#include "formats/jsonschema/embedded.hpp"
#include "formats/jsonschema/jsonschema.hpp"
#include "formats/openapi/openapi.hpp"

namespace coremodels::schema_files {
namespace {

constexpr const char* kOfFormat = "of format";  // on a description's types, and before each file's facts

bool is_mark(const Fact& fact) { return fact.feature == Feature::Spelling && fact.key == kOfFormat; }

// The facts of the files of this format. An operation that was accepted by itself stands at the end.
Facts take_facts(Schema& schema, const std::string& format) {
  std::string current;
  return take_if(schema.facts, [&](const Fact& fact) {
    if (is_mark(fact)) current = fact.value.text();
    if (is_operation(fact))
      return format == (api::Operation::from(fact).is_of_messages ? asyncapi::kFormat.name : openapi::kName);
    return current == format && fact.feature != Feature::Spelling;
  });
}

Estate take_format(Estate& whole, const std::string& format) {
  if (whole.schema.format == format) return std::exchange(whole, {});
  const auto is_its = [&](const Dataset& dataset) {
    const Fact* mark = find_where(whole.type_of(dataset).facts, is_mark);
    return mark != nullptr && mark->value.is_text(format);
  };
  Estate part{
      {.name = whole.schema.name, .format = format, .types = whole.schema.types, .tells_absent_from_null = true}};
  part.schema.facts = take_facts(whole.schema, format);
  std::ranges::copy_if(whole.datasets, std::back_inserter(part.datasets), is_its);
  std::erase_if(whole.datasets, is_its);
  if (part.datasets.empty() && part.schema.facts.empty()) return {};
  // Each keeps only what its own datasets use, so that what is missing is told once.
  for (Estate* side : {&whole, &part}) {
    std::vector<TypeId> starts = collect(side->datasets, &Dataset::type);
    for (const Fact& fact : side->schema.facts) {
      walk(fact, [&](const Shape& shape) {
        if (shape.is(Shape::Kind::Reference)) starts.push_back(shape.target);
      });
    }
    const std::vector<bool> is_used = reachable_from(side->schema, std::move(starts), false);
    for (TypeId id = 0; id < is_used.size(); ++id) {
      if (!is_used[id]) side->schema.types[id] = {.anonymous = true};
    }
  }
  mark_as_complete(part);
  return part;
}

}  // namespace

bool is_description(const Schema& schema) {
  return find(schema.facts, Feature::Spelling, jsonschema::kEmbedded) != nullptr;
}

void Parts::add_those_of(const Schema& schema) {
  for (const Fact& fact : schema.facts) {
    if (fact.feature == Feature::Spelling && fact.key == jsonschema::kPart && fact.where.source != nullptr)
      paths_.insert(real_path_of(fact.where.source->name()));
  }
}

bool Parts::has(const Source& file) const { return !paths_.empty() && paths_.contains(real_path_of(file.name())); }

void mark_formats(std::vector<Schema>& schemas) {
  const auto is_of_another = [&](const Schema& schema) { return schema.format != schemas.front().format; };
  if (std::ranges::none_of(schemas, is_of_another) || std::ranges::none_of(schemas, is_description)) return;
  for (Schema& schema : schemas) {
    const Fact mark(Feature::Spelling, is_description(schema) ? schema.format : "", Span{}, kOfFormat);
    schema.facts.insert(schema.facts.begin(), mark);
    for (Type& type : schema.types) {
      if (!mark.value.text().empty() && !type.anonymous) type.facts.push_back(mark);
    }
  }
}

std::vector<Versions<Estate>> take_descriptions(Estate& before, Estate& after) {
  std::set<std::string> formats;
  for (const Estate* side : {&before, &after}) {
    for (const Fact& fact : side->schema.facts) {
      if (is_mark(fact)) formats.insert(fact.value.text());
    }
  }
  for (const Estate* side : {&before, &after}) {
    if (!formats.empty() && is_description(side->schema)) formats.insert(side->schema.format);
  }
  formats.erase("");
  return collect(formats, [&](const std::string& format) {
    return Versions<Estate>{take_format(before, format), take_format(after, format)};
  });
}

void reread_as_openapi(Estate& baseline, std::unique_ptr<Source>& text) {
  const auto is_version = [](const Fact& fact) { return fact.feature == Feature::NativeNote && fact.key == "swagger"; };
  if (baseline.schema.format != jsonschema::kName || std::ranges::count_if(baseline.schema.facts, is_version) != 1)
    return;
  text = source_from_bytes("baseline.json", convert(baseline.schema, jsonschema::kFormat, {}).text());
  DecodeContext alone;
  baseline = estate_of(decode(openapi::kFormat, *text, alone));
}

}  // namespace coremodels::schema_files
