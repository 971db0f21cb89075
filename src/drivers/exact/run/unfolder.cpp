#include "drivers/exact/run/unfolder.h"

#include <algorithm>

#include "engine/key_file.h"
#include "schemes/exact/moves.h"
#include "schemes/exact/parameters.h"

namespace hetool::exact {

Noise move_noise(const Parameters& parameters, const NoiseModel& model) {
  return model.rotation(move_method(model.context())).shifted(sharing_bits(parameters));
}

const rlwe::Rotator& MoveKeys::rotator(std::size_t exponent) const {
  const KeyLayout& keys = key_->header().parameters.keys();
  return rotators_.get(exponent, [&] {
    return rlwe::Rotator(*ring_, exponent,
                         engine::read_key(*key_, {KeyPurpose::Kind::move, exponent}, keys.move_rows.size()),
                         std::make_unique<rlwe::RnsGadget>(keys.move_rows, keys.move_rows, keys.basis));
  });
}

Ciphertext MoveKeys::moved(const Ciphertext& value, std::size_t distance) const {
  const Context& context = context_of(key_->header().parameters);
  Ciphertext result;
  for (const std::size_t step : steps_of(context, distance))
    result = rotator(moving_exponent(context, step)).apply(result.parts.empty() ? value : result);
  return result;
}

Ciphertext MoveKeys::swapped(const Ciphertext& value) const {
  return rotator(swapping_exponent(context_of(key_->header().parameters))).apply(value);
}

Ciphertext Unfolder::read(const format::ContainerReader& table, std::size_t batch, format::ColumnWire wire,
                          std::size_t plain_prime) {
  const std::uint64_t position = table.layout().position(batch, wire.column, wire.wire, plain_prime);
  const format::Lane lane = table.layout().lane(batch, wire.column, wire.wire);
  if (lane.fold == 1) return table.read_ciphertext(position);
  const std::scoped_lock lock(mutex_);
  return take({&table, position, lane.fold, lane.index});
}

/// A run of lanes is a polynomial in Y = X^runs. Its even and odd powers are the halves, and a move negates
/// the odd.
Ciphertext Unfolder::take(const Share& share) {
  const auto& [table, position, runs, index] = share;
  if (runs == 1) return table->read_ciphertext(position);
  if (const auto known = std::ranges::find(waiting_, share, &decltype(waiting_)::value_type::first);
      known != waiting_.end()) {
    Ciphertext half = std::move(known->second);
    waiting_.erase(known);
    return half;
  }
  const rns::Arithmetic& arithmetic = keys_->ring().arithmetic();
  const std::size_t dimension = keys_->ring().shape().dimension;
  const Ciphertext whole = take({table, position, runs / 2, index / 2});
  Ciphertext image = keys_->moved(whole, dimension / (2 * runs));
  std::array<Ciphertext, 2> halves;
  for (std::size_t part = 0; part < whole.parts.size(); ++part) {
    halves[0].parts.push_back(arithmetic.sum({&whole.parts[part], &image.parts[part]}, whole.basis()));
    halves[1].parts.push_back(arithmetic.zero(whole.basis()));
    arithmetic.add_scaled(image.parts[part], whole.parts[part], -1);
  }
  add_times_monomial(arithmetic, halves[1], image, dimension - runs / 2);
  if (waiting_.size() == format::kMostUnfolded) waiting_.pop_front();
  waiting_.emplace_back(Share{table, position, runs, index ^ 1}, std::move(halves[1 - index % 2]));
  return std::move(halves[index % 2]);
}

}  // namespace hetool::exact
