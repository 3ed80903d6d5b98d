#include "core/transform/pipeline.hpp"

#include "core/compare/unread.hpp"
#include "core/model/passwords.hpp"
#include "core/model/second_core.hpp"
#include "core/model/verify.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/transform/domains.hpp"
#include "core/transform/lowering/renaming.hpp"
#include "core/transform/plan/catalogue.hpp"
#include "core/transform/tally.hpp"

namespace coremodels {
namespace {

std::string title_of(const Format& format, const EncodeOptions& options) {
  const auto* found = find_where(format.vendors, [&](const Vendor& vendor) { return vendor.name == options.vendor; });
  return found != nullptr ? std::string(found->title) : std::string(format.title);
}

// Few ledgers need ids, so they are worked out at the first call.
Tally::PlanIdOf plan_ids_of(const Schema& source) {
  return [&source, ids = std::unordered_map<NodeId, std::string>()](NodeId node) mutable {
    if (ids.empty()) {
      const Catalogue catalogue(source);
      for (const Entry& entry : catalogue.entries()) ids[entry.node().id] = entry.id;
    }
    return ids[node];
  };
}

}  // namespace

std::string Conversion::text() const { return is_json ? pretty_json(schema) : schema.text(); }

bool Conversion::was_asked_for(const Loss& loss) const {
  for (std::size_t end = loss.path.size(); end != std::string::npos && end > 0; end = loss.path.rfind('.', end - 1)) {
    if (const auto type = asked_for.find(loss.path.substr(0, end)); type != asked_for.end()) return type->second;
  }
  return true;
}

Schema decode(const Format& format, const Source& source, DecodeContext& context, std::string_view role) {
  try {
    context.start_from(source);
    Schema schema = format.decode(source, context);
    schema.format = format.name;
    prune(schema);
    for (const Span where : hide_passwords(schema)) {
      schema.facts.emplace_back(Feature::Unread, Value(), where, "password").explanation =
          "A password in a URI is hidden, and `xxxxx` stands in its place.";
    }
    verify_after("decoding", schema);
    return schema;
  } catch (const InputError& error) {
    if (std::current_exception() == source.fault()) throw;
    throw error.prefixed("Could not decode the " + std::string(role) + ": $: ");
  }
}

Conversion convert(Schema source, const Format& target, EncodeOptions options, Mapping mapping, const Format* origin) {
  erase_facts(source, [](const Fact& fact) { return UnreadPart::is(&fact); });  // they are the gate's
  const Domains* domains = origin != nullptr ? origin->domains : nullptr;
  if (domains != nullptr && domains->state != nullptr) domains->state(source, target, options);
  Tally tally(number_nodes(source), title_of(target, options));
  tally.domains() = {domains, target.domains};
  if (domains != nullptr && domains->survey != nullptr) domains->survey(source, target, options, tally);
  Mapped mapped = map_schema(source, target, std::move(mapping), tally);
  verify_after("the plan", mapped.schema);
  if (const auto& absorbed = tally.domains().absorbed; !absorbed.empty())
    erase_facts(mapped.schema, [&](const Fact& fact) { return absorbed.contains(fact.id); });
  if (mapped.previous) options.previous = &*mapped.previous;
  lowering::respell(mapped.schema, target, options, tally);
  verify_after("renaming", mapped.schema);
  if (target.lower != nullptr) target.lower(mapped.schema, options, tally);
  lowering::respell(mapped.schema, target, options, tally);
  verify_after("lowering", mapped.schema);

  Conversion result;
  result.schema = target.encode(mapped.schema, options, tally);
  result.is_json = target.is_json;
  result.source_has_types = !source.types.empty();
  result.asked_for = std::move(mapped.asked_for);
  result.plan = std::move(mapped.plan);
  result.saved_plan = std::move(mapped.saved_plan);
  result.ledger = tally.close(source, mapped.schema, plan_ids_of(source));
  result.ledger.insert(result.ledger.end(), mapped.unmatched.begin(), mapped.unmatched.end());
  if (is_large(source)) free_aside(std::move(source), std::move(mapped.schema));
  return result;
}

}  // namespace coremodels
