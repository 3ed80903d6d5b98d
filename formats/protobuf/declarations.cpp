#include "formats/protobuf/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/text/strings.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/outline.hpp"
#include "formats/protobuf/reserved.hpp"

namespace coremodels::protobuf {
namespace {

struct FileOption {
  std::string_view name;
  std::string_view unset{};
};

// Those that decide the names or the form of generated code.
constexpr auto kFileOptions = std::to_array<FileOption>({
    {"cc_enable_arenas", "true"},
    {"cc_generic_services", "false"},
    {"csharp_namespace"},
    {"go_package"},
    {"java_generic_services", "false"},
    {"java_multiple_files", "false"},
    {"java_outer_classname"},
    {"java_package"},
    {"objc_class_prefix"},
    {"optimize_for", "SPEED"},
    {"php_class_prefix"},
    {"php_metadata_namespace"},
    {"php_namespace"},
    {"py_generic_services", "false"},
    {"ruby_package"},
    {"swift_prefix"},
});

using Move = std::pair<std::string, std::string>;  // a package, and its new name

// Files are not known by name, so a package has moved if it alone is gone and one other is new.
std::optional<Move> moved_package(const Outline& before, const Outline& after) {
  const auto only_in = [](const Outline& one, const Outline& other) {
    std::vector<std::string> names;
    for (const auto& [name, files] : one.packages) {
      if (!other.packages.contains(name)) names.push_back(name);
    }
    return names;
  };
  const std::vector<std::string> gone = only_in(before, after);
  const std::vector<std::string> come = only_in(after, before);
  return gone.size() == 1 && come.size() == 1 ? std::optional(Move{gone.front(), come.front()}) : std::nullopt;
}

void note(Facts& facts, std::string key, Value value, Span where) {
  facts.emplace_back(Feature::NativeNote, std::move(value), where, std::move(key));
}

// Leaves the option in one spelling, and only where it says more than its absence.
void settle_option(Facts& facts, const char* name, const std::string& unset, bool applies = true) {
  const Fact* stated = find(facts, Feature::NativeNote, name);
  if (stated == nullptr) return;
  const Span where = stated->where;
  const std::string value = option_in(facts, name);
  std::erase_if(facts, [&](const Fact& fact) { return fact.feature == Feature::NativeNote && fact.key == name; });
  if (applies && value != unset) note(facts, name, value, where);
}

class Speller {
 public:
  Speller(Estate& estate, const Outline& outline, std::optional<Move> move, bool has_several_packages)
      : estate_(estate), outline_(outline), move_(std::move(move)), has_several_packages_(has_several_packages) {}

  void run() {
    for (Type& type : estate_.schema.types) spell_out(type);
    for (const auto& [name, files] : outline_.packages) add_package(name, files);
    for (const auto& [name, service] : outline_.services) add_service(name, service);
    const DatasetsBySubject owners = outline_.extensions.empty() ? DatasetsBySubject() : datasets_by_subject(estate_);
    for (const Outline::Extension& extension : outline_.extensions) {
      const auto owner =
          owners.find(extension.scope == extension.owner ? subject_of(extension.owner) : extension.owner);
      if (owner != owners.end()) estate_.schema.types[owner->second].elements.push_back(element_for(extension));
    }
    std::erase_if(estate_.schema.facts, [](const Fact& fact) {
      const auto is_it = [&](const FileOption& option) { return option.name == fact.key; };
      return fact.feature == Feature::Service || fact.feature == Feature::Extension ||
             fact.feature == Feature::Namespace || std::any_of(kFileOptions.begin(), kFileOptions.end(), is_it);
    });
  }

 private:
  // A move is one finding, and not one more for each thing in the package.
  std::string before_move(const std::string& full_name) const {
    if (!move_) return full_name;
    const auto [package, rest] = outline_.split_package(full_name);
    return package == move_->second &&
                   (!package.empty() || outline_.types.contains(full_name) || outline_.services.contains(full_name))
               ? inside(move_->first, rest)
               : full_name;
  }

  // Where its import was not found, a type is known only as it is spelled.
  std::string name_of_type(const std::string& name) const {
    return outline_.types.contains(name) ? before_move(name) : outline_.split_package(name).second;
  }

  std::string subject_of(const std::string& package) const {
    const std::string& name = move_ && move_->second == package ? move_->first : package;
    return name.empty() ? kPackage : name;
  }

  void spell_out(Type& type) const {
    for (Element& element : type.elements) spell_out(outline_.field_of(element), element);
    Facts reservations = take(type.facts, Feature::Reserved);
    for (std::size_t at = 1; at < reservations.size(); ++at) {
      for (const Value& entry : reservations[at].value.items()) reservations.front().value.push(entry);
    }
    std::erase_if(type.facts, [](const Fact& fact) {
      return fact.feature == Feature::Extension || fact.feature == Feature::Namespace;
    });
    if (!reservations.empty()) type.facts.push_back(std::move(reservations.front()));
    for (const Choice& choice : std::exchange(type.choices, {})) note(type.facts, kOneof, choice.name, choice.where);
    settle_option(type.facts, kNoAccessor, "false");
    if (has_several_packages_ && !type.imported)
      note(type.facts, kFullName, before_move(type.qualified_name()), type.where);
  }

  void spell_out(const Outline::Field& field, Element& element) const {
    const bool is_single = is_one_of(field.label, {"", "optional"});
    element.facts.emplace_back(Feature::NativeType, (is_single ? "" : field.label + " ") + name_of_type(field.type),
                               element.where);
    if (!element.choice.empty()) note(element.facts, kOneofMember, element.choice, element.where);
    if (!has(element.facts, Feature::NativeNote)) return;
    settle_option(element.facts, "json_name", camel_case(element.name, false));
    settle_option(element.facts, "jstype", "JS_NORMAL",
                  is_one_of(field.type, {"int64", "uint64", "sint64", "fixed64", "sfixed64"}));
    settle_option(element.facts, "ctype", "STRING",
                  is_one_of(field.type, {"string", "bytes"}) && !field.label.starts_with("map"));
  }

  Type& add_dataset(const std::string& subject, const char* what, Span where) {
    Type& type = estate_.schema.types[estate_.datasets.emplace_back(Dataset{estate_.schema.add({})}).type];
    type.path = type.name = subject;
    type.where = where;
    type.facts.emplace_back(Feature::Spelling, what, where, kDeclares);
    return type;
  }

  // Each file of the package has to find one with its value, so equal values are counted.
  void add_package(const std::string& name, const std::vector<Outline::File>& files) {
    Type& package = add_dataset(subject_of(name), kPackage, files.front().where);
    note(package.facts, kPackage, name, package.where);
    for (const FileOption& option : kFileOptions) {
      std::map<std::string, int> counts;
      for (const Outline::File& file : files) {
        const std::string value = option_in(file.options, option.name, option.unset);
        const Fact* stated = find(file.options, Feature::NativeNote, option.name);
        const int count = ++counts[value];
        note(package.facts, kFileOption + std::string(option.name),
             fmt::format("'{}'{}", value, count > 1 ? fmt::format(" (in {} files)", count) : ""),
             stated != nullptr ? stated->where : file.where);
      }
    }
  }

  void add_service(const std::string& full_name, const Outline::Service& service) {
    Type& type = add_dataset(service.name, "service", service.where);
    if (has_several_packages_) note(type.facts, kFullName, before_move(full_name), service.where);
    for (const auto& [name, method] : service.methods) {
      Element& rpc = type.elements.emplace_back();
      rpc.name = name;
      rpc.where = service.where;
      note(rpc.facts, "request type", name_of_type(method.request), rpc.where);
      note(rpc.facts, "response type", name_of_type(method.response), rpc.where);
      note(rpc.facts, "request", method.streams_request ? "stream" : "single", rpc.where);
      note(rpc.facts, "response", method.streams_response ? "stream" : "single", rpc.where);
      note(rpc.facts, "idempotency_level", method.idempotency, rpc.where);
    }
  }

  Element element_for(const Outline::Extension& extension) const {
    Element element{.name = extension.field.name, .facts = extension.options};
    element.where = extension.field.where;
    element.facts.emplace_back(Feature::Spelling, "extension", element.where, kDeclares);
    note(element.facts, "extends", fmt::format("{} as {}", extension.extended, extension.field.number), element.where);
    spell_out(extension.field, element);
    return element;
  }

  Estate& estate_;
  const Outline& outline_;
  std::optional<Move> move_;  // on the new side
  bool has_several_packages_;
};

// Old data may hold the number of a field that is gone.
void mark_reused_numbers(const Type& was, Type& now) {
  const auto are_namesakes = [](const Element& one, const Element& other) { return one.name == other.name; };
  if (std::equal(was.elements.begin(), was.elements.end(), now.elements.begin(), now.elements.end(), are_namesakes))
    return;
  Reserved reserved;
  reserved.add_all(was.facts);
  std::map<std::int64_t, std::string> used;
  for (const Element& field : was.elements) used[number_in(field.facts).value_or(0)] = field.name;
  for (Element& field : now.elements) {
    const std::int64_t number = number_in(field.facts).value_or(0);
    if (used.contains(number) || reserved.contains(number))
      field.facts.emplace_back(Feature::Spelling,
                               used.contains(number) ? fmt::format("that of '{}'", used[number]) : "reserved",
                               field.where, kReuses);
  }
}

}  // namespace

void spell_out_declarations(Estate& before, Estate& after) {
  const Outline was(before.schema);
  const Outline now(after.schema);
  for (Type& type : after.schema.types) {
    if (const auto old = was.types.find(type.qualified_name()); old != was.types.end())
      mark_reused_numbers(*old->second, type);
  }
  const bool has_several_packages = was.packages.size() > 1 || now.packages.size() > 1;
  Speller(before, was, std::nullopt, has_several_packages).run();
  Speller(after, now, moved_package(was, now), has_several_packages).run();
}

}  // namespace coremodels::protobuf
