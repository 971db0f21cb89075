#include "drivers/exact/run/batch.h"

#include <algorithm>
#include <cstring>

#include "engine/key_file.h"

namespace hetool::runtime {

using exact::Ciphertext;

Batch::Value Batch::operator()(const plan::op::Load& load, In /*in*/) const {
  const EncryptedInput& input = job.wiring.encrypted[load.input.port];
  // A table of one row is read again for each batch: keeping it would cost more memory than reading costs
  // time.
  const std::size_t batch = input.file->header().rows() <= 1 ? 0 : index;
  return input.file->read_ciphertext(
      input.file->layout().position(batch, input.column, load.input.bit, pass));
}

Batch::Value Batch::operator()(const plan::op::Sum& sum, In in) const {
  std::vector<exact::Evaluator::Term> terms;
  terms.reserve(in.size());
  for (std::size_t term = 0; term < in.size(); ++term)
    terms.push_back({&std::get<Ciphertext>(*in[term]),
                     sum.weights.empty() ? 1 : exact::centred(sum.weights[term], evaluator.plain_modulus())});
  if (sum.plain.empty()) return evaluator.sum(terms, nullptr, sum.level);
  const rns::SmallPoly plaintext = slots.encode(public_values.evaluate(sum.plain));
  return evaluator.sum(terms, &plaintext, sum.level);
}

Batch::Value Batch::operator()(const plan::op::Mask& mask, In /*in*/) const {
  const Digest digest = Hasher().add_bytes(job.job_id).add_number(index).add_number(mask.serial).finish();
  Word nonce = 0;
  std::memcpy(&nonce, digest.data(), sizeof nonce);
  return evaluator.mask(mask.level, nonce);
}

Batch::Value Batch::operator()(const plan::op::Lift& lift, In in) const {
  return evaluator.lift(std::get<Ciphertext>(*in[0]), in.size() > 1 ? &std::get<Ciphertext>(*in[1]) : nullptr,
                        lift.side, lift.tensor);
}

Batch::Value Batch::operator()(const plan::op::PrepareKey& key, In /*in*/) const {
  return evaluator.prepare_key(key.method);
}

Batch::Value Batch::operator()(const plan::op::Multiply& product, In in) const {
  return evaluator.multiply(std::get<exact::Lifted>(*in[0]), std::get<exact::Lifted>(*in[1]),
                            std::get<exact::PreparedKey>(*in[2]), product.method);
}

Batch::Value Batch::operator()(const plan::op::MultiplyPlain& product, In in) const {
  const auto& value = std::get<Ciphertext>(*in[0]);
  const ring::Slots::Values factors = public_values.evaluate(product.plain);
  // As the mask of a full batch is, and a table of one row.
  if (std::ranges::adjacent_find(factors, std::not_equal_to()) == factors.end())
    return evaluator.sum({{&value, exact::centred(factors[0], evaluator.plain_modulus())}}, nullptr,
                         product.level);
  return evaluator.multiply_plain(value, slots.encode(factors), product.level);
}

Batch::Value Batch::operator()(const plan::op::Accumulate& sum, In in) const {
  return evaluator.sum({{&std::get<Ciphertext>(*in[0])}}, nullptr, sum.level);
}

Batch::Value Batch::operator()(const plan::op::PrepareRotations& keys, In /*in*/) const {
  const std::size_t rows = job.key.header().parameters.keys().rotation_rows.size();
  std::vector<exact::Rotator> stages;
  for (const ring::Rotation& rotation : job.key.header().parameters.setting().rotations())
    stages.push_back(
        evaluator.prepare_rotation(rotation, read_rotation_key(job.key, stages.size(), rows), keys.method));
  return stages;
}

Batch::Value Batch::operator()(const plan::op::SumSlots& sum, In in) const {
  return evaluator.sum_slots(std::get<Ciphertext>(*in[0]), std::get<std::vector<exact::Rotator>>(*in[1]),
                             sum.method);
}

Batch::Value Batch::operator()(const plan::op::Store& store, In in) const {
  const auto [port, wire] = store.output;
  const Port& column = job.wiring.circuit.outputs()[port];
  // Each row of a summary is a batch of its own.
  const std::size_t wires = column.encoding.wires(column.spec.type);
  job.output.store(index + wire / wires, port, wire % wires, pass, std::get<Ciphertext>(*in[0]));
  return {};
}

}  // namespace hetool::runtime
