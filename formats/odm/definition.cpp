#include "formats/odm/definition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/compare/unread.hpp"
#include "core/model/naming.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "formats/common/semantic/prefixes.hpp"

namespace coremodels::odm {
namespace {

std::optional<std::int64_t> count_in(const std::string& text) {
  const std::optional<std::int64_t> count = parse_integer(text);
  return count >= 0 ? count : std::nullopt;
}

// Without the indentation that the document gives its lines.
std::string text_of(const XmlElement& element) {
  std::vector<std::string> lines = lines_of(trim(element.all_text()));
  for (std::string& line : lines) line = std::string(trim(line));
  return join(lines, "\n");
}

std::string iri_of_code(const std::string& system, const std::string& code) {
  if (code.empty() || system.empty()) return system + code;
  const bool ends_with_delimiter = system.ends_with('/') || system.ends_with('#') || system.ends_with(':');
  const char* delimiter = ends_with_delimiter ? "" : system.starts_with("http") ? "/" : ":";
  const bool is_plain = std::ranges::all_of(code, [](char c) { return is_word_character(c) || c == '-' || c == '.'; });
  return system + delimiter + (is_plain ? code : semantic::escape_local_name(code));
}

// Whatever its layout and the order of its attributes.
std::string form_of(const XmlElement& element) {
  std::set<std::string> attributes;
  for (const XmlAttribute& attribute : element.attributes)
    attributes.insert(fmt::format(" {}=\"{}\"", attribute.name, attribute.value));
  std::string form =
      fmt::format("<{}{}>{}", element.name, join({attributes.begin(), attributes.end()}, ""), trim(element.text));
  for (const XmlElement& child : element.children) form.append(form_of(child)).append(trim(child.tail));
  return form + "</>";
}

Bearing bearing_of(const XmlElement& unread) {
  const bool is_prose =
      is_one_of(unread.name, {"Description", "Question", "Prompt", "Definition", "CommentDef", "Decode", "Presentation",
                              "GlobalVariables", "ErrorMessage", "DocumentRef", "leaf"});
  const bool is_about_the_study =
      is_one_of(unread.name, {"Protocol", "StudyEventDef", "StudyEventGroupDef", "MethodDef", "Origin", "Standards",
                              "WorkflowDef", "AnnotatedCRF", "SupplementalDoc", "Role"});
  return is_prose ? Bearing::None : is_about_the_study ? Bearing::Definition : Bearing::Unknown;
}

}  // namespace

std::string attribute_of(const XmlElement& element, std::string_view name) {
  const std::string* value = element.attribute(name);
  return value != nullptr ? std::string(trim(*value)) : "";
}

std::string Definition::take(std::string_view attribute, std::string_view space) {
  const std::string* value = element_.attribute(attribute, space);
  taken_.insert(value);
  return value != nullptr ? std::string(trim(*value)) : "";
}

std::optional<std::int64_t> Definition::take_count(std::string_view attribute) {
  const std::optional<std::int64_t> count = count_in(attribute_of(element_, attribute));
  if (count) take(attribute);
  return count;
}

bool Definition::take_yes(std::string_view attribute) {
  return is_one_of(lower_case(take(attribute)), {"yes", "true"});
}

std::vector<const XmlElement*> Definition::take_children(std::initializer_list<std::string_view> names) {
  std::vector<const XmlElement*> children;
  for (const XmlElement& child : element_.children) {
    if (child.space != element_.space || !is_one_of(child.name, names)) continue;
    taken_.insert(&child);
    children.push_back(&child);
  }
  return children;
}

std::vector<Translation> Definition::take_text(std::string_view child) {
  std::vector<Translation> texts;
  for (const XmlElement* holder : take_children({child})) {
    if (holder->children.empty()) texts.push_back({"", text_of(*holder), holder->where});
    for (const XmlElement* translated : Definition(*holder).take_children({"TranslatedText"})) {
      const std::string* language = translated->attribute("lang", kXmlNamespace);
      texts.push_back({language != nullptr ? *language : "", text_of(*translated), translated->where});
    }
  }
  std::erase_if(texts, [](const Translation& text) { return text.text.empty(); });
  std::stable_partition(texts.begin(), texts.end(), [](const Translation& text) {
    return text.language.empty() || text.language == "en" || text.language.starts_with("en-");
  });
  return texts;
}

void Definition::take_mappings(Facts& facts) {
  NameScope keys;
  for (const XmlElement* child : take_children({"Coding", "Alias"})) {
    const bool is_alias = child->name == "Alias";
    const std::string key = is_alias ? attribute_of(*child, "Context") : lower_case(attribute_of(*child, "SystemName"));
    const std::string value = is_alias ? attribute_of(*child, "Name")
                                       : iri_of_code(attribute_of(*child, "System"), attribute_of(*child, "Code"));
    if (!value.empty())
      facts.emplace_back(Feature::Mapping, value, child->where, keys.claim(key.empty() ? "code" : key));
  }
}

void Definition::note_rest(Facts& facts) const {
  for (const XmlAttribute& attribute : element_.attributes) {
    if (taken_.contains(&attribute.value) || attribute.value.empty()) continue;
    facts.emplace_back(Feature::NativeNote, attribute.value, where(), attribute.name);
  }
  std::set<std::string> extensions;
  for (const XmlElement& child : element_.children) {
    const bool is_empty = child.attributes.empty() && child.children.empty() && trim(child.text).empty();
    if (taken_.contains(&child) || is_empty) continue;
    const std::string oid = attribute_of(child, "OID");
    const std::string form = form_of(child);
    facts.push_back(UnreadPart::make(oid.empty() ? child.name : oid, "element " + child.name, bearing_of(child), form,
                                     form, child.where));
    if (child.space != element_.space) {
      extensions.insert(child.name);
    } else {
      facts.emplace_back(Feature::Unread, Value(), child.where).explanation =
          fmt::format("{}{} is not read.", child.name, oid.empty() ? "" : " '" + oid + "'");
    }
  }
  if (extensions.empty()) return;
  facts.emplace_back(Feature::Unread, Value(), where()).explanation =
      fmt::format("A vendor's extensions are not read: {}.", join({extensions.begin(), extensions.end()}, ", "));
}

void add_texts(Facts& facts, Feature feature, const std::vector<Translation>& texts) {
  for (const Translation& text : texts) {
    facts.emplace_back(feature, text.text, text.where, texts.size() > 1 ? text.language : "");
  }
}

void put_in_order(std::vector<const XmlElement*>& elements) {
  const auto order = [](const XmlElement* element) { return count_in(attribute_of(*element, "OrderNumber")); };
  if (!std::ranges::all_of(elements, [&](auto* element) { return order(element).has_value(); })) return;
  std::ranges::stable_sort(elements, [&](auto* a, auto* b) { return order(a) < order(b); });
}

}  // namespace coremodels::odm
