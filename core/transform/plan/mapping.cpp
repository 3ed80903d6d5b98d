#include "core/transform/plan/mapping.hpp"

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/transform/lowering/passes.hpp"
#include "core/transform/plan/execute.hpp"
#include "core/transform/plan/planners.hpp"
#include "core/transform/plan/saved.hpp"

namespace coremodels {
namespace {

// The roots and what they reach. A schema that stays in its format also keeps what encloses them, and its extensions.
std::vector<bool> wanted_types(const Schema& source, std::vector<TypeId> roots, bool stays_in_format) {
  if (roots.empty()) return std::vector<bool>(source.types.size(), true);
  if (!stays_in_format) return reachable_from(source, std::move(roots), false);
  for (const Fact& fact : source.facts) {
    for (const Shape& used : fact.shapes) {
      if (fact.feature == Feature::Extension && used.is(Shape::Kind::Reference)) roots.push_back(used.target);
    }
  }
  for (TypeId id = 0; id < source.types.size(); ++id) {
    if (has(source.types[id].facts, Feature::Extension)) roots.push_back(id);
  }
  return reachable_from(source, std::move(roots), true);
}

// The shape that a hint gives, without what only its own format can say.
Schema shape_of_hint(Schema hint) {
  Tally unread(number_nodes(hint), "");
  lowering::normalise(hint, unread);
  forget_format(hint);
  const auto is_foreign = [](const Fact& fact) {
    using enum Feature;
    return fact.feature == NativeNote || fact.feature == NativeConstraint || fact.feature == Service ||
           fact.feature == Extension || fact.feature == Import || fact.feature == Ignored || fact.feature == Unread ||
           fact.feature == Reserved;
  };
  erase_facts(hint, is_foreign);
  return hint;
}

// Says in `saved` what the hint is for.
void take_hint(Mapping& mapping, const Schema& source, const Format& target, SavedPlan& saved) {
  if (!mapping.hint) {
    if (mapping.kind != Mapping::Kind::Inferred) return;
    throw InputError("inference: The inference resolver requires a target IR to match against.");
  }
  const Schema& hint = *mapping.hint;
  if (target.follows_previous && hint.format == target.name) {
    saved.previous = stored_form(hint);
    return;
  }
  const bool may_be_straight =
      mapping.kind == Mapping::Kind::Inferred || (mapping.kind == Mapping::Kind::Replay && saved.source.is_null());
  const bool is_source = may_be_straight && hint.format == source.format &&
                         compact_json(stored_form(hint)["types"]) == compact_json(stored_form(source)["types"]);
  if (!is_source) saved.target = stored_form(shape_of_hint(std::move(*mapping.hint)));
}

Plan make_plan(const Mapping& mapping, Draft draft) {
  if (mapping.kind == Mapping::Kind::Ai)
    return propose(draft, mapping.instructions != nullptr ? mapping.instructions->text() : "", mapping.ai);
  if (mapping.kind == Mapping::Kind::Explicit) follow_guide(draft, *mapping.instructions, mapping.case_sensitive);
  if (mapping.kind == Mapping::Kind::Inferred && draft.sides().hint != nullptr)
    infer(draft, {.case_sensitive = mapping.case_sensitive});
  return draft.finish();
}

void make_roots(Schema& schema, const std::vector<TypeId>& roots) {
  if (roots.empty()) return;
  for (const TypeId root : roots) schema.types[root].anonymous = false;
  schema.is_excerpt = schema.root != roots.front();
  schema.root = roots.front();
}

std::vector<TypeId> find_types(const Schema& schema, const std::vector<std::string>& names) {
  return collect<TypeId>(names, [&](const std::string& name) { return find_type(schema, name); });
}

template <class Make>
auto while_planning(Make make) {
  try {
    return make();
  } catch (const InputError& error) {
    throw error.prefixed("Could not produce a mapping plan: ");
  }
}

}  // namespace

Mapped map_schema(const Schema& source, const Format& target, Mapping mapping, Tally& tally) {
  const bool changes_nothing = mapping.kind == Mapping::Kind::Straight && !mapping.hint && mapping.roots.empty();
  if (changes_nothing && !mapping.is_shown && !mapping.is_saved) return {.schema = source};

  SavedPlan saved = while_planning([&] {
    SavedPlan given = mapping.kind == Mapping::Kind::Replay ? read_saved_plan(*mapping.instructions) : SavedPlan{};
    if (given.source.is_null()) take_hint(mapping, source, target, given);
    return given;
  });
  if (!mapping.roots.empty()) saved.roots = mapping.roots;

  // Against a hint, a record is matched with all the fields that it has, however it comes by them.
  const bool has_hint = !saved.target.is_null();
  Schema working = source;
  if (has_hint) lowering::normalise(working, tally);
  const std::vector<TypeId> roots = find_types(working, saved.roots);
  if (has_hint) make_roots(working, roots);
  const Schema hint = has_hint ? schema_from(saved.target) : Schema{};
  const Catalogue source_ids(has_hint ? working : source);
  const Catalogue hint_ids(hint);
  const Sides sides{source_ids, has_hint ? &hint_ids : nullptr};

  const std::vector<Step> steps = while_planning([&] {
    refuse_changed_source(saved.source, source_ids);
    if (mapping.kind != Mapping::Kind::Replay) {
      saved.operations =
          make_plan(mapping, Draft(sides, wanted_types(working, roots, !has_hint && source.format == target.name)));
    }
    return check_plan(saved.operations, sides);
  });

  Mapped mapped;
  const std::vector<bool> is_reached = reachable_from(working, roots, false);
  for (TypeId id = 0; id < is_reached.size() && !roots.empty(); ++id)
    mapped.asked_for[working.types[id].path] |= is_reached[id];
  if (mapping.is_saved) {
    saved.source = describe_source(source_ids);
    mapped.saved_plan = to_json(saved);
  }
  if (!saved.previous.is_null()) mapped.previous = schema_from(saved.previous);
  if (!has_hint) make_roots(working, roots);
  mapped.schema = has_hint ? project(steps, sides, tally, mapped.unmatched) : edit(steps, std::move(working), tally);
  mapped.plan = std::move(saved.operations);
  return mapped;
}

}  // namespace coremodels
