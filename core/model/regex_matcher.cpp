#include "core/model/regex_matcher.hpp"

#include <fmt/core.h>

#include <array>

#include "core/model/regex.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

namespace coremodels::regex {
namespace {

constexpr std::uint32_t kMostSteps = 10'000'000;
constexpr std::uint32_t kMostKibibytes = 256 * 1024;
constexpr std::string_view kSpaces = R"(\s\p{Zs}\u2028\u2029\uFEFF)";

// PCRE2 knows the general categories by their short names only.
constexpr auto kCategories = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Letter", "L"},
    {"Lowercase_Letter", "Ll"},
    {"Uppercase_Letter", "Lu"},
    {"Mark", "M"},
    {"Number", "N"},
    {"Decimal_Number", "Nd"},
    {"digit", "Nd"},
    {"Punctuation", "P"},
    {"Symbol", "S"},
    {"Currency_Symbol", "Sc"},
    {"Separator", "Z"},
    {"Space_Separator", "Zs"},
    {"Control", "Cc"},
});

using Kind = Token::Kind;

std::string pcre_token(const Token& token) {
  if (token.is(Kind::Property)) {
    std::string_view name = token.text.substr(3, token.text.size() - 4);
    for (const auto& [full, brief] : kCategories) name = name == full ? brief : name;
    return fmt::format("{}{}}}", token.text.substr(0, 3), name);
  }
  if (token.text == "\\s") return token.in_class ? std::string(kSpaces) : fmt::format("[{}]", kSpaces);
  if (token.text == "\\S" && !token.in_class) return fmt::format("[^{}]", kSpaces);
  // `[\w-.]` holds no range, and `[.a.]` is no POSIX collating element.
  const bool is_mark = token.in_class && token.is(Kind::Character) && is_among(token.text[0], "-.:=[");
  return std::string(is_mark ? "\\" : "").append(token.text);
}

// What PCRE2's options do not cover of the differences between the two dialects.
std::string in_pcre_dialect(std::string_view text) {
  const std::vector<Token> tokens = scan(text, regex::Syntax::Pcre);
  std::string out;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const char32_t high = tokens[at].code;
    if (high >> 10U == 0x36U && at + 1 < tokens.size() && tokens[at + 1].code >> 10U == 0x37U) {
      append_code_point(out, 0x10000U + ((high & 0x3FFU) << 10U) + (tokens[++at].code & 0x3FFU));
    } else {
      out += pcre_token(tokens[at]);
    }
  }
  return out;
}

std::string message_of(int code) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(code, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

PCRE2_SPTR units_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

template <class Object>
std::unique_ptr<Object, void (*)(Object*)> owned(Object* object, void (*release)(Object*)) {
  if (object == nullptr) throw std::bad_alloc();
  return {object, release};
}

}  // namespace

Matcher::Matcher(std::string text) : text_(std::move(text)) {
  const auto context = owned(pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_ANYCRLF);
  pcre2_set_compile_extra_options(
      context.get(), PCRE2_EXTRA_ALT_BSUX | PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES | PCRE2_EXTRA_BAD_ESCAPE_IS_LITERAL);
  constexpr std::uint32_t kOptions =
      PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF | PCRE2_NEVER_BACKSLASH_C;
  const std::string respelled = in_pcre_dialect(text_);
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code = pcre2_compile(units_of(respelled), respelled.size(), kOptions, &error, &offset, context.get());
  if (code == nullptr) fault_ = message_of(error);
  if (code != nullptr) code_ = owned(code, pcre2_code_free);
}

bool Matcher::is_found_in(std::string_view subject, Span where) const {
  std::string fault = fault_;
  if (code_ != nullptr) {
    thread_local const auto context = owned(pcre2_match_context_create(nullptr), pcre2_match_context_free);
    thread_local const auto match = owned(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    pcre2_set_match_limit(context.get(), kMostSteps);
    pcre2_set_heap_limit(context.get(), kMostKibibytes);
    const int result = pcre2_match(static_cast<const pcre2_code*>(code_.get()), units_of(subject), subject.size(), 0, 0,
                                   match.get(), context.get());
    if (result >= PCRE2_ERROR_NOMATCH) return result != PCRE2_ERROR_NOMATCH;
    fault = message_of(result);
  }
  throw InputError(where,
                   fmt::format("This cannot be checked against the pattern '{}': {}.", abbreviate(text_, 80), fault));
}

}  // namespace coremodels::regex
