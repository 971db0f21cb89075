#include "security/modern/primal_hybrid.h"

#include <tuple>

#include "security/modern/decoding.h"
#include "security/modern/search.h"

namespace hetool::security::modern {
namespace {

constexpr Count kHybridReach = 2;

/// No ridge between two valleys is this many times the lowest cost in bits.
constexpr double kHopeless = 1.25;

/// The cost has a valley for each guessed weight, so the weight is the outermost choice. For one weight and
/// block size, too few guessed coordinates make decoding fail and too many make the guesses miss.
class HybridSearch {
 public:
  HybridSearch(const Problem& problem, CostModel model, Count max_block_size, GuessSearch search)
      : cost_(problem, model, search),
        model_(model),
        dimension_(static_cast<Count>(problem.dimension)),
        must_guess_(search == GuessSearch::meet_in_the_middle),
        block_sizes_{kMinBlockSize, max_block_size},
        start_{max_block_size, 0} {}

  HybridRun cheapest() {
    // Guessing nothing is a valley of its own.
    descend(0, 0, start_, &HybridRun::bits);

    const Range weights{0, std::min(cost_.secret().weight(), dimension_ - 1)};
    Minimum lowest;
    Point lowest_start = start_;
    double previous = kNever;
    for (Count weight = 0;; weight = weights.clamp(weight + 1 + weight / 4)) {
      const double bits = with_weight(weight);
      if (bits < lowest.bits) {
        lowest = {weight, bits};
        lowest_start = start_;
      }
      if (weight == weights.high || (bits > previous && bits > kHopeless * lowest.bits)) break;
      previous = bits;
    }
    if (lowest.bits == kNever) return best_;

    start_ = lowest_start;
    std::ignore =
        minimise(weights, lowest.at, kHybridReach, [&](Count weight) { return with_weight(weight); });
    return best_;
  }

 private:
  struct Point {
    Count block_size = 0;
    Count coordinates = 0;
    double bits = kNever;
  };

  double with_weight(Count weight) {
    // Far fewer coordinates than would hold this weight on average make a false valley, with few guesses.
    const Count typical = weight * dimension_ / cost_.secret().weight();
    start_ = descend(weight, typical * 3 / 4, start_, &HybridRun::smooth_bits);
    // The true cost is at most log2(ln 100) = 2.2 bits less than the smooth one.
    if (start_.bits > best_.bits + 4) return start_.bits;
    return descend(weight, 0, start_, &HybridRun::bits).bits;
  }

  /// Finds the bottom of one weight's valley, and keeps the cheapest run that it meets on the way.
  Point descend(Count weight, Count min_coordinates, const Point& start, double HybridRun::*objective) {
    const Range coordinates{std::max({weight, min_coordinates, must_guess_ ? Count{1} : 0}),
                            std::min(cost_.secret().max_coordinates(weight), dimension_ - 1)};
    Point bottom{start.block_size, start.coordinates};
    if (coordinates.low > coordinates.high) return bottom;
    std::ignore = minimise(block_sizes_, start.block_size, kHybridReach, [&](Count block_size) {
      const Bkz bkz(model_, block_size);
      const Minimum found = minimise(coordinates, bottom.coordinates, kHybridReach, [&](Count guessed) {
        const HybridRun run = cost_.run(bkz, guessed, weight);
        if (run.bits < best_.bits) best_ = run;
        return run.*objective;
      });
      if (found.bits < bottom.bits) bottom = {block_size, found.at, found.bits};
      return found.bits;
    });
    return bottom;
  }

  HybridCost cost_;
  CostModel model_;
  Count dimension_;
  bool must_guess_;
  Range block_sizes_;
  /// The bottom of the last valley, which is near that of the next.
  Point start_;
  HybridRun best_;
};

}  // namespace

HybridCost::HybridCost(const Problem& problem, CostModel model, GuessSearch search)
    : lattice_(problem, secret_deviation(problem)),
      secret_(problem),
      model_(model),
      meets_in_the_middle_(search == GuessSearch::meet_in_the_middle) {}

HybridRun HybridCost::run(const Bkz& bkz, Count guessed_coordinates, Count guessed_weight) const {
  const Embedding rest = lattice_.without(guessed_coordinates);
  const double ln_delta = ln_root_hermite(bkz.block_size());
  const Profile profile = rest.reduced(rest.best_dimension(ln_delta, bkz.block_size()), ln_delta);
  const Decoding decoding =
      meets_in_the_middle_ ? decode_by_nearest_planes(profile) : decode_by_last_block(profile, model_);
  if (decoding.bits == kNever) return {};

  const Guesses guesses = secret_.guesses(guessed_coordinates, guessed_weight);
  double targets_bits = guesses.log2_count;
  double ln_chance = guesses.ln_chance + decoding.ln_chance;
  if (meets_in_the_middle_) {
    targets_bits /= 2;
    ln_chance += ln_collision_chance(profile);
  }
  // A failed trial guesses other coordinates, so it needs a new reduction.
  const double trial_bits = add_bits(bkz.bits(profile.dimension), targets_bits + decoding.bits);
  return {.bits = trial_bits + repetition_bits(ln_chance),
          .trial_bits = trial_bits,
          .smooth_bits = trial_bits + many_repetitions_bits(ln_chance),
          .block_size = bkz.block_size(),
          .guessed_coordinates = guessed_coordinates,
          .guessed_weight = guessed_weight,
          .lattice_dimension = profile.dimension,
          .decoding_dimension = decoding.dimension};
}

std::optional<Attack> primal_hybrid(const Problem& problem, CostModel model, Count usvp_block_size,
                                    GuessSearch search) {
  // With a larger block than uSVP's there would be no need to guess.
  const HybridRun run = HybridSearch(problem, model, usvp_block_size, search).cheapest();
  if (run.bits == kNever) return std::nullopt;
  Attack attack{search == GuessSearch::exhaustive ? "bdd_hybrid" : "bdd_mitm_hybrid",
                run.bits,
                static_cast<std::size_t>(run.block_size),
                {{"lattice_dimension", run.lattice_dimension},
                 {"guessed_coordinates", run.guessed_coordinates},
                 {"guessed_weight", run.guessed_weight}}};
  if (search == GuessSearch::exhaustive)
    attack.choices.emplace_back("decoding_dimension", run.decoding_dimension);
  return attack;
}

}  // namespace hetool::security::modern
