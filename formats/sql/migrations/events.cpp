// From the journal to facts: what each statement touched, and whose rows did not reach the end.
#include "formats/sql/migrations/history.hpp"
#include "formats/sql/migrations/run.hpp"

namespace coremodels::sql::migrations {
namespace {

using Deed = Journal::Deed;
using Thing = Journal::Thing;

class Chronicle {
 public:
  Chronicle(const Catalog& catalog, const std::vector<std::string>& steps)
      : catalog_(catalog), journal_(catalog.journal), steps_(steps) {}

  Facts write() {
    for (const Journal::Event& event : journal_.events()) {
      event_ = &event;
      const auto [table, column] = event.thing;
      if (event.deed == Deed::Failed) {
        add({EventFact::kFailed,
             table != nullptr ? std::vector{table->name} : std::vector<std::string>(),
             {},
             event.text});
        continue;
      }
      if (table->is_temporary || table->is(Object::Kind::Sequence)) continue;
      add({EventFact::kAltered, names_of({table, 0}, table->name),
           column != 0 ? names_of(event.thing, last_name_of(event)) : std::vector<std::string>()});
      if (event.deed == Deed::Emptied && table->is(Object::Kind::Table) && !steps_.empty())
        column == 0 ? follow_table(*table) : follow_column(*table);
    }
    return std::move(facts_);
  }

 private:
  static std::string last_name_of(const Journal::Event& event) {
    const ColumnDefinition* column = event.thing.first->column(event.thing.second);
    return column != nullptr ? column->name : event.text;
  }

  std::vector<std::string> names_of(Thing thing, const std::string& last) const {
    std::vector<std::string> names = journal_.former_names_of(thing);
    names.push_back(last);
    return names;
  }

  std::string step_named(std::size_t step) const { return step > 0 && step <= steps_.size() ? steps_[step - 1] : ""; }
  void add(const EventFact::Parts& parts) {
    facts_.push_back(EventFact::make(step_named(event_->step), parts, event_->where));
  }

  void add_loss(const Object& table, std::vector<std::string> column, const Journal::Name& name) {
    add({EventFact::kLost, {table.name}, std::move(column), "", step_named(name.since), step_named(name.until)});
  }

  void follow_table(const Object& table) {
    for (const Journal::Name& name : journal_.names_of({&table, 0}, table.name, event_->step)) {
      const Object* heir = catalog_.find_relation({table.scope, name.text});
      if (heir == nullptr) continue;
      const Journal::Copies& copies = journal_.copies_in({heir, 0});
      const auto copy = copies.find({&table, 0});
      if (copy == copies.end()) add_loss(*heir, {}, name);
      if (copy != copies.end() && !copy->second.empty()) follow_copy(table, *heir, copy->second, name.until);
    }
  }

  void follow_copy(const Object& table, const Object& heir, const std::set<std::string>& filled, std::size_t until) {
    for (const ColumnDefinition* column : table.live_columns()) {
      const std::string identity = catalog_.grammar().identity_of(column->name);
      const auto namesake = heir.column_named.find(identity);
      // It may have been added after the copy, or be worked out anew.
      if (namesake == heir.column_named.end() || filled.contains(identity) ||
          !heir.column(namesake->second)->formula.is_empty() ||
          !journal_.former_names_of({&heir, namesake->second}).empty())
        continue;
      add_loss(heir, {column->name}, journal_.names_of({&table, column->id}, column->name, until).back());
    }
  }

  void follow_column(const Object& table) {
    const Object* last = table.is_dropped ? catalog_.find_relation({table.scope, table.name}) : &table;
    if (last == nullptr) return;
    for (const Journal::Name& name : journal_.names_of(event_->thing, event_->text, event_->step)) {
      const auto heir = last->column_named.find(catalog_.grammar().identity_of(name.text));
      if (heir == last->column_named.end() || !last->column(heir->second)->formula.is_empty()) continue;
      if (!journal_.copies_in({last, heir->second}).contains(event_->thing)) add_loss(*last, {name.text}, name);
    }
  }

  const Catalog& catalog_;
  const Journal& journal_;
  const std::vector<std::string>& steps_;
  const Journal::Event* event_ = nullptr;
  Facts facts_;
};

}  // namespace

Facts events_of(const Catalog& catalog, const std::vector<std::string>& steps) {
  return Chronicle(catalog, steps).write();
}

}  // namespace coremodels::sql::migrations
