#pragma once

#include <deque>
#include <future>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "core/audit/audit.hpp"

namespace coremodels {

// The short way to the two sides of an audit. A fresh dataset that would be stored as the very rows that the graph has
// cannot have drifted, so those rows are not loaded, and both sides get only its outline: the dataset without fields.
class Sieve {
 public:
  struct Sides {
    Estate governed;
    Estate fresh;
    Survey survey;
  };

  // A vendor with a judge has types that are compared through each other.
  static bool suits(const Connector& connector) { return connector.judge == nullptr; }

  // The store is the sieve's until `finish`. `launch` says whether another thread reads it, and sifts, meanwhile.
  Sieve(const Connector& connector, StoredEstate stored, std::launch launch);
  Sieve(const Sieve&) = delete;
  Sieve& operator=(const Sieve&) = delete;

  void add(Estate piece);
  // None if what was set aside is needed after all. Then both sides have to be read whole.
  std::optional<Sides> finish();

 private:
  struct Piece {
    Estate estate;
    std::vector<DatasetDigest> digests;  // empty until they are taken
  };

  void sift_all(std::deque<Piece>& pieces);
  void sift(Piece piece);
  void set_aside(Schema& schema, TypeId dataset, const std::vector<TypeId>& nested);
  bool misses_a_dataset(const Estate& governed) const;
  void add_outlines(Estate& governed) const;

  const Connector& connector_;
  StoredEstate stored_;
  std::launch launch_;
  std::deque<Piece> waiting_;
  // What follows is the job's while it runs, but for the survey's findings.
  StoredEstate::Digests unmatched_;
  std::unordered_set<std::string> subjects_;
  std::unordered_set<std::string> unchanged_;
  bool has_namesakes_ = false;  // as when `--map` makes one subject of two
  Estate fresh_;
  Survey survey_;
  std::future<void> job_;  // last, so that it ends before the rest goes
};

}  // namespace coremodels
