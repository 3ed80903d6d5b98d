#include <fmt/core.h>

#include <unordered_set>

#include "core/text/strings.hpp"
#include "formats/common/rdf/syntax.hpp"
#include "formats/common/semantic/terms.hpp"

namespace coremodels::rdf {
namespace {

constexpr std::size_t kLineWidth = 120;
constexpr std::size_t kIndent = 4;

// A safe part of what Turtle allows on either side of the colon.
bool is_plain_name(std::string_view name) {
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool is_inside = at > 0 && (name[at] == '-' || (name[at] == '.' && at + 1 < name.size()));
    const bool is_escape =
        name[at] == '%' && at + 2 < name.size() && is_hex_digit(name[at + 1]) && is_hex_digit(name[at + 2]);
    if (!is_word_character(name[at]) && !is_inside && !is_escape) return false;
  }
  return true;
}

// An XML prefix may be none in Turtle.
bool is_prefix(std::string_view name) {
  return name.empty() || (is_letter(name[0]) && is_plain_name(name) && name.find('%') == std::string_view::npos);
}

// On one line if the parts fit there, and otherwise one a line.
std::string laid_out(const std::vector<std::string>& parts, std::string_view mark, std::size_t indent) {
  std::size_t width = indent;
  for (const std::string& part : parts) width += part.find('\n') == std::string::npos ? part.size() + 3 : kLineWidth;
  return join(parts, std::string(mark) + (width <= kLineWidth ? " " : "\n" + std::string(indent, ' ')));
}

class TurtleWriter {
 public:
  explicit TurtleWriter(const Document& document) : document_(document) {}

  std::string write() {
    std::string body;
    for (const Value& node : document_.nodes) {
      body += fmt::format("\n{} {} .\n", name(node["@id"].text()),
                          join(statements(node, kIndent), " ;\n" + std::string(kIndent, ' ')));
    }
    std::string head;
    for (const auto& [prefix, space] : document_.prefixes.bindings()) {
      if (!is_prefix(prefix) || !(document_.keeps_unused_prefixes || used_.contains(prefix))) continue;
      head += fmt::format("@prefix {}: <{}> .\n", prefix, semantic::escape_iri(space));
    }
    return head.empty() && body.empty() ? "# No statements.\n" : head + body;
  }

 private:
  std::string name(const std::string& iri) {
    if (iri.starts_with("_:")) return iri;
    const auto [space, local] = semantic::split_iri(iri);
    const std::string* prefix = document_.prefixes.prefix_of(space);
    if (prefix == nullptr || !is_prefix(*prefix) || !is_plain_name(local)) return "<" + semantic::escape_iri(iri) + ">";
    used_.insert(*prefix);
    return fmt::format("{}:{}", *prefix, local);
  }

  std::vector<std::string> objects(const Value& values, std::size_t indent) {
    return collect<std::string>(values.items(), [&](const Value& value) { return object(value, indent); });
  }

  std::vector<std::string> statements(const Value& node, std::size_t indent) {
    std::vector<std::string> written;
    for (const Member& member : node.members()) {
      if (member.key == "@id") continue;
      const bool are_several = member.value.items().size() > 1;
      const std::string values =
          laid_out(objects(member.value, are_several ? indent + kIndent : indent), " ,", indent + kIndent);
      const bool starts_below = are_several && values.find('\n') != std::string::npos;
      written.push_back(fmt::format("{}{}{}", member.key == iri_of(Word::Type) ? "a" : name(member.key),
                                    starts_below ? "\n" + std::string(indent + kIndent, ' ') : " ", values));
    }
    return written;
  }

  std::string object(const Value& value, std::size_t indent) {
    if (value.is_string()) return semantic::string_literal(value.text());
    if (const Value* id = value.find("@id")) return name(id->text());
    if (const std::string* bare = bare_text(value)) return *bare;
    if (const Value* text = value.find("@value")) {
      const Value* language = value.find("@language");
      return semantic::string_literal(text->text()) +
             (language != nullptr ? "@" + language->text() : "^^" + name(value["@type"].text()));
    }
    indent += kIndent;
    if (const Value* list = value.find("@list")) return "( " + laid_out(objects(*list, indent), "", indent) + " )";
    return value.members().empty() ? "[]" : "[ " + laid_out(statements(value, indent), " ;", indent) + " ]";
  }

  const Document& document_;
  std::unordered_set<std::string> used_;
};

}  // namespace

std::string turtle_text(const Document& document) { return TurtleWriter(document).write(); }

}  // namespace coremodels::rdf
