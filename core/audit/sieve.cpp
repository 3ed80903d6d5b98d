#include "core/audit/sieve.hpp"

#include <algorithm>
#include <chrono>

#include "core/model/walk.hpp"

namespace coremodels {
namespace {

// Pieces are handed over in batches. While the other thread is busy, reading goes on until the most are waiting.
constexpr std::size_t kBatchOfPieces = 128;
constexpr std::size_t kMostWaiting = 4000;

bool has_an_outline(const Dataset& dataset, const Type& type) {
  // Fields that are governed and not declared are a finding even where both sides say so.
  return type.is(Type::Kind::Record) && !type.path.empty() && (dataset.declares_fields || type.elements.empty());
}

}  // namespace

Sieve::Sieve(const Connector& connector, StoredEstate stored, std::launch launch)
    : connector_(connector),
      stored_(std::move(stored)),
      launch_(launch),
      job_(std::async(launch, [this] { unmatched_ = stored_.digests(); })) {}

void Sieve::add(Estate piece) {
  // On this thread, because a source finds positions for one at a time.
  std::ranges::move(conformance_of(connector_, piece), std::back_inserter(survey_.conformance));
  Piece& added = waiting_.emplace_back(Piece{std::move(piece), {}});
  if (waiting_.size() < kBatchOfPieces) return;
  if (waiting_.size() < kMostWaiting && job_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) {
    added.digests = digests_of(added.estate);  // takes some work off the thread that is behind
    return;
  }
  job_.get();
  job_ = std::async(launch_, [this, batch = std::exchange(waiting_, {})]() mutable { sift_all(batch); });
}

void Sieve::sift_all(std::deque<Piece>& pieces) {
  for (; !pieces.empty(); pieces.pop_front()) sift(std::move(pieces.front()));
}

void Sieve::sift(Piece piece) {
  Estate& estate = piece.estate;
  survey_.fingerprint.add(estate);
  if (piece.digests.empty()) piece.digests = digests_of(estate);
  bool are_all_unchanged = true;
  for (std::size_t at = 0; at < estate.datasets.size(); ++at) {
    const Dataset& dataset = estate.datasets[at];
    const Type& type = estate.type_of(dataset);
    const DatasetDigest& digest = piece.digests[at];
    has_namesakes_ |= !subjects_.insert(type.path).second;
    const auto stored = unmatched_.find(type.path);
    const bool is_unchanged = stored != unmatched_.end() && stored->second == digest.rows && !digest.is_entangled &&
                              has_an_outline(dataset, type);
    are_all_unchanged &= is_unchanged;
    if (!is_unchanged) continue;
    unchanged_.insert(std::move(unmatched_.extract(stored).key()));
    set_aside(estate.schema, dataset.type, digest.nested);
  }
  if (!are_all_unchanged || connector_.read_each == nullptr) return append_piece(std::move(estate), fresh_);
  // It stands by itself, so not even its outline is needed.
  survey_.datasets_set_aside += estate.datasets.size();
  for (const Dataset& dataset : estate.datasets) survey_.nodes_set_aside.add(estate.type_of(dataset).facts);
}

// The nested types stay where they are, since a dataset that has changed may use them too.
void Sieve::set_aside(Schema& schema, TypeId dataset, const std::vector<TypeId>& nested) {
  Type& type = schema.types[dataset];
  survey_.fields_set_aside += type.elements.size();
  survey_.nodes_set_aside.add_fields(type);
  for (const TypeId id : nested) {
    survey_.nodes_set_aside.add(schema.types[id].facts);
    survey_.nodes_set_aside.add_fields(schema.types[id]);
  }
  type.elements = std::vector<Element>();
  type.choices.clear();
  type.enclosing.reset();
  std::erase_if(type.facts, [](const Fact& fact) { return !fact.shapes.empty(); });
}

bool Sieve::misses_a_dataset(const Estate& governed) const {
  bool misses = false;
  walk(governed.schema, [&](const Fact& fact) {
    misses |= fact.feature == Feature::Unresolved && unchanged_.contains(fact.value.text());
  });
  return misses;
}

// As loading would give them.
void Sieve::add_outlines(Estate& governed) const {
  for (const Dataset& dataset : fresh_.datasets) {
    if (!unchanged_.contains(fresh_.type_of(dataset).path)) continue;
    governed.datasets.push_back(
        {governed.schema.add(fresh_.type_of(dataset)), dataset.declares_fields, dataset.evidence});
    walk(governed.schema.types.back(), [](Node& node) { node.where = {}; });
  }
  for (const Edge& edge : fresh_.lineage) {
    if (!unchanged_.contains(edge.to)) continue;
    governed.lineage.push_back(edge);
    if (!edge.is_traced() && edge.columns().empty()) governed.lineage.back().trace = nullptr;
  }
}

std::optional<Sieve::Sides> Sieve::finish() {
  job_.get();
  sift_all(waiting_);
  if (has_namesakes_) return std::nullopt;
  auto others = collect<std::string>(unmatched_, [](const auto& entry) { return entry.first; });
  std::ranges::sort(others);
  Estate governed = stored_.load(others);
  if (misses_a_dataset(governed)) return std::nullopt;
  add_outlines(governed);
  return Sides{std::move(governed), std::move(fresh_), std::move(survey_)};
}

}  // namespace coremodels
