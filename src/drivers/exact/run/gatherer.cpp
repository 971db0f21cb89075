#include "drivers/exact/run/gatherer.h"

#include <cmath>

#include "drivers/exact/run/packing.h"
#include "drivers/exact/run/shared_primes.h"
#include "drivers/exact/run/unfolder.h"
#include "schemes/exact/evaluator.h"
#include "schemes/exact/moves.h"
#include "schemes/exact/parameters.h"
#include "schemes/exact/variants.h"

namespace hetool::exact {
namespace {

class PieceGatherer final : public drivers::Gatherer {
 public:
  PieceGatherer(const ring::Ring& ring, const format::ContainerReader& key)
      : parameters_(key.header().parameters),
        context_(context_of(parameters_)),
        keys_(ring, key),
        packing_(parameters_, ring.arithmetic().backend()) {
    for (const Word modulus : context_.plain_moduli())
      evaluators_.push_back(make_evaluator({&ring, &context_, &no_key_, modulus}));
  }

  [[nodiscard]] StoredColumn describe(const std::vector<drivers::Piece>& pieces, std::size_t column,
                                      const StoredColumn& stack) const override {
    const NoiseModel model(context_);
    Noise total;
    for (const drivers::Piece& piece : pieces) {
      const Estimate own =
          estimate_of(context_, piece.table->header().columns[(*piece.columns)[column]]).value();
      total = total + (piece.needs_mask
                           ? model.multiply_plain(own, own.level).noise.shifted(sharing_bits(parameters_))
                           : own.noise);
      const Route route = route_of(piece);
      // A move takes noise from one embedding to another.
      if (const std::size_t moves = steps_of(context_, route.distance).size() + (route.swaps ? 1 : 0);
          moves > 0)
        total =
            (total + move_noise(parameters_, model).shifted(std::log2(moves))).summed(model.spectrum(), 1);
    }
    return stored_column(context_, stack.spec, stack.encoding, {context_.top_level(), total});
  }

  [[nodiscard]] std::vector<Ciphertext> gather(const std::vector<drivers::Piece>& pieces,
                                               std::span<const format::ColumnWire> wires) const override {
    std::vector<Ciphertext> totals;
    for (const drivers::Piece& piece : pieces) {
      Unfolder unfolder(keys_);
      const Route route = route_of(piece);
      const std::vector<SmallPoly> masks = masks_for(piece, route);
      for (std::size_t index = 0; index < wires.size(); ++index) {
        Ciphertext value = unfolder.read(*piece.table, piece.batch,
                                         {(*piece.columns)[wires[index].column], wires[index].wire}, 0);
        if (piece.needs_mask) value = masked(value, piece, masks);
        if (route.distance > 0) value = keys_.moved(value, route.distance);
        if (route.swaps) value = keys_.swapped(value);
        if (totals.size() > index)
          evaluators_[0]->add(totals[index], value);
        else
          totals.push_back(std::move(value));
      }
    }
    return totals;
  }

 private:
  struct Route {
    std::size_t distance;
    bool swaps;
  };

  [[nodiscard]] std::size_t half() const { return parameters_.slots() / 2; }

  /// A folded batch repeats in both halves, so the nearest copy of its rows serves.
  [[nodiscard]] Route route_of(const drivers::Piece& piece) const {
    const std::size_t fold = piece.table->layout().lane(piece.batch, 0, 0).fold;
    return {(parameters_.slots() + piece.target - piece.first) % (half() / fold),
            fold == 1 && piece.target / half() != piece.first / half()};
  }

  [[nodiscard]] std::vector<SmallPoly> masks_for(const drivers::Piece& piece, const Route& route) const {
    ring::Slots::Values ones(parameters_.slots());
    const std::size_t start = (piece.target / half() ^ (route.swaps ? 1 : 0)) * half();
    for (std::size_t row = 0; row < piece.rows; ++row)
      ones[start + (half() + piece.target + row - route.distance) % half()] = 1;
    std::vector<SmallPoly> masks;
    while (piece.needs_mask && masks.size() < evaluators_.size())
      masks.push_back(packing_.encode(ones, masks.size(), {}));
    return masks;
  }

  /// The products under each plaintext prime add up to one that serves all again.
  [[nodiscard]] Ciphertext masked(const Ciphertext& value, const drivers::Piece& piece,
                                  const std::vector<SmallPoly>& masks) const {
    const std::size_t level = context_.top_level();
    Ciphertext total = evaluators_[0]->sum({}, nullptr, level);
    for (std::size_t prime = 0; prime < masks.size(); ++prime) {
      const Evaluator& evaluator = *evaluators_[prime];
      const Ciphertext own = for_prime(evaluator.sum({{&value}}, nullptr, level), piece.table->header(),
                                       prime, evaluator.arithmetic());
      evaluator.add(total, evaluator.multiply_plain(own, masks[prime], level));
    }
    return total;
  }

  const Parameters& parameters_;
  const Context& context_;
  MoveKeys keys_;
  Packing packing_;
  EvaluationKey no_key_;
  std::vector<std::unique_ptr<Evaluator>> evaluators_;
};

}  // namespace

std::unique_ptr<drivers::Gatherer> make_gatherer(const ring::Ring& ring, const format::ContainerReader& key) {
  return std::make_unique<PieceGatherer>(ring, key);
}

}  // namespace hetool::exact
