// The changes that stop a reader, in words: what schema resolution finds in each direction that the mode asks for.
#include <fmt/core.h>

#include <map>

#include "core/compare/compare.hpp"
#include "formats/avro/avro.hpp"
#include "formats/avro/resolution.hpp"

namespace coremodels::avro {
namespace {

using Kind = Change::Kind;

struct Wording {
  Kind kind;
  std::string what;
  std::string remedy;
};

Wording word_field(const Obstacle& obstacle, bool is_backward) {
  if (!is_backward) {
    return {Kind::FieldRemoved, "The field had no default.", "Give it one, and remove it once all readers have that."};
  }
  if (has(obstacle.reader.field->facts, Feature::Unread)) {
    return {Kind::FieldAdded, fmt::format("The new field's default is no {}.", obstacle.reader.type), "Correct it."};
  }
  return {Kind::FieldAdded, "The new field has no default.", "Give it one, or list its old name under 'aliases'."};
}

Wording word(const Obstacle& obstacle, bool is_backward) {
  const std::string& was = (is_backward ? obstacle.writer : obstacle.reader).type;
  const std::string& now = (is_backward ? obstacle.reader : obstacle.writer).type;
  const std::string change = fmt::format("{} → {}.", was, now);
  const std::string readers_first = "Update all readers before any writer.";
  const std::string alias = is_backward ? "Keep the name, or list it under 'aliases'." : readers_first;
  switch (obstacle.kind) {
    case Obstacle::Kind::Field: return word_field(obstacle, is_backward);
    case Obstacle::Kind::TopLevel:
      return {is_backward ? Kind::DatasetRemoved : Kind::DatasetAdded,
              fmt::format("The {} top level has no type of this name and kind.", is_backward ? "new" : "old"), alias};
    case Obstacle::Kind::Unpaired: return {Kind::DatasetRemoved, "No type has this name and kind any more.", alias};
    case Obstacle::Kind::Null:
      return {is_backward ? Kind::NowRequired : Kind::NowOptional, change,
              is_backward ? "Keep null in the union." : readers_first};
    case Obstacle::Kind::Narrowing:
      return {is_backward ? Kind::TypeNarrowed : Kind::TypeWidened, change,
              is_backward ? "Avro promotes only to a wider type; keep the old one." : readers_first};
    case Obstacle::Kind::Name: return {Kind::TypeChanged, change, alias};
    case Obstacle::Kind::Size: return {Kind::TypeChanged, change, "Add a new field with a default instead."};
    case Obstacle::Kind::Symbols:
      return {is_backward ? Kind::EnumNarrowed : Kind::EnumWidened,
              fmt::format("The enum {} {} {}.", now, is_backward ? "lost" : "gained", obstacle.lacking),
              is_backward ? "Keep the symbols, or give the enum a default."
                          : "Give the enum a default, and add symbols once all readers have that."};
    case Obstacle::Kind::Type: break;
  }
  return {Kind::TypeChanged, change,
          fmt::format("It has no match for {}; add a new field with a default instead.", obstacle.lacking)};
}

// A finding is named as the new schema has it, if it does.
Change place(const Obstacle& obstacle, bool is_backward) {
  const Obstacle::Side& was = is_backward ? obstacle.writer : obstacle.reader;
  const Obstacle::Side& now = is_backward ? obstacle.reader : obstacle.writer;
  const bool is_gone = now.owner == nullptr || (is_backward && obstacle.kind == Obstacle::Kind::TopLevel);
  const Element* field = now.field != nullptr ? now.field : was.field;
  Change change{};
  change.dataset = (is_gone ? was : now).owner->path;
  if (field != nullptr) change.field = subject_part(field->name);
  if (now.owner != nullptr) change.where = now.field != nullptr ? now.field->where : now.owner->where;
  return change;
}

}  // namespace

std::vector<Change> breaking_changes(const Schema& before, const Schema& after, Compatibility mode) {
  std::vector<Change> changes;
  std::map<std::tuple<Kind, std::string, std::string, std::string>, std::pair<std::size_t, bool>> said;
  std::vector<std::pair<Wording, std::string_view>> wordings;  // and who is stopped
  for (const bool is_backward : {true, false}) {
    if (mode == (is_backward ? Compatibility::Forward : Compatibility::Backward)) continue;
    // Readers of the old schema already live with its defaults, while a wrong one in the new can still be mended.
    for (const Obstacle& obstacle : is_backward ? resolve(after, before, false) : resolve(before, after, true)) {
      if (!is_backward && obstacle.kind == Obstacle::Kind::Unpaired) continue;  // no old reader asks for a new type
      Change change = place(obstacle, is_backward);
      Wording wording = word(obstacle, is_backward);
      change.kind = wording.kind;
      const auto [entry, is_new] =
          said.try_emplace({change.kind, change.dataset, change.field, wording.what}, changes.size(), is_backward);
      const auto [at, was_backward] = entry->second;
      if (was_backward != is_backward) wordings[at].second = "A reader of either schema cannot read the other's data.";
      if (!is_new) continue;
      changes.push_back(std::move(change));
      wordings.emplace_back(std::move(wording), is_backward ? "A reader of the new schema cannot read old data."
                                                            : "A reader of the old schema cannot read new data.");
    }
  }
  for (std::size_t at = 0; at < changes.size(); ++at) {
    const auto& [wording, stopped] = wordings[at];
    changes[at].detail = fmt::format("{} {} {}", wording.what, stopped, wording.remedy);
  }
  return changes;
}

}  // namespace coremodels::avro
