#include "formats/common/rdf/graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/common/semantic/terms.hpp"

namespace coremodels::rdf {
namespace {

constexpr int kDeepestInline = 64;

}  // namespace

Graph::Graph() { iri(Word::Thing); }

AtomId Graph::make(Atom atom) {
  atoms_.push_back(std::move(atom));
  return atoms_.size() - 1;
}

AtomId Graph::make_once(std::string key, Atom atom) {
  const auto [entry, is_new] = others_.try_emplace(std::move(key), atoms_.size());
  return is_new ? make(std::move(atom)) : entry->second;
}

AtomId Graph::iri(std::string_view text) {
  if (const auto known = iris_.find(text); known != iris_.end()) return known->second;
  const AtomId id = make({.kind = Atom::Kind::Iri, .text = std::string(text), .word = word_for(text)});
  iris_.emplace(atoms_[id].text, id);
  return id;
}

AtomId Graph::blank() { return make({Atom::Kind::Blank, fmt::format("_:n{}", atoms_.size())}); }

AtomId Graph::blank(std::string_view label) {
  return make_once(fmt::format("_{}", label), {Atom::Kind::Blank, fmt::format("_:n{}", atoms_.size())});
}

AtomId Graph::literal(std::string_view text, std::string_view datatype, std::string_view language) {
  std::string tag = replace_all(language, "_", "-");
  if (!semantic::is_language_tag(tag)) tag.clear();
  std::string key = fmt::format("@{} {} {}", tag, datatype, text);
  return make_once(std::move(key), {Atom::Kind::Literal, std::string(text), std::string(datatype), std::move(tag)});
}

AtomId Graph::json(const Value& value) {
  return make({.kind = Atom::Kind::Json, .text = compact_json(value), .json = &value});
}

AtomId Graph::list(const std::vector<AtomId>& items, Span where) {
  AtomId rest = iri(Word::Nil);
  for (std::size_t at = items.size(); at-- > 0;) {
    const AtomId cell = blank();
    add(cell, iri(Word::First), items[at], where);
    add(cell, iri(Word::Rest), rest, where);
    rest = cell;
  }
  return rest;
}

void Graph::add(AtomId subject, AtomId predicate, AtomId object, Span where) {
  triples_.push_back({subject, predicate, object, where, atoms_[predicate].word});
}

void Graph::close() {
  find_sage_words();
  remove_repeats();
  about_.resize(size());
  std::vector<const Triple*> only_mention(size());
  std::vector<bool> is_mentioned(size());
  for (const Triple& triple : triples_) {
    about_[triple.subject].push_back(&triple);
    if (atoms_[triple.object].kind != Atom::Kind::Blank) continue;
    only_mention[triple.object] = is_mentioned[triple.object] ? nullptr : &triple;
    is_mentioned[triple.object] = true;
  }
  find_lists(only_mention);
  find_inline_nodes(only_mention);
}

// They have no namespace of their own, so the prefix tells them, whatever it is bound to.
void Graph::find_sage_words() {
  const std::string* space = prefixes.space_of("sms");
  if (space == nullptr) return;
  for (Triple& triple : triples_) {
    const std::string& predicate = atoms_[triple.predicate].text;
    if (triple.word == Word::None && predicate.starts_with(*space)) {
      triple.word = word_for("sms:" + predicate.substr(space->size()));
    }
  }
}

void Graph::remove_repeats() {
  const auto content = [&](std::size_t at) {
    return std::tie(triples_[at].subject, triples_[at].predicate, triples_[at].object);
  };
  std::vector<std::size_t> order(triples_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return content(a) < content(b); });
  std::vector<bool> repeats(order.size());
  for (std::size_t at = 1; at < order.size(); ++at) repeats[order[at]] = content(order[at]) == content(order[at - 1]);
  std::size_t at = 0;
  std::erase_if(triples_, [&](const Triple& /*triple*/) { return repeats[at++]; });
}

// From each end backwards, for as long as a cell has its item, its rest and one mention.
void Graph::find_lists(const std::vector<const Triple*>& only_mention) {
  for (const Triple& end : triples_) {
    if (atoms_[end.object].word != Word::Nil) continue;
    for (const Triple* link = &end; link->word == Word::Rest; link = only_mention[link->subject]) {
      const AtomId cell = link->subject;
      if (only_mention[cell] == nullptr || about_[cell].size() != 2 || first(cell, Word::First) == nullptr) break;
      atoms_[cell].is_list = true;
    }
  }
}

void Graph::find_inline_nodes(const std::vector<const Triple*>& only_mention) {
  std::vector<std::pair<AtomId, int>> pending;
  for (AtomId id = 0; id < size(); ++id) {
    if (only_mention[id] == nullptr) pending.emplace_back(id, 0);
  }
  while (!pending.empty()) {
    const auto [subject, depth] = pending.back();
    pending.pop_back();
    for (const Triple* triple : about_[subject]) {
      if (only_mention[triple->object] == nullptr) continue;
      Atom& node = atoms_[triple->object];
      const bool continues_list = atoms_[subject].is_list && triple->word == Word::Rest;
      node.is_inline = depth < kDeepestInline || continues_list;
      const int below = continues_list ? depth : depth + 1;
      pending.emplace_back(triple->object, node.is_inline ? below : 0);
    }
  }
}

std::vector<const Triple*> Graph::about(AtomId subject, Word predicate) const {
  std::vector<const Triple*> found;
  for (const Triple* triple : about_[subject]) {
    if (triple->word == predicate) found.push_back(triple);
  }
  return found;
}

const Triple* Graph::first(AtomId subject, Word predicate) const {
  for (const Triple* triple : about_[subject]) {
    if (triple->word == predicate) return triple;
  }
  return nullptr;
}

bool Graph::is_a(AtomId subject, Word type) const {
  return std::ranges::any_of(about_[subject], [&](const Triple* triple) {
    return triple->word == Word::Type && atoms_[triple->object].word == type;
  });
}

std::optional<std::vector<AtomId>> Graph::items(AtomId list) const {
  std::vector<AtomId> found;
  for (; atoms_[list].is_list && atoms_[list].is_inline; list = first(list, Word::Rest)->object) {
    found.push_back(first(list, Word::First)->object);
  }
  return atoms_[list].word == Word::Nil ? std::optional(std::move(found)) : std::nullopt;
}

std::vector<AtomId> Graph::items(AtomId subject, Word predicate) const {
  const Triple* triple = first(subject, predicate);
  return triple != nullptr ? items(triple->object).value_or(std::vector<AtomId>()) : std::vector<AtomId>();
}

std::string Graph::short_name(AtomId id) const {
  const auto [space, local] = semantic::split_iri(atoms_[id].text);
  const std::string* prefix = prefixes.prefix_of(space);
  return prefix != nullptr ? fmt::format("{}:{}", *prefix, local) : atoms_[id].text;
}

}  // namespace coremodels::rdf
