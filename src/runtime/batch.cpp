#include "runtime/batch.h"

#include <cstring>

namespace hetool::runtime {

using bfv::Ciphertext;

Batch::Value Batch::operator()(const plan::op::Load& load, In /*in*/) const {
  const EncryptedInput& input = inputs[load.input.port];
  // A table of one row is read again for each batch: keeping it would cost more memory than reading costs
  // time.
  const std::size_t batch = input.file->header().rows == 1 ? 0 : index;
  return input.file->read_ciphertext(
      input.file->layout().position(batch, input.column, load.input.bit + pass));
}

Batch::Value Batch::operator()(const plan::op::Sum& sum, In in) const {
  std::vector<bfv::Evaluator::Term> terms;
  terms.reserve(in.size());
  for (std::size_t term = 0; term < in.size(); ++term)
    terms.push_back({&std::get<Ciphertext>(*in[term]),
                     sum.weights.empty() ? 1 : bfv::centred(sum.weights[term], evaluator.plain_modulus())});
  if (sum.plain.empty()) return evaluator.sum(terms, nullptr, sum.level);
  const rns::SmallPoly plaintext = slots.encode(public_values.evaluate(sum.plain));
  return evaluator.sum(terms, &plaintext, sum.level);
}

Batch::Value Batch::operator()(const plan::op::Mask& mask, In /*in*/) const {
  const Digest digest = Hasher().add_bytes(job_id).add_number(index).add_number(mask.serial).finish();
  Word nonce = 0;
  std::memcpy(&nonce, digest.data(), sizeof nonce);
  return evaluator.mask(mask.level, nonce);
}

Batch::Value Batch::operator()(const plan::op::Lift& lift, In in) const {
  return evaluator.lift(std::get<Ciphertext>(*in[0]), std::get<Ciphertext>(*in[1]), lift.side, lift.tensor);
}

Batch::Value Batch::operator()(const plan::op::PrepareKey& key, In /*in*/) const {
  return evaluator.prepare_key(key.method);
}

Batch::Value Batch::operator()(const plan::op::Multiply& product, In in) const {
  return evaluator.multiply(std::get<bfv::Lifted>(*in[0]), std::get<bfv::Lifted>(*in[1]),
                            std::get<rlwe::KeySwitcher>(*in[2]), product.method);
}

Batch::Value Batch::operator()(const plan::op::Store& store, In in) const {
  output.write_ciphertext(output.layout().position(index, store.output.port, store.output.bit + pass),
                          std::get<Ciphertext>(*in[0]));
  return {};
}

}  // namespace hetool::runtime
