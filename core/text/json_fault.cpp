#include "core/text/json_fault.hpp"

#include <nlohmann/json.hpp>

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

// The library's events carry no offset, so the input iterator tells how far it has been read.
struct TrackingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *at; }
  TrackingIterator& operator++() {
    *read_up_to = ++at;
    return *this;
  }
  bool operator==(const TrackingIterator& other) const { return at == other.at; }

  const char* at;
  const char** read_up_to;
};

// The fast parser tells only that a document is bad. This one reads it again, token by token.
class FaultFinder {
 public:
  FaultFinder(std::string_view text, Span start)
      : text_(text), start_(start), read_up_to_(text.data()), previous_end_(text.data()) {}

  void search() {
    nlohmann::json::sax_parse(TrackingIterator{&text_.front(), &read_up_to_},
                              TrackingIterator{text_.data() + text_.size(), &read_up_to_}, this);
  }

  bool null() { return pass(); }
  bool boolean(bool /*value*/) { return pass(); }
  bool number_integer(std::int64_t /*value*/) { return pass(); }
  bool number_unsigned(std::uint64_t /*value*/) { return pass(); }
  bool number_float(double /*rounded*/, const std::string& /*text*/) { return pass(); }
  bool string(const std::string& /*text*/) { return pass(); }
  bool binary(const nlohmann::json::binary_t& /*bytes*/) { return pass(); }
  bool key(const std::string& /*text*/) { return pass(); }
  bool start_object(std::size_t /*size*/) { return open(); }
  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool parse_error(std::size_t position, const std::string& token, const nlohmann::json::exception& error) {
    // The library's text repeats the position, and the last token, which may be a whole string.
    std::string cause = replace_all(error.what(), "; last read: '" + token + "'", "");
    const std::size_t dash = cause.find(" - ");
    cause.erase(0, dash != std::string::npos ? dash + 3 : cause.find(']') + 2);
    Span where{start_.source, start_.offset + std::min(position - 1, text_.size())};
    if (cause.starts_with("unexpected string") || cause.starts_with("invalid literal")) where = token_start();
    throw InputError(where, "The document is not valid JSON: " + abbreviate(cause, 200) + "." + hint(where));
  }

 private:
  std::string hint(Span where) const {
    const std::size_t at = std::min(where.offset - start_.offset, text_.size());
    const std::string_view rest = text_.substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*")) return " JSON has no comments.";
    if (rest.starts_with('\'') || rest.starts_with("“")) return " JSON strings take straight double quotes.";
    const bool closes = rest.starts_with('}') || rest.starts_with(']');
    return closes && trim(text_.substr(0, at)).ends_with(',') ? " Remove the comma before it." : "";
  }

  Span token_start() const {
    const char* start = previous_end_;
    while (start < read_up_to_ && (is_space(*start) || *start == ',' || *start == ':')) ++start;
    return {start_.source, start_.offset + static_cast<std::size_t>(start - text_.data())};
  }

  bool pass() {
    previous_end_ = read_up_to_;
    return true;
  }

  bool open() {
    if (++depth_ > kMaxDepth) refuse_nesting(token_start());
    return pass();
  }

  bool close() {
    --depth_;
    return pass();
  }

  std::string_view text_;
  Span start_;
  const char* read_up_to_;
  const char* previous_end_;
  int depth_ = 0;
};

}  // namespace

void refuse_json(std::string_view text, Span start) {
  if (trim(text).empty()) throw InputError(start, "The file is empty.");
  FaultFinder(text, start).search();
  throw InputError(start, "The document is not valid JSON.");
}

}  // namespace coremodels
