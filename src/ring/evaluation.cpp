#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "ring/ring.h"

namespace hetool::ring {
namespace {

using Arrays = std::vector<const Word*>;

/// So much of an operand stays in cache from one sum to the next.
constexpr std::size_t kRunWords = 8 * kernels::kBlockWords;
/// More digits at once save passes over the sums, and fewer stay in cache.
constexpr std::size_t kDigitsAtOnce = 4;
/// Memory delivers about so many limbs during a transform.
constexpr std::size_t kMostUpcoming = 4;

void add_new(Arrays& arrays, const Arrays& more) {
  for (const Word* array : more)
    if (std::ranges::find(arrays, array) == arrays.end()) arrays.push_back(array);
}

/// The share of one of several transforms.
Arrays share_of(const Arrays& arrays, std::size_t index, std::size_t count) {
  const std::size_t each = std::min(kMostUpcoming, divide_rounding_up(arrays.size(), count));
  const std::size_t first = std::min(index * each, arrays.size());
  const auto share = std::span(arrays).subspan(first, std::min(each, arrays.size() - first));
  return {share.begin(), share.end()};
}

}  // namespace

/// Sums of products, a prime at a time. Whatever a step reads from memory is fetched during the transform
/// before it.
class Ring::Evaluation {
 public:
  Evaluation(const Ring& ring, const std::vector<SumOfProducts>& sums, const Basis& basis,
             const FurtherTerms& further)
      : ring_(ring), basis_(basis), further_(further), count_(sums.size()), tasks_(basis.size()) {
    for (std::size_t index = 0; index < basis.size(); ++index) tasks_[index] = plan_task(sums, basis[index]);
  }

  std::vector<Poly> run() && {
    parallel_for(tasks_.size(), [this](std::size_t index) { run_task(index); });
    std::vector<Poly> results;
    results.reserve(count_);
    for (std::size_t sum = 0; sum < count_; ++sum) {
      std::vector<Buffer> limbs;
      limbs.reserve(tasks_.size());
      for (Task& task : tasks_) limbs.push_back(std::move(task.sums[sum]));
      results.emplace_back(basis_, std::move(limbs));
    }
    return results;
  }

 private:
  struct Pair {
    const Word* left;
    const Word* right;
    std::size_t shift = 0;
  };
  using Pairs = std::vector<Pair>;

  /// Products to add to each sum, which is then multiplied by the factor.
  struct Stage {
    std::vector<Pairs> pairs;
    Word factor = 1;
  };

  struct Task {
    /// By Horner's rule: each stage is added to those before it.
    std::vector<Stage> stages;
    std::vector<Buffer> sums;
    bool has_digits = false;
    /// What it needs before its first transform.
    Arrays first_arrays;
  };

  static Stage plan_stage(const std::vector<SumOfProducts>& sums, const Modulus& prime, Arrays& arrays) {
    Stage stage;
    for (const SumOfProducts& sum : sums) {
      Pairs& pairs = stage.pairs.emplace_back();
      for (const auto& [left, right, shift] : sum) {
        if (!left->basis().contains(prime) || !right->basis().contains(prime)) continue;
        pairs.push_back({left->limb(prime).data(), right->limb(prime).data(), shift});
        add_new(arrays, {pairs.back().left, pairs.back().right});
      }
    }
    return stage;
  }

  [[nodiscard]] Task plan_task(const std::vector<SumOfProducts>& sums, const Modulus& prime) const {
    Task task{.has_digits = further_.digit_basis.contains(prime)};
    const auto is_empty = [](const Stage& stage) { return std::ranges::all_of(stage.pairs, &Pairs::empty); };
    if (Stage scaled = plan_stage(further_.scaled, prime, task.first_arrays); !is_empty(scaled))
      task.stages.emplace_back(std::move(scaled)).factor = rns::residue(further_.scale, prime);
    if (Stage own = plan_stage(sums, prime, task.first_arrays);
        !is_empty(own) || !task.has_digits || !task.stages.empty())
      task.stages.emplace_back(std::move(own)).factor =
          task.has_digits ? rns::residue(further_.factor_before_digits, prime) : 1;
    // A padded product is scratch, and would double the memory if all were taken now.
    while (!ring_.shape().is_padded() && task.sums.size() < sums.size())
      task.first_arrays.push_back(task.sums.emplace_back(ring_.transform_length()).words().data());
    if (task.has_digits) add_new(task.first_arrays, further_.digits[0].arrays(prime));
    return task;
  }

  void run_task(std::size_t index) {
    Task& task = tasks_[index];
    const Modulus& prime = basis_[index];
    while (task.sums.size() < count_) task.sums.emplace_back(ring_.transform_length());

    const std::size_t digits = task.has_digits ? further_.digits.size() : 0;
    const bool has_own = !task.stages.empty();
    if (has_own) accumulate(prime, task.stages, task.sums, false);
    for (std::size_t first = 0; first < digits; first += kDigitsAtOnce)
      add_digits(prime, first, std::min(first + kDigitsAtOnce, digits), task.sums, has_own || first > 0);

    Arrays next;
    if (index + 1 < tasks_.size()) {
      next = tasks_[index + 1].first_arrays;
      if (const Word* table = ring_.long_table(basis_[index + 1])) next.push_back(table);
    }
    for (std::size_t sum = 0; sum < task.sums.size(); ++sum)
      finish(prime, sum, task.sums[sum], share_of(next, sum, task.sums.size()));
  }

  void finish(const Modulus& prime, std::size_t sum, Buffer& limb, Arrays upcoming) const {
    const Word* addend = further_.addends.empty() ? nullptr : further_.addends[sum]->limb(prime).data();
    if (addend != nullptr) upcoming.push_back(addend);
    limb = ring_.inverse(prime, std::move(limb), upcoming);
    if (addend != nullptr) backend().add_two(prime, limb.words().data(), addend, limb.words());
  }

  void add_digits(const Modulus& prime, std::size_t first, std::size_t last, std::vector<Buffer>& sums,
                  bool adds) const {
    std::vector<Buffer> operands;
    std::vector<Pairs> pairs(sums.size());
    for (std::size_t digit = first; digit < last; ++digit) {
      Arrays upcoming;
      // The keys come first, so that they can be found there again.
      for (const std::vector<const Operand*>& row : further_.rows)
        upcoming.push_back(row[digit]->limb(prime).data());
      if (digit + 1 < further_.digits.size()) add_new(upcoming, further_.digits[digit + 1].arrays(prime));
      operands.push_back(ring_.forward_from(prime, further_.digits[digit], share_of(upcoming, 0, 1)));
      for (std::size_t sum = 0; sum < sums.size(); ++sum)
        pairs[sum].push_back({operands.back().words().data(), upcoming[sum]});
    }
    accumulate(prime, {{std::move(pairs)}}, sums, adds);
  }

  void accumulate(const Modulus& prime, const std::vector<Stage>& stages, std::vector<Buffer>& sums,
                  bool adds) const {
    const std::size_t length = ring_.transform_length();
    // A shifted operand has to wrap round between two runs.
    std::size_t run = kRunWords;
    std::vector<std::vector<Word>> weights;
    for (const Stage& stage : stages) {
      weights.emplace_back(stage.factor == 1 ? 0 : kRunWords, backend().weight(prime, stage.factor));
      for (const Pairs& sum : stage.pairs)
        for (const Pair& pair : sum) run = std::gcd(run, pair.shift);
    }
    std::vector<kernels::OperandPair> here;
    for (std::size_t at = 0; at < length; at += run)
      for (std::size_t sum = 0; sum < sums.size(); ++sum)
        for (std::size_t stage = 0; stage < stages.size(); ++stage, here.clear()) {
          for (const auto& [left, right, shift] : stages[stage].pairs[sum])
            here.push_back({left + (at + shift < length ? at + shift : at + shift - length), right + at});
          const std::span<Word> out = sums[sum].words().subspan(at, std::min(run, length - at));
          (adds || stage > 0 ? backend().accumulate_further : backend().multiply_accumulate)(prime, here,
                                                                                             out);
          if (!weights[stage].empty()) backend().weigh(prime, weights[stage].data(), nullptr, out);
        }
  }

  [[nodiscard]] const kernels::Backend& backend() const { return ring_.arithmetic().backend(); }

  const Ring& ring_;
  const Basis& basis_;
  const FurtherTerms& further_;
  std::size_t count_;
  std::vector<Task> tasks_;
};

std::vector<Poly> Ring::evaluate(const std::vector<SumOfProducts>& sums, const Basis& basis,
                                 const FurtherTerms& further) const {
  ensure(further.digits.empty() || further.rows.size() == sums.size(), "each sum has a row for its digits");
  return Evaluation(*this, sums, basis, further).run();
}

}  // namespace hetool::ring
