#include "formats/linkml/document.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"
#include "formats/linkml/builtins.hpp"
#include "formats/linkml/standardise.hpp"

namespace coremodels::linkml {
namespace {

Value read_tree(const Source& source, RepeatedKeys& repeated, Facts& unread) {
  Value tree = parse_yaml(source, &repeated);
  const auto is_telling = [](const Member& member) {
    return is_one_of(member.key, {"id", "name", "prefixes", "classes", "slots", "enums"});
  };
  if (std::ranges::none_of(tree.members(), is_telling)) {
    throw InputError(tree.where,
                     "The document is valid YAML but is not a LinkML schema (none of id, name, prefixes, classes, "
                     "slots, or enums is present).");
  }
  standardise(tree, unread);
  return tree;
}

}  // namespace

std::vector<const Value*> listed(const Value& value) {
  if (!value.is_array() && !value.is_null()) return {&value};
  return collect<const Value*>(value.items(), [](const Value& item) { return &item; });
}

void Section::add(const Value& definitions, const File& file) {
  for (const Member& member : definitions.members()) {
    if (index_.try_emplace(member.key, definitions_.size()).second) definitions_.push_back({&member, &file});
  }
}

std::optional<std::size_t> Section::find(std::string_view name) const {
  const auto found = index_.find(name);
  return found != index_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<std::string> Section::names() const { return collect(definitions_, &Definition::name); }

Document::Document(const Source& source, DecodeContext& context) {
  std::vector<const Source*> sources{&source};
  std::unordered_set<const Source*> seen{&source};
  for (std::size_t at = 0; at < sources.size(); ++at) {
    add(read_tree(*sources[at], repeated, unread), at > 0);
    for (const Value* import : listed(files_.back().tree["imports"])) {
      if (import->is_text("linkml:types") || expand(import->text()) == kTypesIri) continue;
      const Source* found = open(import->text(), *sources[at], context);
      if (found == nullptr) {
        missing_imports.emplace_back(Feature::Import, *import, import->where).explanation = fmt::format(
            "The import '{}' was not found, so what it defines is unknown. Put it beside the file that imports it, "
            "or give its folder with -I.",
            import->text());
      } else if (seen.insert(found).second) {
        sources.push_back(found);
      }
    }
  }
  for (const semantic::Binding& binding : bindings_of_builtin_types()) {
    if (prefixes.space_of(binding.prefix) == nullptr) prefixes.bind(binding.prefix, binding.space);
  }
  for (File& file : files_) {
    const std::string& stated = file.tree["default_prefix"].text();
    const std::string* bound = prefixes.space_of(stated);
    const bool is_iri = semantic::is_absolute_iri(stated);
    file.space = bound != nullptr ? *bound : as_namespace(is_iri ? stated : file.tree["id"].text());
  }
}

void Document::add(Value tree, bool is_imported) {
  const File& file = files_.emplace_back(File{std::move(tree), "", is_imported});
  classes.add(file.tree["classes"], file);
  slots.add(file.tree["slots"], file);
  enums.add(file.tree["enums"], file);
  types.add(file.tree["types"], file);
  settings.add(file.tree["settings"], file);
  for (const Member& prefix : file.tree["prefixes"].members()) {
    const Value& space = prefix.value.is_object() ? prefix.value["prefix_reference"] : prefix.value;
    if (space.is_string() && prefixes.space_of(prefix.key) == nullptr) prefixes.bind(prefix.key, space.text());
  }
}

// Nothing is fetched: an import by IRI is found only as a local file that has this IRI as its id.
const Source* Document::open(const std::string& import, const Source& beside, DecodeContext& context) const {
  if (import.find(':') == std::string::npos) {
    const Source* found = context.open_import(import + ".yaml", &beside);
    return found != nullptr ? found : context.open_import(import + ".yml", &beside);
  }
  const std::string iri = expand(import);
  const Source* found = context.open_import(std::string(semantic::split_iri(iri).local) + ".yaml", &beside);
  return found != nullptr && parse_yaml(*found)["id"].is_text(iri) ? found : nullptr;
}

std::string Document::expand(const std::string& curie) const {
  if (std::optional<std::string> iri = prefixes.expand(curie)) return std::move(*iri);
  // `default_curi_maps` binds the customary prefixes without naming them.
  const std::size_t colon = curie.find(':');
  const std::string_view space = colon != std::string::npos ? semantic::customary_space(curie.substr(0, colon)) : "";
  return space.empty() ? curie : std::string(space) + curie.substr(colon + 1);
}

}  // namespace coremodels::linkml
