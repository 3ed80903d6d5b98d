#include "core/transform/plan/check.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/model/ancestry.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "core/transform/plan/document.hpp"
#include "core/transform/plan/new_names.hpp"

namespace coremodels {
namespace {

using Kind = Operation::Kind;

std::string_view noun_for(const Entry& entry) {
  return entry.is_element() ? "an element" : entry.is_taxonomy() ? "a taxonomy" : "a type";
}

bool is_of_kind(const Entry& entry, Kind kind) {
  return kind == Kind::Drop ||
         (entry.is_element() ? kind == Kind::ElementMapping
                             : kind == (entry.is_taxonomy() ? Kind::TaxonomyMapping : Kind::TypeMapping));
}

bool allows(Transform::Count count, std::size_t given) {
  return count == Transform::Count::One ? given == 1 : given > 1;
}

// The operation that does something to each entry of a catalogue, if any does.
class OperationsByEntry {
 public:
  explicit OperationsByEntry(const Catalogue& catalogue) : catalogue_(catalogue), marks_(catalogue.entries().size()) {}
  const Operation*& operator[](const Entry& entry) { return marks_[catalogue_.place_of(entry)]; }

 private:
  const Catalogue& catalogue_;
  std::vector<const Operation*> marks_;
};

class PlanChecker {
 public:
  PlanChecker(const Plan& plan, const Sides& sides)
      : plan_(plan),
        source_(sides.source),
        hint_(sides.hint),
        mapped_(source_),
        dropped_(source_),
        written_(hint_ != nullptr ? *hint_ : source_) {}

  std::vector<Step> run() {
    auto steps = collect<Step>(plan_, [&](const Operation& operation) { return bind(operation); });
    check_coverage();
    hint_ != nullptr ? check_against_hint(steps) : check_in_place(steps);
    return steps;
  }

 private:
  std::string path_of(const Operation& operation) const {
    return operation.path.empty() ? fmt::format("$.operations[{}]", &operation - plan_.data()) : operation.path;
  }

  [[noreturn]] void refuse_at(const Operation& operation, const std::string& why) const {
    refuse(operation.where, path_of(operation), why);
  }

  const Entry& look_up(const Catalogue& catalogue, const std::string& id, const Operation& operation) const {
    const Entry* entry = catalogue.find(id);
    if (entry == nullptr) {
      refuse_at(operation, fmt::format("Unknown id. The {} {}", &catalogue == hint_ ? "hint" : "source",
                                       catalogue.explain_missing(id)));
    }
    if (!is_of_kind(*entry, operation.kind)) {
      refuse_at(operation,
                fmt::format("'{}' is {}, which no {} takes.", id, noun_for(*entry), name_of(operation.kind)));
    }
    return *entry;
  }

  Step bind(const Operation& operation) {
    Step step{.operation = &operation};
    if (operation.kind == Kind::ElementMapping) step.transform = &transform_of(operation);
    if (operation.kind == Kind::TaxonomyMapping && !is_one_of(operation.how, {"", kInlineEnum, kPlainText})) {
      refuse_at(operation,
                fmt::format("Unknown treatment '{}'. Use: {} | {}.", operation.how, kInlineEnum, kPlainText));
    }
    for (const std::string& id : operation.sources) {
      const Entry& entry = *step.sources.emplace_back(&look_up(source_, id, operation));
      const bool is_drop = operation.kind == Kind::Drop;
      if (const Operation* other = is_drop ? mapped_[entry] : dropped_[entry]) {
        refuse_at(operation, fmt::format("'{}' is both mapped and dropped; see {}.", id, path_of(*other)));
      }
      (is_drop ? dropped_ : mapped_)[entry] = &operation;
    }
    for (const std::string& id : operation.targets) hint_ != nullptr ? bind_target(id, step) : name_target(id, step);
    if (step.transform != nullptr) check_types(step);
    return step;
  }

  const Transform& transform_of(const Operation& operation) const {
    const Transform* transform = find_transform(operation.how);
    if (transform == nullptr) {
      const auto names = collect<std::string>(all_transforms(), &Transform::name);
      refuse_at(operation, fmt::format("Unknown transform '{}'. Use: {}.{}", operation.how, join(names, " | "),
                                       did_you_mean(operation.how, names)));
    }
    if (!allows(transform->sources, operation.sources.size()) ||
        !allows(transform->targets, operation.targets.size())) {
      refuse_at(operation, fmt::format("Wrong arity: '{}' maps {} source(s) to {} target(s), not {} to {}.",
                                       transform->name, words_for(transform->sources), words_for(transform->targets),
                                       operation.sources.size(), operation.targets.size()));
    }
    return *transform;
  }

  void bind_target(const std::string& id, Step& step) {
    const Entry& entry = *step.targets.emplace_back(&look_up(*hint_, id, *step.operation));
    step.names.push_back(entry.name());
    const Operation*& writer = written_[entry];
    // Several enums may share the hint's one: only the fields that have them hold data.
    if (writer != nullptr && !entry.is_taxonomy()) refuse_twice(*step.operation, entry.path(), *writer);
    writer = step.operation;
  }

  [[noreturn]] void refuse_twice(const Operation& one, const std::string& target, const Operation& other) const {
    // The fault is with what somebody wrote, not with what was carried over.
    const bool blames_other = one.path.empty() && !other.path.empty();
    const Operation& second = blames_other ? one : other;
    refuse_at(blames_other ? other : one,
              fmt::format("The target '{}' is written twice; {}.", target,
                          second.path.empty() ? fmt::format("'{}' is carried over to it", second.sources.front())
                                              : "see " + second.path));
  }

  void name_target(const std::string& id, Step& step) const {
    const Entry& source = step.source();
    if (!source.is_element()) {
      const std::string& label = step.kind() == Kind::TypeMapping ? step.operation->how : "";
      step.names.push_back(!label.empty() ? label : source_.find(id) == &source ? source.name() : id);
      return;
    }
    const std::optional<std::string> name =
        id == source.id ? source.name() : name_from_target_id(id, source.type_id, source_);
    const bool is_of_one_type =
        std::ranges::all_of(step.sources, [&](const Entry* other) { return other->type == source.type; });
    if (!name || !is_of_one_type) {
      refuse_at(*step.operation,
                fmt::format("Without a hint a field stays in its type, so the sources and '{}' must all be of '{}'.",
                            id, source.type->path));
    }
    if (name->empty() && id != source.id) refuse_at(*step.operation, "The target has no name.");
    step.names.push_back(*name);
  }

  void check_types(const Step& step) const {
    if (hint_ == nullptr && is_identity(*step.transform)) return;
    const Shape text = Shape::of({}, {});
    auto targets = collect<Typed>(step.targets, [&](const Entry* target) {
      return Typed{hint_->schema(), target->element->shape};
    });
    if (hint_ == nullptr)
      targets.push_back({source_.schema(), step.transform->gives_text ? text : step.source().element->shape});
    for (const Entry* entry : step.sources) {
      const Typed source{source_.schema(), entry->element->shape};
      for (const Typed& target : targets) {
        if (step.transform->connects(source, target)) continue;
        const Transform* other =
            step.sources.size() + step.names.size() == 2 ? simplest_transform(source, target) : nullptr;
        refuse_at(*step.operation,
                  fmt::format("The types do not connect: '{}' is {} and its target is {}, but '{}' {}.{}",
                              entry->path(), source.schema.describe(source.shape), target.schema.describe(target.shape),
                              step.transform->name, step.transform->rule,
                              other != nullptr ? fmt::format(" Use '{}'.", other->name) : ""));
      }
    }
  }

  // What a plan does not mention would be lost or kept by chance.
  void check_coverage() {
    constexpr std::size_t kMostNamed = 20;
    std::vector<std::string> missed;
    for (const Entry& entry : source_.entries()) {
      const bool is_covered =
          mapped_[entry] != nullptr || dropped_[entry] != nullptr || dropped_[source_.type(entry.type_id)] != nullptr;
      if (!is_covered) missed.push_back(entry.path());
    }
    if (missed.empty()) return;
    const std::size_t count = missed.size();
    missed.resize(std::min(count, kMostNamed));
    refuse({}, "$.operations",
           fmt::format("The source has {} new thing(s) that the plan neither maps nor drops: {}.", count,
                       join(missed, ", ")));
  }

  void check_against_hint(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      for (const Entry* target : step.targets) {
        if (written_[hint_->type(target->type_id)] == nullptr) {
          refuse_at(*step.operation, fmt::format("No TypeMapping has the target '{}', which '{}' is in.",
                                                 target->type->path, target->path()));
        }
        if (step.kind() != Kind::TypeMapping) continue;
        for (const Entry& element : hint_->elements(target->type_id)) {
          if (written_[element] != nullptr || !needs_source(*element.element)) continue;
          refuse_at(
              *step.operation,
              fmt::format("The required target '{}' has no source. Map a field to it with a guide.", element.path()));
        }
      }
    }
  }

  void check_in_place(const std::vector<Step>& steps) {
    const bool is_changed = !std::ranges::all_of(steps, [](const Step& step) { return step.changes_nothing(); });
    std::map<std::pair<TypeId, std::string_view>, const Operation*> writers;
    for (const Step& step : steps) {
      if (step.kind() == Kind::Drop) continue;
      const Entry& source = step.source();
      if (!source.is_element() || !is_changed) {
        if (const Operation* other = std::exchange(written_[source], step.operation))
          refuse_twice(*step.operation, source.path(), *other);
      }
      if (!is_changed) continue;
      check_what_it_uses(step);
      for (const std::string& name : step.names) {
        if (!source.is_element()) continue;
        const auto [entry, is_new] = writers.try_emplace({source.type_id, name}, step.operation);
        if (!is_new) refuse_twice(*step.operation, source.type->path + "." + name, *entry->second);
      }
    }
    if (is_changed) check_inherited_names(steps, writers);
  }

  // A new name must be free in each record that inherits from the same type, or that it inherits from.
  void check_inherited_names(const std::vector<Step>& steps, const auto& writers) const {
    const std::vector<std::vector<TypeId>> heirs = heirs_by_ancestor(source_.schema());
    for (const Step& step : steps) {
      if (step.kind() != Kind::ElementMapping || step.changes_nothing()) continue;
      const TypeId owner = step.source().type_id;
      std::set<TypeId> relatives;
      for (const TypeId heir : heirs[owner]) {
        for (const TypeId id : ancestry_of(source_.schema(), heir)) relatives.insert(id);
      }
      relatives.erase(owner);
      for (const TypeId relative : relatives) {
        for (const std::string& name : step.names) {
          const auto other = writers.find({relative, name});
          // The same field, declared again, may take the same name.
          if (other == writers.end() || source_.find(other->second->sources.front())->name() == step.source().name())
            continue;
          refuse_twice(*step.operation, fmt::format("{}.{}", step.source().type->path, name), *other->second);
        }
      }
    }
  }

  void check_what_it_uses(const Step& step) {
    const Entry& user = step.source();
    const auto check = [&](const Entry& used) {
      if (const Operation* drop = dropped_[used]) {
        refuse_at(*drop, fmt::format("'{}' is still needed by '{}'. Drop that too.", used.path(), user.path()));
      }
    };
    check(source_.type(user.type_id));
    if (step.transform != nullptr && step.transform->gives_text) return;
    walk(user.is_element() ? user.element->shape : user.type->aliased, [&](const Shape& shape) {
      if (shape.is(Shape::Kind::Reference)) check(source_.type(shape.target));
    });
  }

  const Plan& plan_;
  const Catalogue& source_;
  const Catalogue* hint_;
  OperationsByEntry mapped_;
  OperationsByEntry dropped_;
  OperationsByEntry written_;
};

}  // namespace

bool Step::changes_nothing() const {
  if (kind() == Kind::Drop || names.front() != source().name()) return false;
  return transform != nullptr ? is_identity(*transform)
                              : kind() != Kind::TaxonomyMapping || operation->how != kPlainText;
}

std::vector<Step> check_plan(const Plan& plan, const Sides& sides) { return PlanChecker(plan, sides).run(); }

bool needs_source(const Element& target) {
  // A field with a wire number reads as zero when it is not set.
  return target.always_has_value() && !has(target.facts, Feature::Default) && !has(target.facts, Feature::Generated) &&
         !has(target.facts, Feature::Number);
}

}  // namespace coremodels
