// Views, what hangs on a view or a table that is made anew, and what is not migrated.
#include <fmt/core.h>

#include <ranges>

#include "core/text/strings.hpp"
#include "formats/sql/alter/work.hpp"
#include "formats/sql/read/statements.hpp"

namespace coremodels::sql::alter {
namespace {

using Names = std::set<std::string>;

std::vector<Token> tokens_at(Span where, const Dialect& dialect) {
  if (where.source == nullptr) return {};
  const std::string_view text = std::string_view(where.source->text()).substr(where.offset);
  Statement statement;
  Statements(Lexer(*where.source, &dialect, text), dialect, false, true).read(statement);
  return std::move(statement.tokens);
}

std::string last_name_in(const std::string& subject) { return subject.substr(subject.rfind('.') + 1); }

struct Thing {
  bool names_any(const Names& others) const {
    return std::ranges::any_of(others,
                               [&](const std::string& other) { return other != name && words.contains(other); });
  }

  const Part* part;
  std::string name;
  Names words{};
  std::string kind{};  // VIEW or MATERIALIZED VIEW
};

class ViewWriter {
 public:
  explicit ViewWriter(Work& work) : work_(work), before_(things_in(work.before)), after_(things_in(work.after)) {}

  void write() {
    find_what_goes();
    const std::vector<const Thing*> old = in_order(before_);
    for (const Thing* view : std::views::reverse(old)) {
      if (gone_.contains(view->name))
        work_.add(Phase::DropViews, fmt::format("DROP {} {}", view->kind, quoted(view->part->subject)));
    }
    drop_triggers();
    Names lacking;  // routines that are not migrated, and the views that need them
    for (const auto& [key, now] : after_) {
      if (is_one_of(now.part->noun, {"function", "aggregate"}) &&
          work_.before.others.named(now.part->noun, now.part->subject).empty())
        lacking.insert(now.name);
    }
    for (const Thing* view : in_order(after_)) create(*view, lacking);
    for (const auto& [key, now] : after_) put_back(key, now, lacking);
    for (const auto& [key, was] : before_) {
      if (!after_.contains(key) && is_left_alone(*was.part) && !dropped_triggers_.contains(key))
        note(*was.part, "is gone from NEW, and is not dropped");
    }
  }

 private:
  using Things = std::map<std::string, Thing>;  // by noun, subject and signature

  Things things_in(const Catalog& catalog) const {
    Things things;
    for (const Part& part : catalog.others.all()) {
      if (part.is_gone) continue;
      Thing& thing =
          things[part.noun + "\n" + part.subject + "\n" + part.signature] = {&part, last_name_in(part.subject)};
      if (!is_one_of(part.noun, {"view", "trigger", "index"})) continue;
      const std::vector<Token> tokens = tokens_at(part.where, work_.dialect);
      for (const Token& token : tokens) {
        if (token.is_name() || token.is("*"))
          thing.words.insert(token.is("*") ? "*" : work_.grammar.identity_of(work_.grammar.name_of(token)));
      }
      thing.kind = has_word(Tokens(tokens).first(std::min<std::size_t>(tokens.size(), 4)), "materialized")
                       ? "MATERIALIZED VIEW"
                       : "VIEW";
    }
    return things;
  }

  std::string quoted(const std::string& subject) const {
    return join(collect(split(subject, '.'), [&](const std::string& name) { return work_.dialect.quote(name); }), ".");
  }

  // Whether the server would not let the table change under it.
  bool is_in_the_way(const Thing& view, const ObjectPair& table) const {
    const Grammar& grammar = work_.grammar;
    if (table.was == nullptr || !view.words.contains(grammar.identity_of(table.was->name))) return false;
    if (table.is_remade || table.now == nullptr) return true;
    return work_.changes.views_hold_columns && std::ranges::any_of(table.columns, [&](const ColumnPair& column) {
             return column.was != nullptr && (column.now == nullptr || column.is_retyped) &&
                    (view.words.contains("*") || view.words.contains(grammar.identity_of(column.was->name)));
           });
  }

  void find_what_goes() {
    std::vector<const ObjectPair*> changed;
    for (const ObjectPair& pair : work_.pairs) {
      const auto changes = [](const ColumnPair& column) { return column.now == nullptr || column.is_retyped; };
      if (pair.is_remade || pair.now == nullptr || std::ranges::any_of(pair.columns, changes)) changed.push_back(&pair);
      if (pair.is_remade && is_table(pair)) remade_.insert(work_.grammar.identity_of(pair.now->name));
    }
    for (const Thing* view : in_order(before_)) {
      const auto now = after_.find(key_of(*view));
      const bool is_same =
          now != after_.end() && now->second.part->form == view->part->form && now->second.kind == view->kind;
      if (!is_same || view->names_any(gone_) ||
          std::ranges::any_of(changed, [&](const ObjectPair* table) { return is_in_the_way(*view, *table); }))
        gone_.insert(view->name);
    }
  }

  // Those that fire on a column which goes, or gets another type.
  void drop_triggers() {
    if (!work_.changes.views_hold_columns) return;
    std::multimap<std::string, const ObjectPair*> tables;
    for (const ObjectPair& pair : work_.pairs) {
      if (pair.is_kept() && is_table(pair)) tables.emplace(work_.grammar.identity_of(pair.was->name), &pair);
    }
    for (const auto& [key, trigger] : before_) {
      if (trigger.part->noun != "trigger") continue;
      for (auto [table, end] = tables.equal_range(owner_of(*trigger.part)); table != end; ++table) {
        if (!is_in_the_way(trigger, *table->second)) continue;
        const Object& was = *table->second->was;
        work_.add(Phase::DropViews, fmt::format("DROP TRIGGER IF EXISTS {} ON {}", work_.dialect.quote(trigger.name),
                                                work_.speller.place_of(was, was.name)));
        dropped_triggers_.insert(key);
      }
    }
  }

  static std::string key_of(const Thing& thing) {
    return thing.part->noun + "\n" + thing.part->subject + "\n" + thing.part->signature;
  }

  // Each view after those that it names.
  static std::vector<const Thing*> in_order(const Things& things) {
    std::multimap<std::string, const Thing*> views;
    for (const auto& [key, thing] : things) {
      if (thing.part->noun == "view") views.emplace(thing.name, &thing);
    }
    std::vector<const Thing*> order;
    std::set<const Thing*> seen;
    std::vector<std::pair<const Thing*, bool>> open;  // with whether those that it names have had their turn
    for (const auto& [name, view] : std::views::reverse(views)) open.emplace_back(view, false);
    while (!open.empty()) {
      const auto [view, is_ready] = open.back();
      open.pop_back();
      if (is_ready) order.push_back(view);
      if (is_ready || !seen.insert(view).second) continue;
      open.emplace_back(view, true);
      for (const std::string& word : view->words) {
        for (auto [used, end] = views.equal_range(word); used != end; ++used) open.emplace_back(used->second, false);
      }
    }
    return order;
  }

  void create(const Thing& view, Names& lacking) {
    const Part& part = *view.part;
    if (before_.contains(key_of(view)) && !gone_.contains(view.name)) return;
    if (view.names_any(lacking)) {
      lacking.insert(view.name);
      note(part, "needs a routine that is not migrated, so it is not there afterwards");
      return;
    }
    remade_.insert(view.name);
    const bool has_its_name = view.words.contains(view.name) && part.subject == view.name;
    work_.add(Phase::Views,
              has_its_name ? statement_at(part.where, work_.dialect)
                           : fmt::format("CREATE {} {} {}", view.kind, quoted(part.subject), spelling_of(part.query)));
  }

  // A trigger or an index goes with its table or view.
  void put_back(const std::string& key, const Thing& now, const Names& lacking) {
    const auto was = before_.find(key);
    const bool is_same = was != before_.end() && was->second.part->form == now.part->form;
    const bool has_gone = dropped_triggers_.contains(key) ||
                          (is_one_of(now.part->noun, {"trigger", "index"}) && remade_.contains(owner_of(*now.part)));
    if (has_gone && (was != before_.end() || now.part->noun == "index") && !now.names_any(lacking)) {
      work_.add(Phase::Views, statement_at(now.part->where, work_.dialect));
    } else if (has_gone && was != before_.end()) {
      note(*now.part, "needs a routine that is not migrated, so it is not there afterwards");
    } else if (!is_same && is_left_alone(*now.part)) {
      note(*now.part, was == before_.end() ? "is new, and is not made" : "differs, and is left as it is");
    }
  }

  std::string owner_of(const Part& part) const {
    const std::vector<Token> tokens = tokens_at(part.where, work_.dialect);
    Cursor cursor(tokens, work_.grammar, {});
    cursor.take_until("on");
    return cursor.accept("on") && cursor.at_name() ? work_.grammar.identity_of(cursor.qualified_name().name) : "";
  }

  static bool is_left_alone(const Part& part) { return !is_one_of(part.noun, {"view", "extension", "collation"}); }

  void note(const Part& part, std::string_view fate) {
    work_.note(Cause::InputIgnored, part.subject, fmt::format("The {} '{}' {}.", part.noun, part.subject, fate),
               part.where);
  }

  Work& work_;
  Things before_;
  Things after_;
  Names gone_;    // the views that are dropped
  Names remade_;  // the tables and views that are made anew
  Names dropped_triggers_;
};

void note_rows(Work& work) {
  const auto statements_of = [](const Catalog& catalog) {
    std::map<std::string, const Aside*> found;
    for (const Aside& aside : catalog.asides()) {
      if (matches_any(aside.what, "INSERT *|UPDATE *|DELETE *|COPY *|MERGE *|REPLACE *|TRUNCATE *"))
        found[aside.what] = &aside;
    }
    return found;
  };
  const auto rest_of = [](const Aside& aside) {
    return std::string_view(aside.where.source->text()).substr(aside.where.offset);
  };
  const auto old = statements_of(work.before);
  for (const auto& [what, now] : statements_of(work.after)) {
    const auto was = old.find(what);
    const bool is_same =
        was != old.end() && was->second->count == now->count &&
        (now->count == 1 ? statement_at(now->where, work.dialect) == statement_at(was->second->where, work.dialect)
                         : rest_of(*now) == rest_of(*was->second));
    if (!is_same)
      work.note(Cause::InputIgnored, "$",
                fmt::format("Rows are not migrated, and NEW's {}s may differ from OLD's.", what), now->where);
  }
}

}  // namespace

std::string statement_at(Span where, const Dialect& dialect) {
  const std::vector<Token> tokens = tokens_at(where, dialect);
  if (tokens.empty()) return "";
  return {tokens.front().text.begin(), tokens.back().text.end()};
}

void write_views(Work& work) {
  ViewWriter(work).write();
  note_rows(work);
}

}  // namespace coremodels::sql::alter
