#include "formats/protobuf/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/model/second_core.hpp"
#include "core/text/strings.hpp"
#include "formats/protobuf/alignment.hpp"
#include "formats/protobuf/defaults.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/outline.hpp"
#include "formats/protobuf/reserved.hpp"
#include "formats/protobuf/rules.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

constexpr const char* kDeclares = "declares";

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

// Takes the option out, and returns its value.
std::string take_option(Facts& facts, const char* name, std::string_view unset) {
  std::string value = option_in(facts, name, unset);
  std::erase_if(facts, [&](const Fact& fact) { return fact.feature == Feature::NativeNote && fact.key == name; });
  return value;
}

// All the facts of one kind as one, so that how they are spread over statements is no change.
void add_numbers(Feature feature, const char* key, const std::vector<Value>& lists, Type& type, Span where) {
  Value all;
  for (const Value& list : lists) {
    for (const Value& entry : list.items()) all.push(entry);
  }
  if (!all.is_null()) type.facts.emplace_back(feature, std::move(all), where, key);
}

void gather_numbers(Type& type) {
  const Facts reservations = take(type.facts, Feature::Reserved);
  const Facts extensions = take(type.facts, Feature::Extension);
  add_numbers(Feature::Reserved, "", collect(reservations, &Fact::value), type,
              reservations.empty() ? type.where : reservations.front().where);
  add_numbers(Feature::NativeNote, kExtensionRanges,
              collect(extensions, [](const Fact& fact) { return fact.value["numbers"]; }), type, type.where);
}

// A member for each number, with all the names that it has.
void spell_out_values(Type& type) {
  std::map<std::int64_t, std::vector<Term>> by_number;
  for (Term& term : std::exchange(type.terms, {}))
    by_number[number_in(term.facts).value_or(0)].push_back(std::move(term));
  type.kind = Type::Kind::Record;
  for (auto& [number, terms] : by_number) {
    std::vector<std::string> names = collect(terms, &Term::name);
    std::sort(names.begin(), names.end());
    Element& value =
        type.elements.emplace_back(Element{.name = names.front(), .facts = std::move(terms.front().facts)});
    value.where = terms.front().where;
    note(value.facts, kDeclaredName, join(names, ", "), value.where);
    Declaration{.what = "value", .name = join(names, ", "), .slot = std::to_string(number)}.add_to(value);
  }
}

class Speller {
 public:
  Speller(Estate& estate, const Outline& outline, std::optional<Move> move, bool has_several_packages)
      : estate_(estate), outline_(outline), move_(std::move(move)), has_several_packages_(has_several_packages) {}

  void run() {
    const TypeId declared = estate_.schema.types.size();
    for (Type& type : estate_.schema.types) spell_out(type);
    for (const auto& [name, files] : outline_.packages) add_package(name, files);
    for (const auto& [name, service] : outline_.services) add_service(name, service);
    const DatasetsBySubject owners = outline_.extensions.empty() ? DatasetsBySubject() : datasets_by_subject(estate_);
    for (const Outline::Extension& extension : outline_.extensions) {
      const auto owner =
          owners.find(extension.scope == extension.owner ? subject_of(extension.owner) : extension.owner);
      if (owner != owners.end()) estate_.schema.types[owner->second].elements.push_back(element_for(extension));
    }
    // Last, because defaults are looked up in them.
    for (TypeId id = 0; id < declared; ++id) {
      if (estate_.schema.types[id].is(Type::Kind::Taxonomy)) spell_out_values(estate_.schema.types[id]);
    }
    std::erase_if(estate_.schema.facts, [](const Fact& fact) {
      const auto is_it = [&](const FileOption& option) { return option.name == fact.key; };
      return fact.feature == Feature::Service || fact.feature == Feature::Extension ||
             fact.feature == Feature::Namespace || Features::is_set_by(fact) ||
             std::any_of(kFileOptions.begin(), kFileOptions.end(), is_it);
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
    const Features features(type.facts);
    for (Element& element : type.elements) {
      const Outline::Field field = outline_.field_of(element, features);
      spell_out(field, {.what = "field", .slot = std::to_string(field.number)}, features, element);
    }
    gather_numbers(type);
    std::erase_if(type.facts,
                  [](const Fact& fact) { return fact.feature == Feature::Namespace || Features::is_set_by(fact); });
    for (const Choice& choice : std::exchange(type.choices, {})) note(type.facts, kOneof, choice.name, choice.where);
    if (take_option(type.facts, kNoAccessor, "false") != "false") note(type.facts, kNoAccessor, "true", type.where);
    const bool is_enum = type.is(Type::Kind::Taxonomy);
    note(type.facts, kTypeKind, is_enum ? "enum" : "message", type.where);
    note(type.facts, kJsonFormat, features[kJsonFormat], type.where);
    if (is_enum) note(type.facts, kEnumType, features[kEnumType], type.where);
    if (has_several_packages_ && !type.imported)
      note(type.facts, kFullName, before_move(type.qualified_name()), type.where);
  }

  void spell_out(const Outline::Field& field, Declaration declared, const Features& around, Element& element) const {
    Facts& facts = element.facts;
    const auto say = [&](const char* key, std::string_view value, std::string_view unset = "") {
      if (value != unset) note(facts, key, value, element.where);
    };
    const Features features = around.under(facts);
    const auto named = outline_.types.find(field.type);
    const bool is_single = !is_one_of(field.label, {"repeated", "map"});
    const std::string fallback = effective_default(
        facts, field.type, field.kind == "enum" && named != outline_.types.end() ? named->second : nullptr);
    declared.name = field.name;
    declared.label = field.label;
    declared.type = name_of_type(field.type);
    declared.kind = field.kind;
    declared.key = field.key;
    declared.says_required = find(facts, Feature::Spelling, kRequiredLabel) != nullptr;
    declared.json_name = take_option(facts, "json_name", camel_case(field.name, false));
    const std::string js_type = take_option(facts, "jstype", "JS_NORMAL");
    const std::string cpp_type = take_option(facts, "ctype", features[kCppString]);
    take_option(facts, kDefault, "");
    std::erase_if(facts,
                  [](const Fact& fact) { return fact.feature == Feature::Default || Features::is_set_by(fact); });

    say(kDeclaredName, field.name);
    say(kDeclaredType,
        field.label == "map"
            ? fmt::format("map<{}, {}>", field.key, declared.type)
            : std::string(trim(field.label + (field.kind == "group" ? " group " : " ") + declared.type)));
    say(kOneofMember, element.choice);
    say("json_name", declared.json_name, camel_case(field.name, false));
    if (is_single) say(kDefault, fallback);
    if (is_one_of(field.kind, {"int64", "uint64", "sint64", "fixed64", "sfixed64"}))
      say("jstype", js_type, "JS_NORMAL");
    if (is_one_of(field.kind, {"string", "bytes"}) && field.label != "map") say("ctype", cpp_type, "STRING");
    if (field.kind == "string" || field.key == "string") {
      say(kUtf8, features[kUtf8], "VERIFY");
      if (features[kUtf8] != "VERIFY" && features[kJavaUtf8] != "VERIFY") say(kJavaUtf8, "NONE");
    }
    declared.add_to(element);

    // The shape is left to lead on to the field's type.
    const Shape& held = element.shape.is_container() ? element.shape.item() : element.shape;
    element.shape = held.is(Shape::Kind::Reference) ? Shape::reference(held.target, held.where) : Shape();
    element.required = false;
    element.choice.clear();
  }

  Type& add_dataset(const std::string& subject, const char* what, Span where) {
    Type& type = estate_.schema.types[estate_.datasets.emplace_back(Dataset{estate_.schema.add({})}).type];
    type.path = type.name = subject;
    type.where = where;
    note(type.facts, kTypeKind, what, where);
    return type;
  }

  // Each file of the package has to find one with its value, so equal values are counted.
  void add_package(const std::string& name, const std::vector<Outline::File>& files) {
    Type& package = add_dataset(subject_of(name), kPackage, files.front().where);
    note(package.facts, kPackage, name, package.where);
    const auto is_checked = [](const Outline::File& file) { return !Rules::among(file.options).is_ignored; };
    const Outline::File* checked = find_where(files, is_checked);
    package.facts.push_back(Rules::among((checked != nullptr ? *checked : files.front()).options).to_fact());
    std::map<std::pair<std::string, std::string>, int> counts;
    const auto say = [&](const std::string& option, const std::string& value, Span where) {
      const int count = ++counts[{option, value}];
      note(package.facts, kFileOption + option,
           fmt::format("'{}'{}", value, count > 1 ? fmt::format(" (in {} files)", count) : ""), where);
    };
    for (const Outline::File& file : files) {
      if (!is_checked(file)) continue;
      say(kSyntax, file.syntax.family(), file.where);
      for (const FileOption& option : kFileOptions) {
        const Fact* stated = find(file.options, Feature::NativeNote, option.name);
        say(std::string(option.name), option_in(file.options, option.name, option.unset),
            stated != nullptr ? stated->where : file.where);
      }
    }
  }

  void add_service(const std::string& full_name, const Outline::Service& service) {
    Type& type = add_dataset(service.name, "service", service.where);
    append(type.facts, service.rules);
    if (has_several_packages_) note(type.facts, kFullName, before_move(full_name), service.where);
    for (const auto& [name, method] : service.methods) {
      Element& rpc = type.elements.emplace_back();
      rpc.name = name;
      rpc.where = service.where;
      Declaration{.what = "RPC", .name = name, .slot = name}.add_to(rpc);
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
    element.facts.emplace_back(Feature::Number, extension.field.number, element.where);
    const std::string extended = name_of_type(extension.extended);
    note(element.facts, "extends", extended, element.where);
    spell_out(extension.field, {.what = "extension", .slot = fmt::format("{} {}", extended, extension.field.number)},
              extension.features, element);
    return element;
  }

  Estate& estate_;
  const Outline& outline_;
  std::optional<Move> move_;  // on the new side
  bool has_several_packages_;
};

}  // namespace

Declaration Declaration::of(const Element& member) {
  const std::vector<Value>& parts = find(member.facts, Feature::Spelling, kDeclares)->value.items();
  return {parts[0].text(),    parts[1].text(),    parts[2].text(),     parts[3].text(),
          parts[4].text(),    parts[5].text(),    parts[6].text(),     parts[7].text(),
          parts[8].is_true(), parts[9].is_true(), parts[10].is_true(), parts[11].is_true()};
}

void Declaration::add_to(Element& member) const {
  std::erase_if(member.facts, [](const Fact& fact) { return fact.feature == Feature::Spelling; });
  member.facts.emplace_back(Feature::Spelling,
                            Value::array({what, name, slot, label, type, kind, key, json_name, says_required,
                                          has_number_reserved, has_name_reserved, widens_its_enum}),
                            member.where, kDeclares);
}

std::string declared_as(const Type& type) { return find(type.facts, Feature::NativeNote, kTypeKind)->value.text(); }

void spell_out_declarations(Estate& before, Estate& after) {
  drop_unchanged_fields(before.schema, after.schema);
  const Outline was(before.schema);
  const Outline now(after.schema);
  const bool has_several_packages = was.packages.size() > 1 || now.packages.size() > 1;
  const std::optional<Move> move = moved_package(was, now);
  side_by_side(
      after.schema, [&] { Speller(before, was, std::nullopt, has_several_packages).run(); },
      [&] { Speller(after, now, move, has_several_packages).run(); });
  pair_by_number(before, after);
}

}  // namespace coremodels::protobuf
