#include "formats/sql/read/journal.hpp"

#include "core/text/collections.hpp"

namespace coremodels::sql {

void Journal::note(Deed deed, Thing thing, std::string text) {
  if (step > 0) note_always(deed, thing, std::move(text));
}

void Journal::note_always(Deed deed, Thing thing, std::string text) {
  if (deed == Deed::Emptied) copies_.erase(thing);
  events_.push_back({deed, thing, std::move(text), step, statement});
}

void Journal::note_birth(Thing thing) {
  if (step > 0) births_[thing] = step;
}

void Journal::note_rename(Thing thing, const std::string& from) {
  const Name last = names_of(thing, from, step).back();
  former_names_[thing].push_back(last);
  note(Deed::Altered, thing, from);
}

void Journal::note_copy(Thing from, Thing to, std::set<std::string> columns) {
  constexpr std::size_t kMostHanded = 64;  // rows pass through a scratch table or two, not through a history
  Copies& copies = copies_[to];
  if (copies_in(from).size() < kMostHanded) copies.insert(copies_in(from).begin(), copies_in(from).end());
  copies[from] = std::move(columns);
}

std::vector<Journal::Name> Journal::names_of(Thing thing, const std::string& last, std::size_t end) const {
  const auto former = former_names_.find(thing);
  const auto birth = births_.find(thing);
  std::vector<Name> names = former != former_names_.end() ? former->second : std::vector<Name>();
  names.push_back({last, !names.empty() ? names.back().until : birth != births_.end() ? birth->second : 0, end});
  return names;
}

std::vector<std::string> Journal::former_names_of(Thing thing) const {
  const auto former = former_names_.find(thing);
  return former != former_names_.end() ? collect(former->second, &Name::text) : std::vector<std::string>();
}

const Journal::Copies& Journal::copies_in(Thing thing) const {
  static const Copies none;
  const auto found = copies_.find(thing);
  return found != copies_.end() ? found->second : none;
}

}  // namespace coremodels::sql
