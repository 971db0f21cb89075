#pragma once

#include "runtime/joint/ceremony.h"
#include "runtime/joint/parts.h"
#include "runtime/workbench.h"

namespace hetool::test {

/// A workbench whose keys come from a ceremony. Only a test ever has all the shares.
class JointBench : public Workbench {
 public:
  JointBench(search::Request request, std::size_t count, std::size_t quorum) {
    Parties& parties = request.parties.emplace(Parties{.quorum = quorum, .nonce = "test"});
    while (parties.size() < count) parties.names.push_back("p" + std::to_string(parties.size()));
    request.secret.draws = parties.pieces().size();
    const Parameters parameters = drivers::search_parameters(request).parameters;
    std::vector<std::string> first;
    for (const std::string& name : parties.names) {
      shares.push_back(
          runtime::make_share(parameters, shares.size(), path(name), [] { return Passphrase(); }).value());
      runtime::write_round_1(shares.back(), path(name), {});
      first.push_back(runtime::round_path(path(name), shares.back(), 1));
    }
    std::vector<std::string> both = first;
    for (const runtime::Share& share : shares) {
      runtime::write_round_2(share, first, path(share.name()), {});
      both.push_back(runtime::round_path(path(share.name()), share, 2));
    }
    runtime::combine(parameters, both, path(""), {});
  }

  [[nodiscard]] rns::SmallPoly whole_secret() const {
    rns::SmallPoly sum(shares[0].parameters().shape().dimension);
    for (const runtime::Share& share : shares)
      std::ranges::transform(sum, share.secret(), sum.begin(), std::plus());
    return sum;
  }

  /// Each party's part is named after it.
  void write_parts(const std::string& result) const {
    for (const runtime::Share& share : shares) {
      os::OutputFile output(path(share.name() + ".part"));
      runtime::write_part(share, path(share.name() + "/share.key"), open("eval.key"), open(result), output,
                          {});
      output.commit();
    }
  }

  [[nodiscard]] runtime::Decrypted decrypt_by(Parties::Set parties, const std::string& result) const {
    std::vector<std::string> parts;
    for (const runtime::Share& share : shares)
      if (Parties::has(parties, share.party())) parts.push_back(path(share.name() + ".part"));
    format::ContainerReader file = open(result);
    return runtime::decrypt_table(runtime::open_with_parts(file, parts, {}), file, {});
  }

  std::vector<runtime::Share> shares;
};

}  // namespace hetool::test
