#pragma once

#include <memory>

#include "plan/work.h"

namespace hetool::plan {

/// A checked request, with one way to do it: the work that each candidate is planned for.
class Workload {
 public:
  /// Each way that has a ring which the request allows, by rising number of products. It refuses what makes
  /// no sense, whatever the ring. They keep a reference to the request.
  [[nodiscard]] static std::vector<Workload> all_for(const Request& request);
  /// The same way, for a request that has the same circuits.
  [[nodiscard]] Workload under(const Request& request) const;

  [[nodiscard]] const Request& request() const { return *request_; }
  [[nodiscard]] const Work& work() const { return *work_; }
  /// Whether it stands for any computation of its depth.
  [[nodiscard]] bool is_general() const { return request_->circuits.empty(); }
  /// All but the ring and the moduli.
  [[nodiscard]] ParameterSpec purpose() const;
  /// The budget that the last result has to leave.
  [[nodiscard]] double budget_bits() const;
  [[nodiscard]] bool switches_keys() const { return work_->purpose.depth > 0 || work_->sums_slots; }

  /// Those for its plaintexts, whether the request allows them or not.
  [[nodiscard]] const std::vector<ring::RingShape>& rings() const;
  /// The sets of plaintext moduli that are worth trying on a ring.
  [[nodiscard]] std::vector<std::vector<Word>> plaintext_choices(const ring::RingShape& shape) const;

 private:
  Workload(const Request& request, std::shared_ptr<const Work> work)
      : request_(&request), work_(std::move(work)) {}

  const Request* request_;
  std::shared_ptr<const Work> work_;
};

/// The column x, squared `count` times: no circuit of that depth adds more noise by its products.
[[nodiscard]] Circuit squarings(std::size_t count);

}  // namespace hetool::plan
