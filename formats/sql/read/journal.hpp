#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/text/source.hpp"

namespace coremodels::sql {

struct Object;

// What was done to tables on the way, which the end does not show. Names are kept for any script, and events only for
// steps: the migrations of a folder, and included files.
class Journal {
 public:
  // A table, or a column of it by its id.
  using Thing = std::pair<const Object*, std::size_t>;
  // The steps count from 1.
  struct Name {
    std::string text;
    std::size_t since = 0;
    std::size_t until = 0;
  };
  enum class Deed : std::uint8_t { Altered, Emptied, Failed };  // what is dropped is emptied
  struct Event {
    Deed deed;
    Thing thing;
    std::string text;  // the thing's name then, or why the statement fails
    std::size_t step;
    Span where;
  };
  // The columns that got values, by their names; none stands for all.
  using Copies = std::map<Thing, std::set<std::string>>;

  const std::vector<Event>& events() const { return events_; }
  void note(Deed deed, Thing thing, std::string text);
  // Also outside any step.
  void note_always(Deed deed, Thing thing, std::string text);
  void note_birth(Thing thing);
  void note_rename(Thing thing, const std::string& from);
  void note_copy(Thing from, Thing to, std::set<std::string> columns = {});

  // The first first. `last` is the one that it had until step `end`.
  std::vector<Name> names_of(Thing thing, const std::string& last, std::size_t end) const;
  std::vector<std::string> former_names_of(Thing thing) const;
  // Whose values it holds.
  const Copies& copies_in(Thing thing) const;

  std::size_t step = 0;
  Span statement{};

 private:
  std::vector<Event> events_;
  std::map<Thing, std::size_t> births_;
  std::map<Thing, std::vector<Name>> former_names_;
  std::map<Thing, Copies> copies_;
};

}  // namespace coremodels::sql
