// Which table, type or column becomes which. Nothing is paired for being alike.
#include <fmt/core.h>

#include <ranges>

#include "core/model/subjects.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "formats/sql/alter/work.hpp"

namespace coremodels::sql {
namespace alter {
namespace {

std::vector<std::string> names_in(const std::string& subject) {
  return collect(split_subject(subject), [](const std::string& part) {
    const bool is_quoted = part.size() > 1 && part.starts_with('"') && part.ends_with('"');
    return is_quoted ? replace_all(part.substr(1, part.size() - 2), "\"\"", "\"") : part;
  });
}

// One name as the user typed it: exactly, or else in any case.
template <class Thing>
const Thing* find_named(const std::vector<const Thing*>& things, const std::string& name) {
  for (const bool is_exact : {true, false}) {
    for (const Thing* thing : things) {
      if (is_exact ? thing->name == name : lower_case(thing->name) == lower_case(name)) return thing;
    }
  }
  return nullptr;
}

const Object* find_object(const Catalog& catalog, std::span<const std::string> path) {
  std::vector<const Object*> objects = objects_of(catalog);
  std::erase_if(objects, [&](const Object* object) {
    const std::string_view scope =
        object->scope.empty() ? catalog.grammar().dialect->names.default_schema : object->scope;
    return path.size() > 1 && lower_case(scope) != lower_case(path[path.size() - 2]);
  });
  std::stable_partition(objects.begin(), objects.end(), [](const Object* object) { return object->scope.empty(); });
  return path.empty() || path.size() > 3 ? nullptr : find_named(objects, path.back());
}

class Pairer {
 public:
  explicit Pairer(Work& work) : work_(work), grammar_(work.grammar) {}

  void run() {
    std::vector<const Rename*> of_columns;
    for (const Rename& rename : work_.request.renames) {
      attempt(rename, [&] {
        if (!rename_object(rename)) of_columns.push_back(&rename);
      });
    }
    pair_by_names();
    for (const Rename* rename : of_columns) attempt(*rename, [&] { rename_column(*rename); });
    for (const Object* now : objects_of(work_.after)) add({origins_[now], now});
    const std::vector<const Object*> old = objects_of(work_.before);
    for (const Object* was : std::views::reverse(old)) {
      if (!heirs_.contains(was)) add({was, nullptr});
    }
  }

 private:
  [[noreturn]] static void refuse(const Rename& rename, std::string_view why) {
    throw InputError(fmt::format("--rename {}={}: {}", rename.subject, rename.name, why));
  }

  // What follows from a field's number may not be in NEW after all.
  static void attempt(const Rename& rename, const std::function<void()>& apply) {
    try {
      apply();
    } catch (const InputError&) {
      if (rename.is_asked_for) throw;
    }
  }

  void link(const Object* was, const Object* now) {
    heirs_[was] = now;
    origins_[now] = was;
  }

  bool rename_object(const Rename& rename) {
    const Object* was = find_object(work_.before, names_in(rename.subject));
    if (was == nullptr) return false;
    std::vector<std::string> path = names_in(rename.name);
    if (path.size() == 1 && !was->scope.empty() && work_.request.are_scripts) path.insert(path.begin(), was->scope);
    const Object* now = find_object(work_.after, path);
    if (now == nullptr || now->kind != was->kind) refuse(rename, "NEW has nothing of that name and kind.");
    if (heirs_.contains(was) || origins_.contains(now)) refuse(rename, "One of the two is renamed a second time.");
    link(was, now);
    return true;
  }

  void rename_column(const Rename& rename) {
    const std::vector<std::string> path = names_in(rename.subject);
    const auto owner = std::span(path).first(path.size() - 1);
    const Object* table = find_object(work_.before, owner);
    if (table == nullptr) table = origins_[find_object(work_.after, owner)];
    if (table == nullptr) refuse(rename, "OLD has no such table, and no table with such a column.");
    const std::vector<const ColumnDefinition*> columns = table->live_columns();
    const ColumnDefinition* was = find_named(columns, path.back());
    if (was == nullptr)
      refuse(rename, "OLD has no such column." + did_you_mean(path.back(), collect(columns, &ColumnDefinition::name)));
    const auto heir = heirs_.find(table);
    const ColumnDefinition* now =
        heir != heirs_.end() ? find_named(heir->second->live_columns(), rename.name) : nullptr;
    if (now == nullptr) refuse(rename, "NEW has no column of that name in that table.");
    if (!renamed_.insert(was).second || !column_origins_.try_emplace(now, was).second)
      refuse(rename, "One of the two is renamed a second time.");
  }

  std::string key_of(const Object& object, const std::string& scope, const std::string& name) const {
    const std::string place = scope + "\n" + name;
    return std::to_string(static_cast<int>(object.kind)) +
           (grammar_.has(Syntax::CaseSensitiveTables) ? place : grammar_.identity_of(place));
  }

  // By place; then by a name that NEW's own statements took from it; then by name, where one side says no schema.
  void pair_by_names() {
    std::multimap<std::string, const Object*> placed;
    std::multimap<std::string, const Object*> named;
    for (const Object* was : objects_of(work_.before)) {
      placed.emplace(key_of(*was, was->scope, was->name), was);
      named.emplace(key_of(*was, "", was->name), was);
    }
    const auto take = [&](const auto& among, const std::string& key, const Object* now) {
      const auto was = among.find(key);
      if (among.count(key) == 1 && !heirs_.contains(was->second) && !origins_.contains(now)) link(was->second, now);
    };
    const std::vector<const Object*> objects = objects_of(work_.after);
    for (const Object* now : objects) take(placed, key_of(*now, now->scope, now->name), now);
    for (const Object* now : objects) {
      for (const std::string& name : work_.after.journal.former_names_of({now, 0}))
        take(placed, key_of(*now, now->scope, name), now);
    }
    if (work_.request.are_scripts && !work_.dialect.names.default_schema.empty()) return;
    for (const Object* now : objects) take(now->scope.empty() ? named : placed, key_of(*now, "", now->name), now);
  }

  void add(ObjectPair made) {
    ObjectPair& pair = work_.pairs.emplace_back(std::move(made));
    work_.pair_of[pair.was] = work_.pair_of[pair.now] = &pair;
    if (!pair.is_kept()) return;
    const bool stays = pair.now->scope == pair.was->scope ||
                       ((pair.now->scope.empty() || pair.was->scope.empty()) &&
                        (!work_.request.are_scripts || work_.dialect.names.default_schema.empty()));
    const Object& home = stays && (!pair.was->scope.empty() || pair.now->scope.empty()) ? *pair.was : *pair.now;
    for (const Object* side : {pair.was, pair.now})
      work_.speller.call(*side, work_.speller.place_of(home, pair.now->name));
    pair_columns(pair);
  }

  void pair_columns(ObjectPair& table) {
    std::map<std::string, const ColumnDefinition*> unpaired;
    for (const ColumnDefinition* was : table.was->live_columns()) {
      if (!renamed_.contains(was)) unpaired[grammar_.identity_of(was->name)] = was;
    }
    const auto take = [&](ColumnPair& column, const std::string& name) {
      const auto was = unpaired.find(grammar_.identity_of(name));
      if (column.was == nullptr && was != unpaired.end()) column.was = unpaired.extract(was).mapped();
    };
    for (const ColumnDefinition* now : table.now->live_columns())
      take(table.columns.emplace_back(ColumnPair{column_origins_[now], now}), now->name);
    for (ColumnPair& column : table.columns) {
      for (const std::string& name : work_.after.journal.former_names_of({table.now, column.now->id}))
        take(column, name);
      if (column.was != nullptr) work_.speller.call(*column.was, column.now->name);
    }
    for (const ColumnDefinition* was : table.was->live_columns()) {
      const auto left = unpaired.find(grammar_.identity_of(was->name));
      if (left != unpaired.end()) table.columns.push_back({was, nullptr});
    }
  }

  Work& work_;
  const Grammar& grammar_;
  std::unordered_map<const Object*, const Object*> heirs_;
  std::unordered_map<const Object*, const Object*> origins_;
  std::unordered_map<const ColumnDefinition*, const ColumnDefinition*> column_origins_;
  std::set<const ColumnDefinition*> renamed_;
};

struct Move {
  std::string from;
  std::string to;
  std::function<void(const std::string& from, const std::string& to)> write;
};

// A name may be taken by something that is yet to be renamed itself.
void write_in_turn(std::vector<Move> moves, const Grammar& grammar) {
  std::set<std::string> wanted;
  for (const Move& move : moves) {
    if (grammar.identity_of(move.to) != grammar.identity_of(move.from)) wanted.insert(grammar.identity_of(move.to));
  }
  for (std::size_t at = 0; at < moves.size(); ++at) {
    Move& move = moves[at];
    if (!wanted.contains(grammar.identity_of(move.from))) continue;
    const std::string parked = fmt::format("being_renamed_{}", at + 1);
    move.write(std::exchange(move.from, parked), parked);
  }
  for (const Move& move : moves) move.write(move.from, move.to);
}

void rename_columns(Work& work, const ObjectPair& table) {
  const auto write = [&](const std::string& from, const std::string& to) {
    const ColumnDefinition named{.name = from};
    work.add_once(Phase::Rename, work.changes.before_renaming, {*table.now});
    work.add(Phase::Rename, work.changes.rename_column, {.table = *table.now, .column = &named, .name = to});
  };
  std::vector<Move> moves;
  std::set<std::string> wanted;
  for (const ColumnPair& column : table.columns) {
    if (!column.is_kept() || column.was->name == column.now->name || column.now->is_inherited) continue;
    moves.push_back({column.was->name, column.now->name, write});
    wanted.insert(work.grammar.identity_of(column.now->name));
  }
  // In a table that is made anew, a column that goes is still there.
  for (const ColumnPair& column : table.columns) {
    if (table.is_remade && column.now == nullptr && wanted.contains(work.grammar.identity_of(column.was->name)))
      write(column.was->name, "being_dropped_" + column.was->name);
  }
  write_in_turn(std::move(moves), work.grammar);
}

void rename_object(Work& work, const ObjectPair& pair, const std::string& from, const std::string& to) {
  const Changes& changes = work.changes;
  const Object& was = *pair.was;
  const Object named{.kind = was.kind, .scope = was.scope, .database = was.database, .name = from};
  const std::string place = to == pair.now->name ? work.speller.name_of(*pair.now) : work.speller.place_of(was, to);
  const std::string_view spelling = is_table(pair)  ? changes.rename_table
                                    : was.is_type() ? changes.rename_type
                                                    : "ALTER SEQUENCE {table} RENAME TO {name}";
  const bool must_move = place != work.speller.place_of(was, to) && spelling.find("{place}") == std::string_view::npos;
  if (spelling.empty() || (must_move && (changes.move_table.empty() || !is_table(pair))))
    work.refuse("rename or move it", was, nullptr, pair.now->where);
  if (from != to || !must_move)
    work.add(Phase::Rename, spelling, {.table = named, .has_old_name = true, .name = to, .more = {{"place", place}}});
  if (!must_move) return;
  const std::string scope(pair.now->scope.empty() ? work.dialect.names.default_schema : pair.now->scope);
  work.add(Phase::Rename, changes.move_table,
           {.table = named, .has_old_name = true, .name = scope, .more = {{"table", work.speller.place_of(was, to)}}});
}

}  // namespace

void pair_objects(Work& work) { Pairer(work).run(); }

void write_renames(Work& work) {
  const Changes& changes = work.changes;
  const auto is_in_place = [&](const ObjectPair& pair) {
    return pair.is_kept() && (!pair.is_remade || (is_table(pair) && changes.rebuild != Changes::Rebuild::Through));
  };
  std::vector<Move> moves;
  for (const ObjectPair& pair : work.pairs) {
    if (!is_in_place(pair) || work.speller.name_of(*pair.now) == work.speller.place_of(*pair.was, pair.was->name))
      continue;
    const auto write = [&](const std::string& from, const std::string& to) { rename_object(work, pair, from, to); };
    moves.push_back({pair.was->name, pair.now->name, write});
  }
  write_in_turn(std::move(moves), work.grammar);
  for (const ObjectPair& pair : work.pairs) {
    if (is_in_place(pair) && is_table(pair)) rename_columns(work, pair);
  }
}

}  // namespace alter

std::vector<Rename> renames_between(const Catalog& before, const Catalog& renamed) {
  std::vector<Rename> renames;
  const std::vector<const Object*> old = alter::objects_of(before);
  const std::vector<const Object*> fresh = alter::objects_of(renamed);
  for (std::size_t at = 0; at < old.size() && old.size() == fresh.size(); ++at) {
    if (old[at]->name != fresh[at]->name)
      renames.push_back({alter::subject_of(*old[at]), subject_part(fresh[at]->name), false});
    const std::vector<const ColumnDefinition*> was = old[at]->live_columns();
    const std::vector<const ColumnDefinition*> now = fresh[at]->live_columns();
    for (std::size_t place = 0; place < was.size() && was.size() == now.size(); ++place) {
      if (was[place]->name != now[place]->name)
        renames.push_back({alter::subject_of(*old[at], was[place]), now[place]->name, false});
    }
  }
  return renames;
}

}  // namespace coremodels::sql
