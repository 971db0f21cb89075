#include "drivers/exact/run/batch.h"

#include <algorithm>
#include <cstring>

#include "drivers/exact/run/shared_primes.h"
#include "engine/key_file.h"
#include "schemes/exact/parameters.h"

namespace hetool::exact {
namespace {

/// The inputs from `first` on are a hoisted ciphertext and its keys.
rlwe::Shifts shifts_from(Batch::In in, std::size_t first) {
  rlwe::Shifts shifts{&std::get<rlwe::Hoisted>(*in[first])};
  for (std::size_t key = first + 1; key < in.size(); ++key)
    shifts.keys.push_back(&std::get<rlwe::ShiftKey>(*in[key]));
  return shifts;
}

}  // namespace

Batch::Value Batch::operator()(const op::Load& load, In /*in*/) const {
  const PortFeed& feed = wiring.ports[load.input.port];
  if (feed.kind != PortFeed::Kind::column)
    return run.key.read_ciphertext(run.key.layout().position({KeyPurpose::Kind::uploads}, load.input.bit));
  const engine::Feed& from = run.feeds[feed.input];
  return for_prime(
      unfolder.read(*from.file, from.batch_for(index), {from.column, load.input.bit}, plain_prime),
      from.file->header(), plain_prime, evaluator.arithmetic());
}

Batch::Value Batch::operator()(const op::Sum& sum, In in) const {
  std::vector<Evaluator::Term> terms;
  terms.reserve(in.size());
  for (std::size_t term = 0; term < in.size(); ++term)
    terms.push_back({&std::get<Ciphertext>(*in[term]),
                     sum.weights.empty() ? 1 : centred(sum.weights[term], evaluator.plain_modulus())});
  if (sum.packs) return evaluator.pack(terms, sum.level);
  if (sum.plain.empty()) return evaluator.sum(terms, nullptr, sum.level);
  const rns::SmallPoly plaintext = slots.encode(public_values.evaluate(sum.plain));
  return evaluator.sum(terms, &plaintext, sum.level);
}

Batch::Value Batch::operator()(const op::Mask& mask, In /*in*/) const {
  // The content id names the evaluation, so its masks are new to every ciphertext that it reads.
  const Digest digest = Hasher()
                            .add_bytes(run.destination.header().content_id)
                            .add_number(index)
                            .add_number(mask.serial)
                            .finish();
  Word nonce = 0;
  std::memcpy(&nonce, digest.data(), sizeof nonce);
  return evaluator.mask(mask.level, nonce);
}

Batch::Value Batch::operator()(const op::Lift& lift, In in) const {
  return evaluator.lift(std::get<Ciphertext>(*in[0]), in.size() > 1 ? &std::get<Ciphertext>(*in[1]) : nullptr,
                        lift.side, lift.tensor);
}

Batch::Value Batch::operator()(const op::PrepareKey& key, In /*in*/) const {
  return evaluator.prepare_key(key.method);
}

Batch::Value Batch::operator()(const op::Multiply& product, In in) const {
  std::vector<Factors> terms;
  for (std::size_t left = 0; left < 2 * product.terms; left += 2)
    terms.push_back({&std::get<Lifted>(*in[left]), &std::get<Lifted>(*in[left + 1])});
  return evaluator.multiply(terms, std::get<PreparedKey>(*in[2 * product.terms]), product.method,
                            product.hoisting ? shifts_from(in, 2 * product.terms + 1) : rlwe::Shifts{});
}

Batch::Value Batch::operator()(const op::MultiplyPlain& product, In in) const {
  const auto& value = std::get<Ciphertext>(*in[0]);
  const ring::Slots::Values factors = public_values.evaluate(product.plain);
  // As the mask of a full batch is, and a table of one row.
  if (std::ranges::adjacent_find(factors, std::not_equal_to()) == factors.end())
    return evaluator.sum({{&value, centred(factors[0], evaluator.plain_modulus())}}, nullptr, product.level);
  return evaluator.multiply_plain(value, slots.encode(factors), product.level);
}

Batch::Value Batch::operator()(const op::Accumulate& sum, In in) const {
  return evaluator.sum({{&std::get<Ciphertext>(*in[0])}}, nullptr, sum.level);
}

Batch::Value Batch::operator()(const op::PrepareRotations& keys, In /*in*/) const {
  const std::size_t rows = run.parameters().keys().rotation_rows.size();
  std::vector<Rotator> stages;
  for (const ring::Rotation& rotation : context_of(run.parameters()).rotations())
    stages.push_back(evaluator.prepare_rotation(
        rotation, engine::read_key(run.key, KeyPurpose::rotation(rotation.exponent), rows), keys.method));
  return stages;
}

Batch::Value Batch::operator()(const op::PrepareShift& key, In /*in*/) const {
  const KeyPurpose purpose = KeyPurpose::rotation(context_of(run.parameters()).word_rotation(key.amount));
  return evaluator.prepare_shift(key.amount, engine::read_key(run.key, purpose, key.rows));
}

Batch::Value Batch::operator()(const op::Hoist& hoist, In in) const {
  return evaluator.hoist(std::get<Ciphertext>(*in[0]), hoist.method);
}

Batch::Value Batch::operator()(const op::Rotate& /*rotation*/, In in) const {
  return evaluator.rotate(shifts_from(in, 0));
}

Batch::Value Batch::operator()(const op::SumSlots& sum, In in) const {
  const auto& stages = std::get<std::vector<Rotator>>(*in.back());
  if (in.size() == 2) return evaluator.sum_slots(std::get<Ciphertext>(*in[0]), stages, sum.method);
  std::vector<const Ciphertext*> values;
  while (values.size() + 1 < in.size()) values.push_back(&std::get<Ciphertext>(*in[values.size()]));
  return evaluator.sum_slots(values, stages, sum.method);
}

Batch::Value Batch::operator()(const op::Store& store, In in) const {
  const auto [port, wire] = store.output;
  // Each row of a summary is a batch of its own.
  const std::size_t wires = run.parameters().ciphertexts(run.destination.header().columns[port]);
  run.destination.store(index + wire / wires, port, wire % wires, plain_prime, std::get<Ciphertext>(*in[0]));
  return {};
}

}  // namespace hetool::exact
