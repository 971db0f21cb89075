#include "runtime/destination.h"

#include <spdlog/spdlog.h>

#include <atomic>

#include "base/parallel.h"

namespace hetool::runtime {
namespace {

/// Unless `--resume` asks for every batch, running sums are recorded only as often as takes this share of the
/// time.
constexpr int kWorkPerRecord = 50;

/// The count of parts and of primes, the primes, and the limbs.
std::vector<Word> to_words(const rlwe::Ciphertext& ciphertext) {
  std::vector<Word> words{ciphertext.parts.size(), ciphertext.basis().size()};
  std::ranges::copy(ciphertext.basis().values(), std::back_inserter(words));
  for (const rns::Poly& part : ciphertext.parts)
    for (const rns::Modulus& prime : ciphertext.basis())
      words.insert(words.end(), part.limb(prime).begin(), part.limb(prime).end());
  return words;
}

bool is_finished(const io::OutputFile& output, const io::Header& header) try {
  if (output.target().empty()) return false;
  const io::ContainerReader file{io::InputFile(output.target())};
  if (io::seal(file.header()) != io::seal(header)) return false;
  parallel_for(file.layout().chunks(), [&file](std::size_t position) { file.verify(position); });
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace

std::size_t busy_shards(const Options& options, std::size_t batches) {
  return options.shard ? std::min(options.shard->count, batches) : 1;
}

void require_splittable(const std::string& circuit, const std::optional<std::string>& problem,
                        const Options& options) {
  if (options.shard && problem)
    throw Error(
        ExitCode::bad_input, fmt::format("--shard: {} cannot be split: it {}", circuit, *problem),
        "run it whole; or let the shards give just the sums or means, and go on from their merged result");
}

Destination::Destination(io::OutputFile& output, io::Header header, std::size_t batches, bool is_summary,
                         const std::vector<plan::Section>& sections, const Options& options)
    : header_(std::move(header)), batches_{0, batches}, resumes_(options.resume) {
  if (options.shard) {
    header_.kind = io::FileKind::shard;
    header_.shard = {options.shard->index, options.shard->count, batches, is_summary};
    batches_ = header_.shard.batches();
  }
  if (resumes_ && is_finished(output, header_)) {
    spdlog::info("{} is this very result already", output.name());
    output.abandon();
    return;
  }

  const bool has_stops = batches_.size() * header_.parameters.passes() > 1 || sections.size() > 2;
  const bool is_partial = has_stops && output.open_partial(resumes_);
  const std::string sealed = io::seal(header_);
  if (is_partial && resumes_ && io::starts_as_another(output.descriptor(), sealed))
    throw Error(ExitCode::mismatch,
                fmt::format("--resume: {} is from an eval of other inputs, keys, circuits or flags",
                            output.partial().string()),
                "give the same ones, or leave out --resume to start afresh");
  writer_.emplace(output, header_);
  if (!is_partial) return;

  // Another release may write other steps for the same result.
  Hasher subject;
  subject.add_text(sealed);
  for (const plan::Section& section : sections) subject.add_number(section.last);
  journal_.emplace(output.descriptor(), io::container_bytes(header_), subject.finish());
  if (const std::optional<std::vector<Word>> record = journal_->read()) restore(*record, sections);
}

void Destination::restore(const std::vector<Word>& record, const std::vector<plan::Section>& sections) {
  const Position position{record.at(0), record.at(1), record.at(2)};
  const std::size_t stored_batches = position.section + 1 == sections.size() ? position.batches : 0;
  std::atomic<bool> is_whole = true;
  parallel_for(writer_->layout().chunks(), [&](std::size_t chunk) {
    const io::ChunkLayout::Place place = writer_->layout().locate(chunk);
    if ((place.pass < position.pass || (place.pass == position.pass && place.batch < stored_batches)) &&
        !writer_->holds(chunk))
      is_whole = false;
  });
  if (!is_whole)
    return spdlog::warn("--resume: finished batches did not reach the disk, so all are done again");

  start_ = position;
  totals_pass_ = position.pass;
  for (std::size_t at = 3; at < record.size(); at += 2 + record.at(at + 1)) {
    ensure(record.at(at + 1) <= record.size() - at - 2, "a record holds its totals");
    const std::span<const Word> words = std::span(record).subspan(at + 2, record[at + 1]);
    totals_[record[at]].assign(words.begin(), words.end());
  }
  spdlog::info("going on after batch {} of {}", position.batches, batches_.size());
}

void Destination::store(std::size_t batch, std::size_t column, std::size_t wire, std::size_t pass,
                        const rlwe::Ciphertext& ciphertext) const {
  const std::size_t first = header_.shard.adds_up ? 0 : batches_.first;
  writer_->write_ciphertext(writer_->layout().position(batch - first, column, wire, pass), ciphertext);
}

rlwe::Ciphertext Destination::saved_total(std::size_t step) const {
  const std::vector<Word>& words = totals_.at(step);
  const std::size_t length = header_.parameters.shape().length();
  ensure(words.size() == 2 + words.at(1) * (1 + words.at(0) * length), "a saved total has its size");
  std::span<const Word> rest = std::span(words).subspan(2);
  const rns::Basis basis =
      rns::odd_basis({rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(words[1])});
  rest = rest.subspan(basis.size());
  rlwe::Ciphertext ciphertext;
  while (!rest.empty()) {
    rns::Poly& part = ciphertext.parts.emplace_back(basis, length);
    for (const rns::Modulus& prime : basis) {
      std::ranges::copy(rest.first(length), part.limb(prime).begin());
      rest = rest.subspan(length);
    }
  }
  return ciphertext;
}

void Destination::record(const Position& position, const Totals& totals) {
  const Clock::time_point now = Clock::now();
  // Later sections need the last sums of this one.
  const bool is_due =
      resumes_ || totals.empty() || now >= next_record_ || position.batches == batches_.size();
  if (journal_ && is_due) {
    if (std::exchange(totals_pass_, position.pass) != position.pass) totals_.clear();
    for (const auto& [step, total] : totals) totals_[step] = to_words(*total);
    std::vector<Word> record{position.pass, position.section, position.batches};
    for (const auto& [step, words] : totals_) {
      record.insert(record.end(), {step, words.size()});
      record.insert(record.end(), words.begin(), words.end());
    }
    journal_->write(record);
    next_record_ = now + kWorkPerRecord * (Clock::now() - now);
  }
  spdlog::debug("finished batch {} of {}", position.batches, batches_.size());
}

}  // namespace hetool::runtime
