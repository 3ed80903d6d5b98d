#include "cli/mcp/entities/paths.hpp"

#include <fmt/core.h>

#include <span>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"

namespace coremodels::mcp {
namespace {

using Rest = std::span<const std::string>;

void gather_at(const Value& value, Rest path, std::vector<const Value*>& found) {
  if (path.empty()) return found.push_back(&value);
  for (const Value& item : value.items()) gather_at(item, path, found);
  if (const Value* member = value.find(path.front())) gather_at(*member, path.subspan(1), found);
}

void prune(Value& value, const std::vector<Rest>& paths, bool keeps) {
  if (value.is_array()) {
    for (Value& item : value.edit_items()) prune(item, paths, keeps);
  }
  if (!value.is_object()) return;
  std::vector<Member> kept;
  for (Member& member : value.edit_members()) {
    std::vector<Rest> deeper;
    bool is_named = false;
    for (const Rest path : paths) {
      if (path.front() != member.key) continue;
      is_named |= path.size() == 1;
      deeper.push_back(path.subspan(1));
    }
    const bool is_passed_through =
        !is_named && !deeper.empty() && (member.value.is_object() || member.value.is_array());
    if (is_passed_through) prune(member.value, deeper, keeps);
    if (is_passed_through || is_named == keeps) kept.push_back(std::move(member));
  }
  value.edit_members() = std::move(kept);
}

}  // namespace

Fields Fields::require_known(const Path& path) const {
  if (path.empty()) throw InputError("A field's path is empty.");
  Fields place = *this;
  for (const std::string& key : path) {
    const jsonschema::Outline holder = place.outline_.is_list() ? place.outline_.item() : place.outline_;
    for (const Value* sample : std::exchange(place.samples_, {})) gather_at(*sample, Rest(&key, 1), place.samples_);
    place.outline_ = holder.member(key);
    if (holder.declares(key) || holder.expects_any_key() || !place.samples_.empty()) continue;
    const std::vector<std::string> known = holder.keys();
    throw InputError(
        fmt::format("Unknown field '{}'.{} {}", join(path, "."), did_you_mean(key, known),
                    known.empty() ? "Its parent has no fields." : "Known fields: " + join(known, ", ") + "."));
  }
  return place;
}

std::vector<const Value*> values_at(const Value& record, const Path& path) {
  std::vector<const Value*> found;
  gather_at(record, path, found);
  return found;
}

void keep_only(Value& record, const std::vector<Path>& paths) { prune(record, {paths.begin(), paths.end()}, true); }

void remove_all(Value& record, const std::vector<Path>& paths) { prune(record, {paths.begin(), paths.end()}, false); }

void remove_empty_members(Value& value) {
  if (value.is_array()) {
    for (Value& item : value.edit_items()) remove_empty_members(item);
  }
  if (!value.is_object()) return;
  for (Member& member : value.edit_members()) remove_empty_members(member.value);
  std::erase_if(value.edit_members(), [](const Member& member) {
    return member.value.text().empty() && member.value.items().empty() && member.value.members().empty();
  });
}

}  // namespace coremodels::mcp
