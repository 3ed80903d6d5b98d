#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

// The text of statements, comments and options, whatever schema they come from.
namespace coremodels::protobuf {

// The statements of one file or pair of braces.
class Block {
 public:
  enum class Spacing : std::uint8_t { Tight, Apart, JoinsNext };

  void add(Span where, std::string text, Spacing spacing = Spacing::Tight);
  void sort_as_in_source();
  std::string text() const;
  // `head {`, the statements indented, and `}`.
  std::string braced(std::string_view head, std::string_view trailing_comment = "") const;

 private:
  struct Statement {
    std::size_t offset;
    std::string text;
    Spacing spacing;
  };
  std::vector<Statement> statements_;
};

// What the statements of a protobuf source need to be written as they were.
struct Phrasing {
  bool is_native = false;
  bool is_edition = false;
  // The whole declaration of the group of this name, given all that comes before its brace.
  std::function<std::string(const std::string& name, const std::string& head)> group{};
};

struct Comments {
  std::string leading;   // whole lines
  std::string trailing;  // for the end of the line
};

std::string comment_lines(std::string_view text);
Comments take_comments(const Facts& facts, std::string_view name, Tally& tally);
// `name = value` for each option among the facts.
std::vector<std::string> take_options(const Facts& facts, bool is_native, Tally& tally);
std::string bracketed(const std::vector<std::string>& options);
// A service that `trim_services` has left, with these names for its messages.
std::string service_text(const Fact& service, const std::string& name, const std::vector<std::string>& messages);
// Adds the options, reservations, services, extensions and loose comments among the facts.
void add_statements(const Facts& facts, const Phrasing& phrasing, Block& block, Tally& tally);

}  // namespace coremodels::protobuf
