#include <fmt/core.h>
#include <serd/serd.h>

#include <array>
#include <cstdio>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/common/rdf/syntax.hpp"

namespace coremodels::rdf {
namespace {

std::string text_of(const SerdNode* node) {
  return node != nullptr && node->buf != nullptr ? std::string(reinterpret_cast<const char*>(node->buf), node->n_bytes)
                                                 : std::string();
}

// serd gives no position with a statement, so it is fed one byte at a time and the bytes are counted.
class TurtleReader {
 public:
  explicit TurtleReader(const Source& source) : source_(source), text_(source.text()) {}

  Graph read() {
    if (trim(text_).empty()) throw InputError({&source_, 0}, "The file is empty.");
    const std::unique_ptr<SerdReader, void (*)(SerdReader*)> reader(
        serd_reader_new(SERD_TURTLE, this, nullptr, on_base, on_prefix, on_statement, on_end), serd_reader_free);
    serd_reader_set_strict(reader.get(), true);
    serd_reader_set_error_sink(reader.get(), on_error, this);
    const SerdStatus status = serd_reader_read_source(
        reader.get(), feed, [](void* /*self*/) { return 0; }, this, nullptr, 1);
    if (failure_) std::rethrow_exception(failure_);
    if (status > SERD_FAILURE || fed_ < text_.size()) refuse("unexpected text");
    graph_.close();
    return std::move(graph_);
  }

 private:
  // No exception may pass through the C library.
  template <class Work>
  static SerdStatus guarded(void* handle, Work work) {
    auto& self = *static_cast<TurtleReader*>(handle);
    try {
      if (!self.failure_) work(self);
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    return self.failure_ ? SERD_ERR_BAD_SYNTAX : SERD_SUCCESS;
  }

  static std::size_t feed(void* buffer, std::size_t /*size*/, std::size_t /*count*/, void* handle) {
    auto& self = *static_cast<TurtleReader*>(handle);
    if (self.failure_ || self.fed_ == self.text_.size()) return 0;
    if (self.text_.substr(self.fed_).starts_with("\r\n")) ++self.fed_;  // also inside a long string
    *static_cast<char*>(buffer) = self.text_[self.fed_++];
    return 1;
  }

  static SerdStatus on_base(void* handle, const SerdNode* iri) {
    return guarded(handle, [&](TurtleReader& self) {
      self.next_start();
      self.base_ = semantic::resolve_iri(self.base_, text_of(iri));
    });
  }

  static SerdStatus on_prefix(void* handle, const SerdNode* name, const SerdNode* iri) {
    return guarded(handle, [&](TurtleReader& self) {
      self.next_start();
      self.graph_.prefixes.bind(text_of(name), semantic::resolve_iri(self.base_, text_of(iri)));
    });
  }

  static SerdStatus on_statement(void* handle, SerdStatementFlags flags, const SerdNode* /*graph*/,
                                 const SerdNode* subject, const SerdNode* predicate, const SerdNode* object,
                                 const SerdNode* datatype, const SerdNode* language) {
    return guarded(handle, [&](TurtleReader& self) {
      const Span where = self.next_start();
      const AtomId from = self.resource(subject, where);
      const AtomId by = self.resource(predicate, where);
      const AtomId to = object->type == SERD_LITERAL
                            ? self.graph_.literal(text_of(object), self.iri_text(datatype, where), text_of(language))
                            : self.resource(object, where);
      self.graph_.add(from, by, to, where);
      self.count_depth(flags, {from, by, to, where, self.graph_[by].word});
    });
  }

  static SerdStatus on_end(void* handle, const SerdNode* /*node*/) {
    return guarded(handle, [](TurtleReader& self) { self.open_nodes_ -= self.open_nodes_ > 0 ? 1 : 0; });
  }

  static SerdStatus on_error(void* handle, const SerdError* error) {
    return guarded(handle, [&](const TurtleReader& self) {
      std::array<char, 200> cause{};
      std::vsnprintf(cause.data(), cause.size(), error->fmt, *error->args);
      // At the end of the file the library quotes a character that is not there.
      const bool is_cut_short = std::string_view(cause.data()).find('\xFF') != std::string_view::npos;
      self.refuse(is_cut_short ? "unexpected end of file" : replace_all(trim(cause.data()), "`", "'"));
    });
  }

  // serd recurses with no limit of its own, and does not say when a list ends.
  void count_depth(SerdStatementFlags flags, const Triple& triple) {
    if (triple.word == Word::Rest && !open_lists_.empty() && open_lists_.back() == triple.subject) {
      open_lists_.back() = triple.object;
      if (graph_[triple.object].word == Word::Nil) open_lists_.pop_back();
    } else if ((flags & SERD_LIST_O_BEGIN) != 0) {
      open_lists_.push_back(triple.object);
    } else if ((flags & SERD_ANON_O_BEGIN) != 0) {
      ++open_nodes_;
    }
    if (open_nodes_ + open_lists_.size() > kMaxDepth) refuse_nesting(triple.where);
  }

  [[noreturn]] void refuse(std::string cause) const {
    std::replace_if(cause.begin(), cause.end(), std::not_fn(is_ascii), '?');
    throw InputError({&source_, fed_ - 1}, fmt::format("The document is not valid Turtle: {}.", printable(cause)));
  }

  // Where the statement starts that has just been read: at the first word after the one before it.
  Span next_start() {
    std::size_t at = std::exchange(previous_end_, fed_ - 1);
    const std::string_view read = text_.substr(0, previous_end_);
    while (at < previous_end_) {
      at = std::min(read.find_first_not_of(" \t\r\n.,;[]()", at), previous_end_);
      if (text_[at] != '#') break;
      at = std::min(read.find('\n', at), previous_end_);
    }
    return {&source_, at};
  }

  std::string iri_text(const SerdNode* node, Span where) const {
    const std::string text = text_of(node);
    if (node == nullptr || node->type == SERD_NOTHING) return "";
    if (node->type != SERD_CURIE) return semantic::resolve_iri(base_, text);
    const std::string prefix = text.substr(0, text.find(':'));
    const std::string* space = graph_.prefixes.space_of(prefix);
    if (space != nullptr && prefix.size() < text.size()) return *space + text.substr(prefix.size() + 1);
    const std::size_t at = text_.substr(0, fed_).find(text, where.offset);
    if (at != std::string_view::npos) where.offset = at;
    if (prefix == text) throw InputError(where, fmt::format("The name '{}' has no prefix.", text));
    const std::string_view custom = semantic::customary_space(prefix);
    throw InputError(where, fmt::format("The prefix '{0}:' is not declared. Add '@prefix {0}: <{1}> .' above it.",
                                        prefix, custom.empty() ? "..." : custom));
  }

  AtomId resource(const SerdNode* node, Span where) {
    return node->type == SERD_BLANK ? graph_.blank(text_of(node)) : graph_.iri(iri_text(node, where));
  }

  const Source& source_;
  std::string_view text_;
  Graph graph_;
  std::string base_;
  std::size_t fed_ = 0;
  std::size_t previous_end_ = 0;
  std::size_t open_nodes_ = 0;
  std::vector<AtomId> open_lists_;  // the latest cell of each
  std::exception_ptr failure_;
};

}  // namespace

Graph parse_turtle(const Source& source) { return TurtleReader(source).read(); }

}  // namespace coremodels::rdf
