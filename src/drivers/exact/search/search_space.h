#pragma once

#include <memory>

#include "drivers/exact/search/workloads.h"
#include "search/trial.h"

namespace hetool::plan {

/// A checked request, with one way to do it: the work that each candidate is planned for.
class Workload {
 public:
  /// Each way that has a ring which the request allows, by scheme and then by rising number of products. It
  /// refuses what makes no sense, whatever the ring. They keep a reference to the request.
  [[nodiscard]] static std::vector<Workload> all_for(const Request& request);
  /// The same way, for a request that has the same circuits.
  [[nodiscard]] Workload under(const Request& request) const;

  [[nodiscard]] const Request& request() const { return *request_; }
  [[nodiscard]] const Work& work() const { return *work_; }
  /// Whether it stands for any computation of its depth.
  [[nodiscard]] bool is_general() const { return request_->circuits.empty(); }
  [[nodiscard]] exact::Variant variant() const { return variant_; }
  /// All but the moduli, for the ring and the plaintext moduli of a trial.
  [[nodiscard]] ParameterSpec purpose(const Trial& trial) const;
  /// The budget that the last result has to leave.
  [[nodiscard]] double budget_bits() const;
  /// Words are small enough without one.
  [[nodiscard]] bool needs_special_prime() const {
    return (work_->purpose.depth > 0 && request_->word_bits == 0) || work_->sums_slots;
  }

  /// Those for its plaintexts, whether the request allows them or not.
  [[nodiscard]] const std::vector<ring::RingShape>& rings() const { return rings_; }
  /// The smallest that it allows.
  [[nodiscard]] const ring::RingShape& first_ring() const;
  /// The sets of plaintext moduli that are worth trying on a ring.
  [[nodiscard]] std::vector<std::vector<Word>> plaintext_choices(const ring::RingShape& shape) const;

  /// As in ParameterSpec.
  [[nodiscard]] bool pads_with_first_row() const;

 private:
  Workload(const Request& request, std::shared_ptr<const Work> work, exact::Variant variant);

  const Request* request_;
  std::shared_ptr<const Work> work_;
  exact::Variant variant_;
  std::vector<ring::RingShape> rings_;
};

/// The column x, squared `count` times: no circuit of that depth adds more noise by its products.
[[nodiscard]] Circuit squarings(std::size_t count);

}  // namespace hetool::plan
