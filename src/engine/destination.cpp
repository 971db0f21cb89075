#include "engine/destination.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <iterator>
#include <list>

#include "base/log.h"
#include "base/parallel.h"

namespace hetool::engine {
namespace {

/// Unless `--resume` asks for every batch, running sums are recorded only as often as takes this share of the
/// time.
constexpr int kWorkPerRecord = 50;

/// A record starts with its pass and its count of batches. Each total in it then has its step, its counts of
/// parts and of primes, the primes, and the limbs.
using RecordStart = std::array<Word, 2>;
using TotalStart = std::array<Word, 3>;

bool is_finished(const os::OutputFile& output, const format::Header& header) try {
  if (output.target().empty()) return false;
  const format::ContainerReader file{os::InputFile(output.target())};
  if (format::seal(file.header()) != format::seal(header)) return false;
  parallel_for(file.layout().chunks(), [&file](std::size_t position) { file.verify(position); });
  return true;
} catch (const Error&) {
  return false;
}

/// A file of the partial file's name may be the user's own. One that is whole is only taken up as this very
/// result.
bool may_use_partial(const os::OutputFile& output, const std::string& sealed, bool resumes) {
  namespace fs = std::filesystem;
  if (output.target().empty()) return false;
  const std::string path = output.partial();
  std::error_code absent;
  const fs::file_status status = fs::symlink_status(path, absent);
  if (!fs::exists(status)) return true;
  if (fs::is_regular_file(status) && fs::hard_link_count(path, absent) == 1 &&
      ((resumes && os::InputFile(path).read_start(sealed.size()) == sealed) ||
       format::is_unfinished_table(path)))
    return true;
  if (resumes)
    throw Error(ExitCode::bad_input, path + " is not the unfinished work of an eval, and would be lost",
                "move it away, or choose another name for the output");
  logging::info("{} is not the unfinished work of an eval, so it stays, and this one cannot be resumed",
                path);
  return false;
}

}  // namespace

Destination::Destination(os::OutputFile& output, format::Header header, std::size_t batches, bool is_summary,
                         const std::vector<schedule::Section>& sections, const Options& options)
    : header_(std::move(header)), batches_{0, batches}, resumes_(options.resume) {
  if (options.shard) {
    header_.kind = format::FileKind::shard;
    header_.shard = {options.shard->index, options.shard->count, batches, is_summary};
    batches_ = header_.shard.batches();
  }
  if (resumes_ && is_finished(output, header_)) {
    logging::info("{} is this very result already", output.name());
    output.abandon();
    return;
  }

  const bool has_stops = batches_.size() * header_.plain_primes() > 1 || sections.size() > 2;
  const std::string sealed = format::seal(header_);
  const bool is_partial =
      has_stops && may_use_partial(output, sealed, resumes_) && output.open_partial(resumes_);
  if (is_partial && resumes_ && format::starts_as_another(output.descriptor(), sealed))
    throw Error(ExitCode::mismatch,
                fmt::format("--resume: {} is from an eval of other inputs, keys, circuits or flags",
                            output.partial().string()),
                "give the same ones, or leave out --resume to start afresh");
  writer_.emplace(output, header_);
  if (!is_partial) return;

  // Another release may write other steps for the same result.
  Hasher subject;
  subject.add_text(sealed);
  for (const schedule::Section& section : sections) subject.add_number(section.last);
  subject_ = subject.finish();
  partial_ = &output.descriptor();
  restore(sections);
}

os::Journal& Destination::journal_of(std::size_t section) {
  const std::uint64_t start =
      journals_.empty() ? format::container_bytes(header_) : journals_.rbegin()->second.end();
  return journals_.try_emplace(section, *partial_, start, subject_).first->second;
}

Destination::Position Destination::read_records(const std::vector<schedule::Section>& sections) {
  Position position;
  for (std::size_t section = 0; section < sections.size(); ++section) {
    if (!sections[section].each_batch) continue;
    const os::Journal& journal = journal_of(section);
    if (journal.size() == 0) break;
    RecordStart start{};
    journal.read(0, start);
    // Until a pass gets to a section, that has the record of the pass before.
    if (position.batches > 0 && start[0] != position.plain_prime) break;
    position = {start[0], section, start[1]};
    for (std::size_t at = start.size(); at < journal.size();) {
      TotalStart total{};
      journal.read(at, total);
      const auto [step, parts, primes] = total;
      saved_totals_[step] = {&journal, at};
      at += total.size() + primes * (1 + parts * header_.parameters.shape().length());
    }
    if (position.batches < batches_.size()) break;
  }
  return position;
}

void Destination::restore(const std::vector<schedule::Section>& sections) {
  const Position position = read_records(sections);
  if (position.batches == 0) return;
  const std::size_t stored_batches = position.section + 1 == sections.size() ? position.batches : 0;
  std::atomic<bool> is_whole = true;
  parallel_for(writer_->layout().chunks(), [&](std::size_t chunk) {
    const format::ChunkLayout::Place place = writer_->layout().locate(chunk);
    if ((place.plain_prime < position.plain_prime ||
         (place.plain_prime == position.plain_prime && place.batch < stored_batches)) &&
        !writer_->holds(chunk))
      is_whole = false;
  });
  if (!is_whole)
    return logging::warn("--resume: finished batches did not reach the disk, so all are done again");

  start_ = position;
  logging::info("going on after batch {} of {}", position.batches, batches_.size());
}

void Destination::store(std::size_t batch, std::size_t column, std::size_t wire, std::size_t plain_prime,
                        const rlwe::Ciphertext& ciphertext) const {
  const std::size_t first = header_.shard.adds_up ? 0 : batches_.first;
  const std::optional<rlwe::Ciphertext> concealed =
      concealer_ ? concealer_(column, wire, ciphertext) : std::nullopt;
  writer_->write_ciphertext(writer_->layout().position(batch - first, column, wire, plain_prime),
                            concealed ? *concealed : ciphertext);
}

rlwe::Ciphertext Destination::saved_total(std::size_t step) const {
  const SavedTotal& saved = saved_totals_.at(step);
  std::size_t at = saved.first_word;
  const auto read = [&](std::span<Word> words) {
    saved.journal->read(std::exchange(at, at + words.size()), words);
  };
  TotalStart start{};
  read(start);
  std::vector<Word> primes(start[2]);
  read(primes);
  const rns::Basis basis = rns::odd_basis(primes);
  rlwe::Ciphertext ciphertext;
  while (ciphertext.parts.size() < start[1]) {
    rns::Poly& part = ciphertext.parts.emplace_back(basis, header_.parameters.shape().length());
    for (const rns::Modulus& prime : basis) read(part.limb(prime));
  }
  return ciphertext;
}

void Destination::write_record(const Position& position, const Totals& totals) try {
  const RecordStart start{position.plain_prime, position.batches};
  std::vector<std::span<const Word>> pieces{start};
  std::list<std::vector<Word>> shapes;
  for (const auto& [step, total] : totals) {
    std::vector<Word>& shape =
        shapes.emplace_back(std::vector<Word>{step, total->parts.size(), total->basis().size()});
    std::ranges::copy(total->basis().values(), std::back_inserter(shape));
    pieces.emplace_back(shape);
    for (const rns::Poly& part : total->parts)
      for (const rns::Modulus& prime : total->basis()) pieces.push_back(part.limb(prime));
  }
  journal_of(position.section).write(pieces);
} catch (const Error& error) {
  // The result has its space already, and does not need the record.
  logging::write(resumes_ ? logging::Level::warn : logging::Level::debug,
                 fmt::format("{}; going on with no record of the work from here", error.what()));
  partial_ = nullptr;
}

void Destination::record(const Position& position, const Totals& totals) {
  const Clock::time_point now = Clock::now();
  // Later sections need the last sums of this one.
  const bool is_due =
      resumes_ || totals.empty() || now >= next_record_ || position.batches == batches_.size();
  if (partial_ != nullptr && is_due) {
    write_record(position, totals);
    next_record_ = now + kWorkPerRecord * (Clock::now() - now);
  }
  logging::debug("finished batch {} of {}", position.batches, batches_.size());
}

}  // namespace hetool::engine
