#pragma once

#include <cstdint>
#include <deque>
#include <unordered_map>

#include "core/text/limits.hpp"
#include "formats/linkml/document.hpp"
#include "formats/linkml/hierarchy.hpp"
#include "formats/linkml/keys.hpp"

namespace coremodels::linkml {

// What a slot is in one class, and in each heir that leaves it so.
struct InducedSlot {
  std::string_view name;
  Span where{};
  std::size_t owner = 0;
  Definition definition{};              // the nearest attribute, else the shared slot; empty if there is neither
  std::vector<const Member*> usages{};  // the nearest first
  bool is_attribute = false;
  Keys keys{};
};

struct InducedClass {
  std::vector<const InducedSlot*> slots;
  std::unordered_map<std::string_view, const InducedSlot*> by_name;
  const InducedSlot* identifier = nullptr;
  const InducedSlot* key = nullptr;

  const InducedSlot* find(std::string_view name) const;
};

// Works out the slots of each class. A slot's owner is the class that must declare it for the model's rule of
// inheritance to give the same result as LinkML's.
class Inducer {
 public:
  explicit Inducer(const Document& document);

  const InducedClass& operator[](std::size_t at) const { return classes_[at]; }
  Hierarchy& hierarchy() { return class_hierarchy_; }
  // A shared slot outside any class.
  InducedSlot alone(std::size_t slot);
  bool is_applied(const Member& usage) const { return applied_.contains(&usage); }

 private:
  enum class Progress : std::uint8_t { Pending, Active, Done };

  void induce(std::size_t at);
  std::vector<InducedSlot> gather(std::size_t at);
  const InducedSlot* inherited_as_it_is(const InducedSlot& slot);
  Keys merge_keys(const InducedSlot& slot);
  std::vector<const Value*> parent_slots(const InducedSlot& slot);

  const Document& document_;
  Hierarchy class_hierarchy_;
  Hierarchy slot_hierarchy_;
  std::vector<InducedClass> classes_;
  std::vector<Progress> progress_;
  std::deque<InducedSlot> declared_;
  std::unordered_set<const Member*> applied_;
  GrowthBudget growth_;
  int depth_ = 0;
};

// The names under `mixins`, then the one under `is_a`.
std::vector<const Value*> parent_names(const Value& body);

}  // namespace coremodels::linkml
