#include "formats/jsonschema/validation/pattern.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

namespace coremodels::jsonschema {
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

bool starts_with_class_escape(std::string_view text) {
  return text.size() > 1 && text[0] == '\\' && std::string_view("dDsSwWpP").find(text[1]) != std::string_view::npos;
}

// The UTF-16 unit of a leading `\uXXXX`, or 0.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(&text[2], &text[2] + 4, unit, 16);
  return unit;
}

// Respells the escape that `text` starts with, and says how long it was.
std::size_t respell_escape(std::string_view text, bool in_class, std::string& out) {
  const unsigned high = escaped_unit(text);
  const unsigned low = high >> 10U == 0x36U ? escaped_unit(text.substr(6)) : 0;
  if (low >> 10U == 0x37U) {
    append_code_point(out, 0x10000U + ((high & 0x3FFU) << 10U) + (low & 0x3FFU));
    return 12;
  }
  const std::size_t close = text.starts_with("\\p{") || text.starts_with("\\P{") ? text.find('}') : 0;
  if (close != 0 && close != std::string_view::npos) {
    std::string_view name = text.substr(3, close - 3);
    for (const auto& [full, brief] : kCategories) name = name == full ? brief : name;
    out += fmt::format("{}{}}}", text.substr(0, 3), name);
    return close + 1;
  }
  if (text.starts_with("\\s")) {
    out += in_class ? std::string(kSpaces) : fmt::format("[{}]", kSpaces);
  } else if (text.starts_with("\\S") && !in_class) {
    out += fmt::format("[^{}]", kSpaces);
  } else {
    out += text.substr(0, 2);
  }
  return std::min<std::size_t>(2, text.size());
}

// What PCRE2's options do not cover of the differences between the two dialects.
std::string in_pcre_dialect(std::string_view text) {
  std::string out;
  bool in_class = false;
  bool after_class_escape = false;
  while (!text.empty()) {
    std::size_t length = 1;
    const std::size_t posix_end = in_class && text.starts_with("[:") ? text.substr(0, 12).find(":]") : 0;
    if (text[0] == '\\') {
      length = respell_escape(text, in_class, out);
    } else if (posix_end != 0 && posix_end != std::string_view::npos) {
      length = posix_end + 2;
      out += text.substr(0, length);
    } else if (in_class && text[0] == '-' && (after_class_escape || starts_with_class_escape(text.substr(1)))) {
      out += "\\-";  // `[\w-.]` holds no range
    } else {
      // A class such as `[.a.]` would be taken for a POSIX collating element.
      if (in_class && is_one_of(text.substr(0, 1), {".", ":", "=", "["})) out += '\\';
      in_class = text[0] == '[' || (in_class && text[0] != ']');
      out += text[0];
    }
    after_class_escape = starts_with_class_escape(text);
    text.remove_prefix(length);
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

Pattern::Pattern(std::string text) : text_(std::move(text)) {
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

bool Pattern::is_found_in(std::string_view subject, Span where) const {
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

}  // namespace coremodels::jsonschema
