#include "schemes/exact/variants.h"

#include "ring/catalogue.h"
#include "schemes/exact/bfv/behz.h"
#include "schemes/exact/bfv/hps.h"
#include "schemes/exact/bgv/bgv.h"
#include "schemes/exact/hpr/hpr.h"
#include "schemes/exact/yashe/yashe.h"

namespace hetool::exact {
namespace {

template <typename Kind>
std::unique_ptr<Cipher> cipher(const Ring& ring, const Context& context) {
  return std::make_unique<Kind>(ring, context);
}

struct Parts {
  const ProductRules& (*rules)();
  std::unique_ptr<Cipher> (*cipher)(const Ring&, const Context&);
  std::unique_ptr<Evaluator> (*evaluator)(const Resources&);
};

const Parts& parts_of(const Context& context) {
  // In the order of Variant. YASHE multiplies as FV does, with one part in place of two.
  static constexpr std::array<Parts, kVariantNames.size()> kParts{
      {{bfv::hps_rules, cipher<Cipher>, bfv::make_hps_evaluator},
       {bfv::behz_rules, cipher<Cipher>, bfv::make_behz_evaluator},
       {hpr::rules, hpr::make_cipher, hpr::make_evaluator},
       {bgv::rules, cipher<Cipher>, bgv::make_evaluator},
       {bfv::hps_rules, yashe::make_cipher, bfv::make_hps_evaluator}}};
  return kParts.at(static_cast<std::size_t>(context.variant()));
}

}  // namespace

const ProductRules& rules_of(const Context& context) { return parts_of(context).rules(); }

std::unique_ptr<Cipher> make_cipher(const Ring& ring, const Context& context) {
  return parts_of(context).cipher(ring, context);
}

std::unique_ptr<Evaluator> make_evaluator(const Resources& resources) {
  return parts_of(*resources.context).evaluator(resources);
}

std::unique_ptr<ring::Slots> make_slots(const Context& context, Word plain_modulus,
                                        const kernels::Backend& backend) {
  return (context.is_in_montgomery_form() ? ring::make_montgomery_slots : ring::make_slots)(
      context.shape(), plain_modulus, backend);
}

}  // namespace hetool::exact
