#include <nlohmann/json.hpp>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"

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

class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, Span start, RepeatedKeys* repeated)
      : text_(text), start_(start), repeated_(repeated), read_up_to_(text.data()), previous_end_(text.data()) {}

  Value build() {
    if (trim(text_).empty()) throw InputError(start_, "The file is empty.");
    nlohmann::json::sax_parse(TrackingIterator{&text_.front(), &read_up_to_},
                              TrackingIterator{text_.data() + text_.size(), &read_up_to_}, this);
    return std::move(root_);
  }

  bool null() { return place({}); }
  bool boolean(bool value) { return place(value); }
  bool number_integer(std::int64_t value) { return place(value); }
  bool number_unsigned(std::uint64_t value) { return place(value); }
  bool number_float(double /*rounded*/, const std::string& text) { return place(Value::number(text)); }
  bool string(const std::string& text) { return place(text); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Value::object()); }
  bool start_array(std::size_t /*size*/) { return open(Value::array()); }
  bool end_array() { return close(); }

  bool key(const std::string& text) {
    open_.back()->edit_members().push_back({text, {}, token_start()});
    return true;
  }

  bool end_object() {
    keep_last_of_repeated_keys(*open_.back(), repeated_);
    return close();
  }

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

  Span token_start() {
    const char* start = std::exchange(previous_end_, read_up_to_);
    while (start < read_up_to_ && (is_space(*start) || *start == ',' || *start == ':')) ++start;
    return {start_.source, start_.offset + static_cast<std::size_t>(start - text_.data())};
  }

  Value& next_slot() {
    if (open_.empty()) return root_;
    Value& parent = *open_.back();
    return parent.is_array() ? parent.edit_items().emplace_back() : parent.edit_members().back().value;
  }

  bool place(Value value) {
    value.where = token_start();
    next_slot() = std::move(value);
    return true;
  }

  bool open(Value container) {
    container.where = token_start();
    if (open_.size() >= kMaxDepth) refuse_nesting(container.where);
    open_.push_back(&(next_slot() = std::move(container)));
    return true;
  }

  bool close() {
    previous_end_ = read_up_to_;
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  Span start_;
  RepeatedKeys* repeated_;
  const char* read_up_to_;
  const char* previous_end_;
  Value root_;
  std::vector<Value*> open_;
};

}  // namespace

Value parse_json(const Source& source, RepeatedKeys* repeated) {
  return parse_json(source, 0, source.text().size(), repeated);
}

Value parse_json(const Source& source, std::size_t begin, std::size_t end, RepeatedKeys* repeated) {
  return TreeBuilder(std::string_view(source.text()).substr(begin, end - begin), {&source, begin}, repeated).build();
}

Value parse_stored_json(std::string_view text) { return TreeBuilder(text, {}, nullptr).build(); }

}  // namespace coremodels
