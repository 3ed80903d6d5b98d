#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/compare/pairing.hpp"
#include "formats/sql/read/lexer.hpp"

namespace coremodels::sql {

// Something that the script makes or does, and that is no table or type. The gate compares it by its form.
struct Part {
  std::string noun;  // "view", "function", "statement"
  std::string subject;
  Bearing bearing = Bearing::Definition;
  std::string form{};  // in one spelling
  Span where{};
  std::string signature{};     // tells it from others of its noun and subject: a routine's arguments, a trigger's table
  std::vector<Token> query{};  // of a view: all that follows its name
  bool is_gone = false;
  // Of a view: its name as it was spelled, its columns if they are known, and the schema of each table that it names.
  std::string name{};
  std::optional<std::vector<std::string>> columns{};
  std::map<std::string, std::string> places{};
};

// The parts as the script runs.
class Parts {
 public:
  const std::deque<Part>& all() const { return parts_; }
  // It takes the place of one with the same noun, subject and signature.
  Part& add(Part part);
  std::vector<Part*> named(const std::string& noun, const std::string& subject) const;
  void rename(Part& part, const std::string& subject);
  void drop(Part& part, bool cascades);

  // `used` is a table or a view. A part that it owns goes with it, and any other only in a cascade.
  void note_use(const void* used, Part& user, bool is_owned) { users_.emplace(used, std::pair(&user, is_owned)); }
  void drop_users_of(const void* used, bool cascades);

  std::string variables;  // a digest of what was assigned so far, which dynamic SQL may run

 private:
  std::deque<Part> parts_;
  std::map<std::pair<std::string, std::string>, std::map<std::string, Part*>> by_name_;
  std::unordered_multimap<const void*, std::pair<Part*, bool>> users_;
};

// Whether queries name a part of this noun as they do a table.
bool is_relation(std::string_view noun);

}  // namespace coremodels::sql
