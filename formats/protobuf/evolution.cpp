// The changes that break generated code or encoded data: the default rules of `buf breaking`, under their names there.
#include <fmt/core.h>

#include <array>
#include <set>

#include "core/compare/compare.hpp"
#include "core/text/strings.hpp"
#include "formats/protobuf/names.hpp"
#include "formats/protobuf/outline.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/protobuf/reserved.hpp"

namespace coremodels::protobuf {
namespace {

using Kind = Change::Kind;
using Field = Outline::Field;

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

template <class Map, class Key>
auto found_in(const Map& map, const Key& key) {
  const auto entry = map.find(key);
  return entry != map.end() ? entry->second : typename Map::mapped_type{};
}

Reserved reserved_in(const Type& type) {
  Reserved reserved;
  reserved.add_all(type.facts);
  return reserved;
}

std::string declaration_of(const Field& field) { return field.label + (field.label.empty() ? "" : " ") + field.type; }

class Rules {
 public:
  Rules(const Schema& before, const Schema& after) : old_(before), new_(after) {}

  std::vector<Change> run() && {
    find_moved_package();
    for (const auto& [package, files] : old_.packages) check_package(package, files);
    for (const Type& type : old_.schema.types) check_type(type);
    for (const auto& [name, service] : old_.services) check_service(name, service);
    check_extensions();
    return std::move(changes_);
  }

 private:
  struct Place {
    std::string dataset;
    std::string field;
    Span where;

    Place at(const std::string& name, Span there) const { return {dataset, subject_part(name), there}; }
  };

  void report(Kind kind, const Place& place, std::string_view rule, const std::string& detail) {
    changes_.push_back({kind, place.dataset, place.field, fmt::format("{} ({})", detail, rule), place.where});
  }

  void expect_same(const std::string& was, const std::string& now, const Place& place, std::string_view rule,
                   std::string_view what) {
    if (was == now) return;
    report(Kind::DefinitionChanged, place, rule,
           fmt::format("{}: '{}' → '{}'. Existing clients depend on it; restore it.", what, was, now));
  }

  // Files are not known by name, so a package has moved if it alone is gone and one other is new.
  void find_moved_package() {
    const auto only_in = [](const Outline& one, const Outline& other) {
      std::vector<std::string> names;
      for (const auto& [name, files] : one.packages) {
        if (!other.packages.contains(name)) names.push_back(name);
      }
      return names;
    };
    const std::vector<std::string> gone = only_in(old_, new_);
    const std::vector<std::string> come = only_in(new_, old_);
    if (gone.size() == 1 && come.size() == 1) moved_ = {gone.front(), come.front()};
  }

  // A move is one finding, and not one more for each thing in the package.
  std::string after_move(const std::string& full_name) const {
    const auto [package, rest] = old_.split_package(full_name);
    return moved_ && moved_->first == package ? inside(moved_->second, rest) : full_name;
  }

  bool is_same_type(const std::string& was, const std::string& now) const {
    if (was == now || after_move(was) == now) return true;
    // Where its import was not found, a type is known only as it is spelled.
    const bool are_known = old_.types.contains(was) && new_.types.contains(now);
    return !are_known && old_.split_package(was).second == new_.split_package(now).second;
  }

  static std::string subject_of(const std::string& package) { return package.empty() ? "package" : package; }

  void check_package(const std::string& package, const std::vector<Outline::File>& before) {
    const auto after = new_.packages.find(moved_ && moved_->first == package ? moved_->second : package);
    if (after == new_.packages.end()) {
      return report(Kind::DefinitionChanged, {subject_of(package), "", new_.start}, "FILE_SAME_PACKAGE",
                    "No file has the package any more. Existing clients depend on it; restore it.");
    }
    expect_same(package, after->first, {subject_of(package), "", after->second.front().where}, "FILE_SAME_PACKAGE",
                "The package");
    for (const FileOption& option : kFileOptions) check_file_option(option, package, before, after->second);
  }

  // Each file of the package has to find one with its value.
  void check_file_option(const FileOption& option, const std::string& package, const std::vector<Outline::File>& before,
                         const std::vector<Outline::File>& after) {
    std::multimap<std::string, Span> unpaired;
    for (const Outline::File& file : after) {
      const Fact* stated = find(file.options, Feature::NativeNote, option.name);
      unpaired.emplace(option_in(file.options, option.name, option.unset),
                       stated != nullptr ? stated->where : file.where);
    }
    std::vector<std::string> lost;
    for (const Outline::File& file : before) {
      std::string value = option_in(file.options, option.name, option.unset);
      if (!unpaired.extract(value)) lost.push_back(std::move(value));
    }
    auto heir = unpaired.begin();
    for (auto value = lost.begin(); value != lost.end() && heir != unpaired.end(); ++value, ++heir) {
      expect_same(*value, heir->first, {subject_of(package), "", heir->second}, "FILE_SAME_" + upper_case(option.name),
                  fmt::format("The option {}", option.name));
    }
  }

  void check_type(const Type& was) {
    const std::string name = was.qualified_name();
    const Type* now = found_in(new_.types, was.imported ? name : after_move(name));
    const bool is_enum = was.is(Type::Kind::Taxonomy);
    if (now != nullptr && now->kind == was.kind && (was.imported || !now->imported)) {
      const Place place{now->path, "", now->where};
      is_enum ? check_enum(was, *now, place) : check_message(was, *now, place);
      return check_reservations(was, *now, place);
    }
    if (was.imported) return;  // its own file says whether it is gone
    const Type* around = found_in(new_.types, was.scope);
    report(Kind::DatasetRemoved, {was.path, "", around != nullptr ? around->where : new_.start},
           is_enum ? "ENUM_NO_DELETE" : "MESSAGE_NO_DELETE",
           fmt::format("Code that uses the {} no longer compiles. Keep it in this file, and mark it deprecated.",
                       is_enum ? "enum" : "message"));
  }

  void check_reservations(const Type& was, const Type& now, const Place& place) {
    const Reserved before = reserved_in(was);
    const Reserved after = reserved_in(now);
    std::vector<std::string> lost;
    for (const auto& [to, from] : before.ranges) {
      if (!after.covers(from, to)) lost.push_back(from == to ? std::to_string(to) : fmt::format("{} to {}", from, to));
    }
    for (const std::string& name : before.names) {
      if (!after.names.contains(name)) lost.push_back(fmt::format("'{}'", name));
    }
    if (lost.empty()) return;
    const char* rule = was.is(Type::Kind::Taxonomy) ? "RESERVED_ENUM_NO_DELETE" : "RESERVED_MESSAGE_NO_DELETE";
    report(Kind::DefinitionChanged, place, rule,
           fmt::format("No longer reserved: {}. Old data may hold them; restore the reservation.", join(lost, ", ")));
    for (const Element& field : now.elements) {
      const std::int64_t number = number_in(field.facts).value_or(0);
      if (!before.contains(number)) continue;
      report(Kind::NumberChanged, place.at(field.name, field.where), rule,
             fmt::format("The number {} was reserved, and old data may hold it. Use a new number.", number));
    }
  }

  void check_enum(const Type& was, const Type& now, const Place& place) {
    std::map<std::int64_t, const Term*> by_number;
    std::map<std::string_view, const Term*> by_name;
    for (const Term& term : now.terms) {
      by_number.emplace(number_in(term.facts).value_or(0), &term);
      by_name.emplace(term.name, &term);
    }
    for (const Term& term : was.terms) {
      const std::int64_t number = number_in(term.facts).value_or(0);
      const Term* namesake = found_in(by_name, term.name);
      const Term* heir = found_in(by_number, number);
      if (namesake != nullptr && number_in(namesake->facts) == number) continue;
      const char* rule = heir != nullptr ? "ENUM_VALUE_SAME_NAME" : "ENUM_VALUE_NO_DELETE";
      if (namesake != nullptr) {
        report(Kind::NumberChanged, {place.dataset, "", namesake->where}, rule,
               fmt::format("{}: {} → {}. The number is what the data holds; restore it.", term.name, number,
                           number_in(namesake->facts).value_or(0)));
      } else {
        report(Kind::EnumNarrowed, {place.dataset, "", heir != nullptr ? heir->where : place.where}, rule,
               fmt::format("{} = {} is {}. Keep the value, and mark it deprecated.", term.name, number,
                           heir != nullptr ? "now named " + heir->name : "gone"));
      }
    }
  }

  void check_message(const Type& was, const Type& now, const Place& place) {
    const std::vector<Field> fields = new_.fields_of(now);
    std::map<std::int64_t, const Field*> by_number;
    std::map<std::string_view, const Field*> by_name;
    for (const Field& field : fields) by_number[field.number] = by_name[field.name] = &field;
    for (const Field& field : old_.fields_of(was)) {
      const Field* heir = found_in(by_number, field.number);
      const Field* namesake = found_in(by_name, field.name);
      heir != nullptr&& heir == namesake ? check_field(field, *heir, place.at(heir->name, heir->where))
                                         : report_displaced(field, heir, namesake, place);
    }
    std::set<std::string_view> oneofs;
    for (const Choice& choice : now.choices) oneofs.insert(choice.name);
    for (const Choice& choice : was.choices) {
      if (oneofs.contains(choice.name)) continue;
      report(Kind::DefinitionChanged, place, "ONEOF_NO_DELETE",
             fmt::format("The oneof '{}' is gone, and generated code has its name. Keep it.", choice.name));
    }
    constexpr std::string_view kNoAccessor = "no_standard_descriptor_accessor";
    if (option_in(now.facts, kNoAccessor) != "true") return;
    expect_same(option_in(was.facts, kNoAccessor, "false"), "true", place,
                "MESSAGE_NO_REMOVE_STANDARD_DESCRIPTOR_ACCESSOR", fmt::format("The option {}", kNoAccessor));
  }

  // `heir` now has the field's number, and `namesake` its name.
  void report_displaced(const Field& was, const Field* heir, const Field* namesake, const Place& message) {
    const char* rule = heir != nullptr ? "FIELD_SAME_NAME" : "FIELD_NO_DELETE";
    if (namesake != nullptr) {
      report(Kind::NumberChanged, message.at(was.name, namesake->where), rule,
             fmt::format("{} → {}. The number is what the data holds; restore it.", was.number, namesake->number));
    } else {
      report(Kind::FieldRemoved, message.at(was.name, heir != nullptr ? heir->where : message.where), rule,
             fmt::format("Number {} is {}, which breaks generated code and JSON. Keep it, and mark it deprecated.",
                         was.number, heir != nullptr ? fmt::format("now named '{}'", heir->name) : "unused"));
    }
    if (heir == nullptr) return;
    report(Kind::NumberChanged, message.at(heir->name, heir->where), rule,
           fmt::format("The number {} was that of '{}' ({}). A new field needs a new number.", was.number, was.name,
                       declaration_of(was)));
  }

  void check_field(const Field& was, const Field& now, const Place& place) {
    const std::string change = fmt::format("{} → {}.", declaration_of(was), declaration_of(now));
    const bool keeps_type = is_same_type(was.type, now.type);
    const auto is_single = [](const Field& field) { return is_one_of(field.label, {"", "optional"}); };
    const bool changes_key = was.label != now.label && was.label.starts_with("map") && now.label.starts_with("map");
    if (!keeps_type || (was.label != now.label && !(is_single(was) && is_single(now)))) {
      report(Kind::TypeChanged, place, keeps_type && !changes_key ? "FIELD_SAME_CARDINALITY" : "FIELD_SAME_TYPE",
             change + " Add a field with a new number instead.");
    } else if (was.label != now.label && was.oneof == now.oneof) {
      report(now.label.empty() ? Kind::NowRequired : Kind::NowOptional, place, "FIELD_SAME_CARDINALITY",
             change + " Generated code differs with and without presence; restore the label.");
    }
    expect_same(was.oneof, now.oneof, place, "FIELD_SAME_ONEOF", "Its oneof");
    expect_same(option_in(was.options, "json_name", camel_case(was.name, false)),
                option_in(now.options, "json_name", camel_case(was.name, false)), place, "FIELD_SAME_JSON_NAME",
                "Its JSON name");
    if (!keeps_type) return;
    if (is_one_of(now.type, {"int64", "uint64", "sint64", "fixed64", "sfixed64"})) {
      expect_same(option_in(was.options, "jstype", "JS_NORMAL"), option_in(now.options, "jstype", "JS_NORMAL"), place,
                  "FIELD_SAME_JSTYPE", "The option jstype");
    }
    const std::string old_ctype = option_in(was.options, "ctype", "STRING");
    const std::string new_ctype = option_in(now.options, "ctype", "STRING");
    if (is_one_of(now.type, {"string", "bytes"}) && !now.label.starts_with("map") &&
        (old_ctype != "STRING_PIECE" || new_ctype != "STRING")) {
      expect_same(old_ctype, new_ctype, place, "FIELD_SAME_CPP_STRING_TYPE", "The option ctype");
    }
  }

  void check_service(const std::string& full_name, const Outline::Service& was) {
    const std::string& name = was.name;
    const auto service = new_.services.find(after_move(full_name));
    if (service == new_.services.end()) {
      return report(Kind::DefinitionChanged, {name, "", new_.start}, "SERVICE_NO_DELETE",
                    "The service is gone, and its clients fail. Keep it, and mark it deprecated.");
    }
    for (const auto& [method, before] : was.methods) {
      const Place place{name, subject_part(method), service->second.where};
      const auto found = service->second.methods.find(method);
      if (found == service->second.methods.end()) {
        report(Kind::DefinitionChanged, place, "RPC_NO_DELETE",
               "The RPC is gone, and its clients fail. Keep it, and mark it deprecated.");
      } else {
        check_method(before, found->second, place);
      }
    }
  }

  void check_method(const Outline::Method& was, const Outline::Method& now, const Place& place) {
    const auto manner = [](bool streams) { return streams ? "stream" : "single"; };
    if (!is_same_type(was.request, now.request)) {
      expect_same(was.request, now.request, place, "RPC_SAME_REQUEST_TYPE", "The request's type");
    }
    if (!is_same_type(was.response, now.response)) {
      expect_same(was.response, now.response, place, "RPC_SAME_RESPONSE_TYPE", "The response's type");
    }
    expect_same(manner(was.streams_request), manner(now.streams_request), place, "RPC_SAME_CLIENT_STREAMING",
                "The request");
    expect_same(manner(was.streams_response), manner(now.streams_response), place, "RPC_SAME_SERVER_STREAMING",
                "The response");
    expect_same(was.idempotency, now.idempotency, place, "RPC_SAME_IDEMPOTENCY_LEVEL", "The option idempotency_level");
  }

  void check_extensions() {
    std::set<std::string> names;
    std::map<std::pair<std::string, std::int64_t>, const Field*> by_number;
    for (const auto& [scope, owner, extended, field] : new_.extensions) {
      names.insert(inside(scope, field.name));
      by_number[{extended, field.number}] = &field;
    }
    for (const auto& [scope, owner, extended, field] : old_.extensions) {
      const Field* heir = found_in(by_number, std::pair(extended, field.number));
      const Place place{subject_of(owner), subject_part(field.name), heir != nullptr ? heir->where : new_.start};
      if (!names.contains(after_move(inside(scope, field.name)))) {
        report(Kind::DefinitionChanged, place, "EXTENSION_NO_DELETE",
               fmt::format("The extension of {} is gone, and files that use it no longer compile. Keep it.", extended));
      } else if (heir != nullptr) {
        expect_same(field.name, heir->name, place, "FIELD_SAME_NAME", fmt::format("Extension {}", field.number));
        check_field(field, *heir, place);
      }
    }
  }

  Outline old_;
  Outline new_;
  std::optional<std::pair<std::string, std::string>> moved_;  // a package, and its new name
  std::vector<Change> changes_;
};

}  // namespace

// Generated code breaks whoever reads and whoever writes, so the mode makes no difference.
std::vector<Change> breaking_changes(const Schema& before, const Schema& after, Compatibility /*mode*/) {
  return Rules(before, after).run();
}

}  // namespace coremodels::protobuf
