#include "runtime/joint/ceremony.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "os/key_folder.h"
#include "rlwe/joint_key.h"
#include "rlwe/rotation.h"
#include "runtime/joint/ledger.h"
#include "runtime/joint/party_files.h"
#include "runtime/memory_needs.h"

namespace hetool::runtime {
namespace {

using format::FileKind;

constexpr KeyPurpose kProducts{KeyPurpose::Kind::products};

bool is_taken(const std::filesystem::path& path) {
  return std::filesystem::exists(std::filesystem::symlink_status(path));
}

/// Nothing in it is drawn, so that a step that is run again gives the same bytes.
format::Header fixed_header(FileKind kind, const Parameters& parameters, const format::Joint& joint) {
  format::Header header = format::key_header(kind, parameters, fingerprint_of(joint.subject));
  Hasher content;
  content.add_bytes(joint.subject);
  for (const format::Member& member : joint.members) content.add_bytes(member.exchange_key);
  header.content_id = content.finish();
  if (kind != FileKind::public_key) header.joint = joint;
  return header;
}

/// Refuses to replace any file but one with this header.
void require_free(const std::filesystem::path& path, const format::Header& header) {
  if (!is_taken(path)) return;
  const std::string sealed = format::seal(header);
  if (const std::string start = os::InputFile(path).read_start(sealed.size()); !sealed.starts_with(start))
    throw Error(ExitCode::bad_input, path.string() + " exists already, and is not of this ceremony",
                "choose another folder");
}

format::Joint joined(const PartyFiles& files) {
  format::Joint joint;
  Hasher hasher;
  for (const auto& [party, file] : files) {
    hasher.add_bytes(file.content_digest());
    joint.members.push_back(file.header().joint.value().members[0]);
  }
  joint.subject = hasher.finish();
  return joint;
}

/// The sum of all parties' terms. A mask that comes from a seed is common to them, and stays.
rlwe::Ciphertext sum_at(const PartyFiles& files, std::uint64_t position, const rns::Arithmetic& arithmetic) {
  rlwe::Ciphertext sum = files.at(0).read_ciphertext(position);
  for (std::size_t party = 1; party < files.size(); ++party) {
    const rlwe::Ciphertext term = files.at(party).read_ciphertext(position);
    if (term.seed != sum.seed)
      format::fail_damaged(name_with_party(files.at(party)),
                           "its masks are not those of " + name_with_party(files.at(0)));
    for (std::size_t part = 0; part < (sum.seed ? 1 : sum.parts.size()); ++part)
      arithmetic.add(sum.parts[part], {&term.parts[part]});
  }
  return sum;
}

rlwe::ProductKeyMaker product_key_maker(const ring::Ring& ring, const Share& share) {
  return {ring, share.secret(), share.blinder(), share.parameters().key_basis(),
          share.parameters().crypto().sigma};
}

}  // namespace

std::optional<Share> make_share(const Parameters& parameters, std::size_t party,
                                const std::filesystem::path& folder,
                                const std::function<Passphrase()>& new_passphrase) {
  const std::filesystem::path path = folder / os::kShareKeyName;
  if (is_taken(path)) return std::nullopt;
  const Passphrase passphrase = new_passphrase();
  const os::MemoryFit memory("keygen", ceremony_memory(parameters, !passphrase.empty()));
  const os::Descriptor lock = os::claim_folder(folder);
  if (is_taken(path)) return std::nullopt;
  // A ledger with entries belongs to a share that has been moved away, and may come back.
  const std::filesystem::path ledger = Ledger::path_for(path);
  if (is_taken(ledger) && !std::filesystem::is_empty(ledger))
    throw Error(ExitCode::bad_input, fmt::format("{} is missing, but its ledger is there", path.string()),
                "put the share back, or choose another folder");
  os::OutputFile(ledger, os::OutputFile::Access::owner_only).commit();

  const SecretSeed seed = SecretSeed::fresh();
  Share share(parameters, party, seed);
  format::Header header =
      format::key_header(FileKind::share_key, parameters, fingerprint_of(digest_of(parameters)));
  header.joint = {party, digest_of(parameters)};
  if (!passphrase.empty()) header.protection = KeyDerivation::with_fresh_salt();
  os::OutputFile output(path, os::OutputFile::Access::owner_only);
  format::ContainerWriter(output, header).write_key(seed.value(), passphrase);
  output.flush();
  output.commit();
  os::flush_folder(folder);
  return share;
}

std::filesystem::path round_path(const std::filesystem::path& folder, const Share& share, int round) {
  return folder / fmt::format("{}.round{}", share.name(), round);
}

format::KeyId write_round_1(const Share& share, const std::filesystem::path& folder,
                            const engine::Options& options) {
  const Parameters& parameters = share.parameters();
  const os::MemoryFit memory("keygen", ceremony_memory(parameters, false));
  const format::Header header = fixed_header(
      FileKind::round_1, parameters, {share.party(), digest_of(parameters), {{share.exchange_key()}}});
  require_free(round_path(folder, share, 1), header);
  os::OutputFile output(round_path(folder, share, 1));
  const format::ContainerWriter file(output, header);

  const std::unique_ptr<ring::Ring> ring = parameters.make_ring(*options.backend);
  const rns::SmallPoly secret = share.secret();
  const KeyLayout& layout = parameters.keys();
  const double sigma = parameters.crypto().sigma;
  const std::vector<KeyPurpose> purposes = parameters.key_purposes();
  for (std::size_t index = 0; index < purposes.size(); ++index) {
    options.progress(static_cast<double>(index) / static_cast<double>(purposes.size()));
    const KeyPurpose& purpose = purposes[index];
    const rlwe::RowRandomness randomness = share.randomness_for(purpose);
    const bool moves = purpose.kind == KeyPurpose::Kind::move;
    rlwe::SwitchingKey rows;
    if (purpose.kind == KeyPurpose::Kind::encryption)
      rows.push_back(rlwe::SecretKey(*ring, secret, layout.basis, sigma).encrypt_zero_from(randomness(0)));
    else if (purpose == kProducts)
      rows = product_key_maker(*ring, share).first_terms(layout.product_rows, randomness);
    else
      rows = rlwe::make_rotation_key(*ring, secret, sigma, purpose.exponent,
                                     moves ? layout.basis : layout.rotation_basis,
                                     moves ? layout.move_rows : layout.rotation_rows, randomness);
    parallel_for(rows.size(), [&](std::size_t row) {
      file.write_ciphertext(file.layout().position(purpose, row), rows[row]);
    });
  }
  options.progress(1);
  output.commit();
  return header.key_id;
}

format::KeyId write_round_2(const Share& share, const std::vector<std::string>& files,
                            const std::filesystem::path& folder, const engine::Options& options) {
  const Parameters& parameters = share.parameters();
  const os::MemoryFit memory("keygen", ceremony_memory(parameters, false));
  const PartyFiles first =
      std::move(open_party_files(files, parameters, {FileKind::round_1}, share.parties().size())[0]);
  const format::Joint round_1 = joined(first);
  if (round_1.members[share.party()].exchange_key != share.exchange_key())
    throw Error(ExitCode::mismatch,
                name_with_party(first.at(share.party())) + ", was not made from this share",
                "give the file that round 1 wrote beside it");
  Ledger(folder / os::kShareKeyName).bind_to(round_1.subject, "round 2 of " + share.name());

  const format::Header header =
      fixed_header(FileKind::round_2, parameters,
                   {share.party(), round_1.subject, {{share.exchange_key(), share.sealed_pieces(round_1)}}});
  require_free(round_path(folder, share, 2), header);
  os::OutputFile output(round_path(folder, share, 2));
  const format::ContainerWriter file(output, header);
  const std::unique_ptr<ring::Ring> ring = parameters.make_ring(*options.backend);
  const rlwe::ProductKeyMaker maker = product_key_maker(*ring, share);
  engine::for_each_chunk(file.layout().chunks(), options.progress, [&](std::uint64_t row) {
    const rlwe::Ciphertext sums =
        sum_at(first, first.at(0).layout().position(kProducts, row), ring->arithmetic());
    file.write_ciphertext(row, maker.second_term(sums, share.error_for_round_2(round_1.subject, row)));
  });
  output.commit();
  return header.key_id;
}

Combined combine(const Parameters& parameters, const std::vector<std::string>& files,
                 const std::filesystem::path& folder, const engine::Options& options) {
  const os::MemoryFit memory("combine", ceremony_memory(parameters, false));
  const std::vector<PartyFiles> rounds = open_party_files(
      files, parameters, {FileKind::round_1, FileKind::round_2}, parameters.crypto().parties.value().size());
  format::Joint joint = joined(rounds[1]);
  const Digest round_2 = std::exchange(joint.subject, joined(rounds[0]).subject);
  Parties::Set strangers = 0;
  for (const auto& [party, file] : rounds[1])
    if (file.header().joint.value().subject != joint.subject) strangers |= Parties::Set{1} << party;
  if (strangers != 0)
    throw Error(ExitCode::mismatch,
                fmt::format("round 2 of {} answers another round 1 than these files",
                            parameters.crypto().parties.value().names_in(strangers)),
                "all parties need the same files of round 1, and then see the same fingerprint in round 2");

  const os::Descriptor lock = os::claim_folder(folder);
  const format::Header public_header = fixed_header(FileKind::public_key, parameters, joint);
  const format::Header eval_header = fixed_header(FileKind::eval_key, parameters, joint);
  require_free(folder / os::kPublicKeyName, public_header);
  require_free(folder / os::kEvalKeyName, eval_header);
  os::OutputFile public_output(folder / os::kPublicKeyName);
  os::OutputFile eval_output(folder / os::kEvalKeyName);
  const format::ContainerWriter public_file(public_output, public_header);
  const format::ContainerWriter eval_file(eval_output, eval_header);
  const rns::Arithmetic arithmetic(parameters.backend(*options.backend), parameters.shape().length());
  engine::for_each_chunk(eval_file.layout().chunks(), options.progress, [&](std::uint64_t position) {
    const format::ChunkLayout::Place place = eval_file.layout().locate(position);
    const KeyPurpose& purpose = eval_header.keys[place.column];
    rlwe::Ciphertext row = sum_at(rounds[0], position, arithmetic);
    if (purpose == kProducts) row.parts[0] = std::move(sum_at(rounds[1], place.wire, arithmetic).parts[0]);
    if (purpose.kind == KeyPurpose::Kind::encryption) public_file.write_ciphertext(0, row);
    eval_file.write_ciphertext(position, row);
  });
  // Nothing should be encrypted under a key whose parts could not yet be made.
  eval_output.commit();
  public_output.commit();
  return {eval_header.key_id, fingerprint_of(round_2)};
}

}  // namespace hetool::runtime
