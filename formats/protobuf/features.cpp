#include "formats/protobuf/features.hpp"

#include <fmt/core.h>

#include <array>

#include "core/text/strings.hpp"
#include "formats/protobuf/lexer.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

constexpr const char* kFeatures = "features";
constexpr std::string_view kPrefix = "features.";

struct Usual {
  std::string_view name;
  std::string_view proto2;
  std::string_view proto3;
  std::string_view editions;
};

constexpr auto kUsual = std::to_array<Usual>({
    {.name = kPresence, .proto2 = "EXPLICIT", .proto3 = "IMPLICIT", .editions = "EXPLICIT"},
    {.name = kEnumType, .proto2 = "CLOSED", .proto3 = "OPEN", .editions = "OPEN"},
    {.name = kMessageEncoding, .proto2 = "LENGTH_PREFIXED", .proto3 = "LENGTH_PREFIXED", .editions = "LENGTH_PREFIXED"},
    {.name = kUtf8, .proto2 = "NONE", .proto3 = "VERIFY", .editions = "VERIFY"},
    {.name = kJsonFormat, .proto2 = "LEGACY_BEST_EFFORT", .proto3 = "ALLOW", .editions = "ALLOW"},
    {.name = kJavaUtf8, .proto2 = "DEFAULT", .proto3 = "DEFAULT", .editions = "DEFAULT"},
    {.name = kCppString, .proto2 = "STRING", .proto3 = "STRING", .editions = "STRING"},
});

const Usual* usual_of(std::string_view name) {
  return find_where(kUsual, [&](const Usual& row) { return row.name == name; });
}

}  // namespace

Fact Syntax::to_fact(Span where) const { return {Feature::Spelling, is_proto3() ? Value() : name_, where, kSyntax}; }

std::string Syntax::statement() const {
  return name_.empty() ? "" : fmt::format("{} = \"{}\";\n", is_edition() ? "edition" : "syntax", name_);
}

Features::Features(const Syntax& syntax) {
  for (const Usual& row : kUsual)
    set(std::string(row.name), syntax.is_proto2() ? row.proto2 : syntax.is_proto3() ? row.proto3 : row.editions);
  if (syntax.has_visibility()) set(kCppString, "VIEW");
}

Features::Features(const Facts& facts) {
  if (const Fact* resolved = find(facts, Feature::Spelling, kFeatures)) {
    for (const Member& feature : resolved->value.members()) values_[feature.key] = feature.value.text();
  }
}

void Features::set(const std::string& name, std::string_view value) {
  const Usual* usual = usual_of(name);
  if (usual == nullptr || usual->proto3 == value) {
    values_.erase(name);
  } else {
    values_[name] = value;
  }
}

Features Features::under(const Facts& options) const {
  Features inner = *this;
  for (const Fact& option : options) {
    if (option.feature != Feature::NativeNote) continue;
    if (option.key == "java_string_check_utf8" && option.value.is_text("true")) inner.set(kJavaUtf8, "VERIFY");
    if (option.key.starts_with(kPrefix)) inner.set(option.key.substr(kPrefix.size()), option.value.text());
    if (option.key != kFeatures) continue;
    // `features = { field_presence: IMPLICIT }`
    const Source tokens("", option.value.text());
    int depth = 0;
    for (Lexer lexer(tokens); lexer.peek().kind != Token::Kind::End;) {
      const std::string_view token = lexer.next().text;
      depth += token == "{" ? 1 : token == "}" ? -1 : 0;
      if (depth == 1 && usual_of(token) != nullptr && lexer.accept(":"))
        inner.set(std::string(token), lexer.next().text);
    }
  }
  return inner;
}

void Features::add_to(Facts& facts, Span where) const {
  Value resolved;
  for (const auto& [name, value] : values_) resolved.add(name, value);
  if (!values_.empty()) facts.emplace_back(Feature::Spelling, std::move(resolved), where, kFeatures);
}

std::string_view Features::operator[](const char* name) const {
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : usual_of(name)->proto3;
}

bool Features::is_set_by(const Fact& option) {
  return option.feature == Feature::NativeNote && option.key.starts_with(kPrefix) &&
         usual_of(std::string_view(option.key).substr(kPrefix.size())) != nullptr;
}

Presence presence_of(const Element& field, const Features& around) {
  if (!field.choice.empty() || find(field.facts, Feature::Spelling, kOptionalLabel) != nullptr)
    return Presence::Explicit;
  if (find(field.facts, Feature::Spelling, kRequiredLabel) != nullptr) return Presence::Required;
  const Features own = around.under(field.facts);
  return own[kPresence] == "IMPLICIT"   ? Presence::Implicit
         : own[kPresence] == "EXPLICIT" ? Presence::Explicit
                                        : Presence::Required;
}

std::string option_in(const Facts& facts, std::string_view name, std::string_view unset) {
  const Fact* option = find(facts, Feature::NativeNote, name);
  return option != nullptr ? text_of_constant(option->value.text()) : std::string(unset);
}

}  // namespace coremodels::protobuf
