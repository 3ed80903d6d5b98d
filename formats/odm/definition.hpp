#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "core/model/schema.hpp"
#include "core/text/xml.hpp"

namespace coremodels::odm {

constexpr std::string_view kRedcap = "https://projectredcap.org";

struct Translation {
  std::string language;
  std::string text;
  Span where;
};

// An element of ODM-XML being read. What is not taken from it becomes a note.
class Definition {
 public:
  explicit Definition(const XmlElement& element) : element_(element) {}

  Span where() const { return element_.where; }
  // Trimmed; empty for an attribute that is absent.
  std::string take(std::string_view attribute, std::string_view space = {});
  std::optional<std::int64_t> take_count(std::string_view attribute);
  bool take_yes(std::string_view attribute);
  // The children with any of these names, in order.
  std::vector<const XmlElement*> take_children(std::initializer_list<std::string_view> names);
  // The TranslatedText of a child, English first.
  std::vector<Translation> take_text(std::string_view child);
  // Alias and Coding.
  void take_mappings(Facts& facts);
  // Attributes are quoted, and children only named: outside the definitions they may hold people's names.
  void note_rest(Facts& facts) const;

 private:
  const XmlElement& element_;
  std::unordered_set<const void*> taken_;
};

std::string attribute_of(const XmlElement& element, std::string_view name);
void add_texts(Facts& facts, Feature feature, const std::vector<Translation>& texts);
// By OrderNumber, where each has one.
void put_in_order(std::vector<const XmlElement*>& elements);

}  // namespace coremodels::odm
