#include "formats/jsonschema/references.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "core/net/uri.hpp"
#include "core/text/limits.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "core/text/yaml.hpp"

namespace coremodels::jsonschema {
namespace {

// Text that is no URI still works as a name.
std::string absolute(const std::string& address, const std::string& base) {
  return address.empty() ? base : resolved_uri(address, base).value_or(address);
}

std::pair<std::string, std::string> split_fragment(const std::string& uri) {
  const std::size_t mark = uri.find('#');
  return {uri.substr(0, mark), mark == std::string::npos ? "" : uri.substr(mark + 1)};
}

std::string file_uri(const Source* source) {
  const std::string path = source != nullptr ? std::filesystem::absolute(source->name()).lexically_normal() : "/";
  return absolute("file://" + replace_all(percent_encoded(path), "%2F", "/"), "file:///");  // spelled as a resolved one
}

// The files that may hold what a URI names: by its whole path, then by ever shorter ends of it.
std::vector<std::string> paths_for(const std::string& address) {
  std::vector<std::string> paths{percent_decoded(address)};
  const std::size_t host = address.find("://");
  if (host == std::string::npos && !address.starts_with('/')) return paths;
  paths.clear();
  for (std::size_t slash = address.find('/', host == std::string::npos ? 0 : host + 3); slash != std::string::npos;
       slash = address.find('/', slash + 1)) {
    paths.push_back(percent_decoded(address.substr(slash + 1)));
  }
  return paths;
}

}  // namespace

// What is the same for each document that imports the file.
struct References::ImportedFile {
  Value root;
  std::unique_ptr<References> scanned;
};

struct References::Library {
  std::map<const Source*, ImportedFile> files;
  Children children;
};

References::References(const Value& root, DecodeContext* context, std::optional<Draft> embedded)
    : context_(context), embedded_(embedded) {
  add_document(root, context != nullptr ? file_uri(root.where.source) : "file:///");
  if (pending_.empty()) return;
  in_place_ = scanned_;
  for (; !pending_.empty(); pending_.pop_front()) resolve(pending_.front());
}

void References::add_schemas(const std::vector<const Value*>& schemas) {
  for (const Value* schema : schemas) scan(*schema, scope_of(*schema));
  for (; !pending_.empty(); pending_.pop_front()) resolve(pending_.front());
}

const Value* References::locate(const Value& reference, bool as_schema) {
  if (as_schema) {
    pending_.push_back({&reference, scope_of(reference)});
    add_schemas({});
    return follow(reference);
  }
  std::string name;
  std::string hint;
  const std::optional<Located> target = find_target({&reference, scope_of(reference)}, name, hint);
  return target ? target->schema : nullptr;
}

std::vector<const Source*> References::parts() const {
  std::vector<const Source*> files;
  for (const Document& document : documents_) {
    if (&document != &main() && document.root->find("$schema") == nullptr) files.push_back(document.root->where.source);
  }
  return files;
}

const Value* References::follow(const Value& reference) const {
  const auto found = resolved_.find(&reference);
  return found != resolved_.end() ? found->second : nullptr;
}

const References::Target* References::as_target(const Value& schema) const {
  const auto found = targets_.find(&schema);
  return found != targets_.end() ? &found->second : nullptr;
}

std::string References::why_broken(const Value& reference) const {
  const auto found = broken_.find(&reference);
  return found != broken_.end() ? found->second : "";
}

void References::add_document(const Value& root, const std::string& uri) {
  Document& document =
      documents_.emplace_back(Document{&root, embedded_ ? embedded_ : draft_named(root["$schema"].text())});
  uri_of_source_[root.where.source] = uri;
  named_.try_emplace(uri, Located{&root, {&document, uri}});
  if (!embedded_) scan(root, {&document, uri});
}

// Only the parts that a reference leads to are scanned again, so the work does not grow with the rest of the file.
void References::add_import(const Source& source) {
  ImportedFile& file = context_->imports->remembered<Library>().files[&source];
  if (!file.scanned) {
    file.root = parse_json_or_yaml(source);
    file.scanned.reset(new References());  // NOLINT(modernize-make-unique): the constructor is private
    file.scanned->add_document(file.root, file_uri(&source));
  }
  Document& document = documents_.emplace_back(file.scanned->main());
  if (!document.declared) document.declared = embedded_;
  uri_of_source_.insert(file.scanned->uri_of_source_.begin(), file.scanned->uri_of_source_.end());
  bases_.insert(file.scanned->bases_.begin(), file.scanned->bases_.end());
  for (const auto& [uri, place] : file.scanned->named_)
    named_.try_emplace(uri, Located{place.schema, {&document, place.scope.base}});
}

void References::scan(const Value& schema, Scope scope) {
  if (!scanned_.insert(&schema).second) return;
  const Draft draft = scope.document->declared.value_or(Draft::V2020);
  const Value& id = schema["$id"].is_string() || draft > Draft::V4 ? schema["$id"] : schema["id"];
  const bool is_hidden = draft <= Draft::V7 && schema.find("$ref") != nullptr && &schema != scope.document->root;
  if (id.is_string() && !is_hidden) {
    const auto [address, anchor] = split_fragment(id.text());
    bases_[&schema] = scope.base = absolute(address, scope.base);
    if (!address.empty()) named_.try_emplace(scope.base, Located{&schema, scope});
    if (!anchor.empty()) named_.try_emplace(scope.base + "#" + anchor, Located{&schema, scope});
  }
  for (const Member& member : schema.members()) {
    if (is_one_of(member.key, {"$anchor", "$dynamicAnchor"})) {
      named_.try_emplace(scope.base + "#" + member.value.text(), Located{&schema, scope});
    }
    scan_keyword(member, scope);
  }
}

void References::scan_keyword(const Member& member, const Scope& scope) {
  const Keyword* keyword = find_keyword(member.key);
  if (keyword == nullptr) return;
  Draft& implied = scope.document->implied;
  if (is_reference_keyword(member.key) && member.value.is_string()) pending_.push_back({&member.value, scope});
  if (keyword->holds == Holds::Bound && member.value.is_boolean()) implied = Draft::V4;
  if (member.key == "items" && member.value.is_array()) implied = std::min(implied, Draft::V7);
  if (keyword->holds < Holds::Schema) return;
  if (keyword->holds >= Holds::SchemasByName) {
    for (const Member& entry : member.value.members()) scan(entry.value, scope);
  } else if (member.value.is_array()) {
    for (const Value& item : member.value.items()) scan(item, scope);
  } else {
    scan(member.value, scope);
  }
}

std::optional<References::Located> References::find_target(const Located& reference, std::string& name,
                                                           std::string& hint) {
  const auto [address, encoded_fragment] = split_fragment(reference.schema->text());
  const std::string fragment = percent_decoded(encoded_fragment);
  const std::string uri = absolute(address, reference.scope.base);
  const auto known = named_.find(uri);
  const Located* resource = known != named_.end() ? &known->second : load(address, uri, reference);
  if (resource == nullptr) return std::nullopt;

  std::optional<Located> target;
  name = fragment;
  if (fragment.empty() || fragment.starts_with('/')) {
    target = descend(*resource, fragment, name, hint);
  } else {
    const auto own = bases_.find(resource->schema);
    const auto anchor = named_.find((own != bases_.end() ? own->second : resource->scope.base) + "#" + fragment);
    if (anchor != named_.end()) target = anchor->second;
  }
  const bool is_found = target && (target->schema->is_object() || target->schema->is_boolean());
  if (!is_found && resource->scope.document == &main() && reference.scope.document == &main())
    broken_[reference.schema] = fmt::format("The reference '{}' leads to no schema.{}", reference.schema->text(), hint);
  return is_found ? target : std::nullopt;
}

void References::resolve(const Located& reference) {
  std::string name;
  std::string hint;
  std::optional<Located> target = find_target(reference, name, hint);
  // In an API description an `$id` is mostly a label, and references still start at the file.
  if (!target && embedded_) target = find_target({reference.schema, scope_of(*reference.schema)}, name, hint);
  if (!target) return;
  resolved_[reference.schema] = target->schema;
  targets_.try_emplace(target->schema, Target{target->scope.document, name});
  scan(*target->schema, target->scope);
}

const References::Located* References::load(const std::string& address, const std::string& uri,
                                            const Located& reference) {
  if (context_ == nullptr) return nullptr;
  const std::vector<std::string> paths = paths_for(address);
  for (const std::string& path : paths) {
    const Source* source = context_->open_import(path, reference.schema->where.source);
    if (source == nullptr) continue;
    if (!uri_of_source_.contains(source)) add_import(*source);
    // A file found by the end of its path alone must call itself by that URI, or it is only a namesake.
    if (&path == paths.data() && (source != reference.schema->where.source || address == path)) {
      named_.try_emplace(uri, named_.at(uri_of_source_[source]));
    }
    if (const auto found = named_.find(uri); found != named_.end()) return &found->second;
  }
  return nullptr;
}

std::optional<References::Located> References::descend(Located from, std::string_view pointer, std::string& last_step,
                                                       std::string& hint) {
  for (const std::string& step : pointer.empty() ? std::vector<std::string>{} : split(pointer.substr(1), '/')) {
    if (const auto base = bases_.find(from.schema); base != bases_.end()) from.scope.base = base->second;
    last_step = replace_all(replace_all(step, "~1", "/"), "~0", "~");
    const Value* next = child(*from.schema, last_step);
    constexpr int kMostDetours = 4;
    if (next == nullptr && embedded_ && (*from.schema)["$ref"].is_string() && detours_ < kMostDetours) {
      const DepthGuard guard(detours_, from.schema->where);
      const Value* behind = locate((*from.schema)["$ref"]);
      if (behind != nullptr) from.scope = scope_of(*behind);
      if (behind != nullptr) next = child(*behind, last_step);
    }
    if (next == nullptr) {
      std::vector<std::string> keys;
      if (broken_.empty()) {  // only the first is ever shown
        for (const Member& member : from.schema->members()) keys.push_back(member.key);
      }
      hint = did_you_mean(last_step, keys);
      return std::nullopt;
    }
    from.schema = next;
  }
  return from;
}

const Value* References::child(const Value& parent, const std::string& step) {
  if (parent.is_array()) {
    const std::size_t index = parse_integer<std::size_t>(step).value_or(SIZE_MAX);
    return index < parent.items().size() ? &parent.items()[index] : nullptr;
  }
  const bool is_imported = parent.where.source != main().root->where.source && context_ != nullptr;
  const auto [entry, is_new] =
      (is_imported ? context_->imports->remembered<Library>().children : children_).try_emplace(&parent);
  if (is_new) {
    for (const Member& member : parent.members()) entry->second[member.key] = &member.value;
  }
  const auto found = entry->second.find(step);
  return found != entry->second.end() ? found->second : nullptr;
}

std::string pointer_step(std::string_view name) {
  return percent_encoded(replace_all(replace_all(name, "~", "~0"), "/", "~1"));
}

}  // namespace coremodels::jsonschema
