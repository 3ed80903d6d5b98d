#include "core/transform/pipeline.hpp"

#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"

namespace coremodels {
namespace {

std::string title_of(const Format& format, const EncodeOptions& options) {
  for (const Vendor& vendor : format.vendors) {
    if (vendor.name == options.vendor) return std::string(vendor.title);
  }
  return std::string(format.title);
}

}  // namespace

std::string Conversion::text() const { return is_json ? pretty_json(schema) : schema.text(); }

Schema decode(const Format& format, const Source& source, DecodeContext& context) {
  try {
    context.start_from(source);
    Schema schema = format.decode(source, context);
    schema.format = format.name;
    prune(schema);
    return schema;
  } catch (const InputError& error) {
    throw error.prefixed("Could not decode the source schema: $: ");
  }
}

Conversion convert(Schema source, const Format& target, const EncodeOptions& options,
                   const std::vector<std::string>& root_names) {
  Tally tally(number_nodes(source), title_of(target, options));
  std::vector<TypeId> roots;
  roots.reserve(root_names.size());
  for (const std::string& name : root_names) roots.push_back(find_type(source, name));

  Conversion result;
  result.is_json = target.is_json;
  result.source_has_types = !source.types.empty();
  result.plan_ids = assign_plan_ids(source);
  result.plan = straight_plan(source, roots, source.format == target.name);
  Schema lowered = execute(result.plan, source, roots);
  if (target.lower != nullptr) target.lower(lowered, options, tally);
  result.schema = target.encode(lowered, options, tally);
  result.ledger = tally.close(source, lowered, result.plan_ids);
  return result;
}

}  // namespace coremodels
