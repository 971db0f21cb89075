#pragma once

#include <memory>
#include <vector>

#include "schemes/exact/variant.h"
#include "search/trial.h"
#include "search/workload.h"

namespace hetool::exact {

enum class Thoroughness {
  /// Only whether anything works.
  first,
  fastest,
};

/// One workload under one variant, with the rings and plaintext moduli that it may have.
class SearchSpace {
 public:
  /// Each way that has a ring which the request allows, by scheme and then by rising number of products.
  /// Those in split rings come last, with packed words first. It refuses what makes no sense, whatever the
  /// ring. They keep a reference to the request.
  [[nodiscard]] static std::vector<SearchSpace> all_for(const search::Request& request);
  /// The same way, for a request that has the same circuits.
  [[nodiscard]] SearchSpace under(const search::Request& request) const;

  [[nodiscard]] const search::Request& request() const { return *request_; }
  [[nodiscard]] const search::Workload& workload() const { return *workload_; }
  /// Whether it stands for any computation of its depth.
  [[nodiscard]] bool is_general() const { return request_->circuits.empty(); }
  [[nodiscard]] bool serves_any_query() const { return is_general() && !request_->schema.empty(); }
  [[nodiscard]] Variant variant() const { return variant_; }
  [[nodiscard]] bool is_split() const { return !rings_.empty() && rings_[0].is_split(); }
  [[nodiscard]] std::size_t packed_bits() const { return workload_->spec.crypto.packed_bits; }
  /// All but the moduli, for the ring and the plaintext moduli of a trial.
  [[nodiscard]] ParameterSpec spec_for(const search::Trial& trial) const;
  /// The budget that the last result has to leave.
  [[nodiscard]] double budget_bits() const;
  /// Words are small enough without one.
  [[nodiscard]] bool needs_special_prime() const {
    return (workload_->spec.crypto.depth > 0 && request_->word_bits == 0) || workload_->rotates ||
           !workload_->spec.keys.rotations.empty();
  }

  /// Those for its plaintexts, whether the request allows them or not.
  [[nodiscard]] const std::vector<ring::RingShape>& rings() const { return rings_; }
  /// The smallest that it allows.
  [[nodiscard]] const ring::RingShape& first_ring() const;
  /// The sets of plaintext moduli that are worth trying on a ring.
  [[nodiscard]] std::vector<std::vector<Word>> plaintext_choices(const ring::RingShape& shape) const;

  /// As in Schema.
  [[nodiscard]] bool pads_with_first_row() const;

  /// Plans the workload just as evaluation will, on parameters that have all but their rotation keys. It
  /// gives them the smallest of those that serve.
  [[nodiscard]] search::Choice assess(ParameterSpec spec) const;
  /// Searches the primes and key-switching digits of one ring, for each choice of plaintext moduli.
  /// `limit_bits` is from `secure_log2_modulus`.
  [[nodiscard]] std::vector<search::Trial> search_ring(const ring::RingShape& shape, double limit_bits,
                                                       Thoroughness thoroughness) const;
  /// For a request whose trials all failed: the constraint that binds, and the nearest requests that work.
  /// Those have been tried. The last trials are this workload's.
  [[nodiscard]] Error explain_refusal(const std::vector<search::Trial>& trials) const;

 private:
  SearchSpace(const search::Request& request, std::shared_ptr<const search::Workload> workload,
              Variant variant, bool is_split = false);

  const search::Request* request_;
  std::shared_ptr<const search::Workload> workload_;
  Variant variant_;
  std::vector<ring::RingShape> rings_;
};

}  // namespace hetool::exact
