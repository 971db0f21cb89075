#include "runtime/shards.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "runtime/file_checks.h"
#include "runtime/memory_needs.h"

namespace hetool::runtime {
namespace {

using Shards = std::vector<const format::ContainerReader*>;

constexpr std::size_t kMostNamed = 20;

std::string listed(std::vector<std::string> names) {
  const std::size_t count = names.size();
  names.resize(std::min(count, kMostNamed));
  return fmt::format("{}{}", fmt::join(names, ", "),
                     count > kMostNamed ? fmt::format(" and {} more", count - kMostNamed) : "");
}

/// Equal for the shards of one job: their headers differ only in their index.
Digest job_of(const format::ContainerReader& file) {
  format::Header header = file.header();
  header.shard.index = 0;
  return Hasher().add_text(format::seal(header)).finish();
}

/// The job that most belong to is taken as the right one.
void require_one_job(const std::vector<format::ContainerReader>& files) {
  std::vector<Digest> jobs;
  std::map<Digest, std::size_t> counts;
  for (const format::ContainerReader& file : files) ++counts[jobs.emplace_back(job_of(file))];
  const auto usual =
      std::ranges::max_element(jobs, {}, [&counts](const Digest& job) { return counts.at(job); });
  std::vector<std::string> foreign;
  for (std::size_t index = 0; index < files.size(); ++index)
    if (jobs[index] != *usual) foreign.push_back(files[index].name());
  if (!foreign.empty())
    throw Error(
        ExitCode::mismatch,
        fmt::format("{}: from another job than {}", listed(foreign), files[usual - jobs.begin()].name()),
        "all shards need the same circuit, key, inputs, flags and count of shards");
}

Shards in_order(const std::vector<format::ContainerReader>& files) {
  const std::size_t count = files[0].header().shard.count;
  Shards shards(count);
  std::vector<std::string> problems;
  for (const format::ContainerReader& file : files) {
    const std::size_t index = file.header().shard.index;
    if (const format::ContainerReader* earlier = std::exchange(shards[index], &file))
      problems.push_back(fmt::format("shard {}/{} is repeated, in {} and {}", index + 1, count,
                                     earlier->name(), file.name()));
  }
  for (std::size_t index = 0; index < count; ++index)
    if (shards[index] == nullptr) problems.push_back(fmt::format("shard {}/{} is missing", index + 1, count));
  if (!problems.empty())
    throw Error(ExitCode::bad_input, listed(problems), "give the output of each eval --shard once");
  return shards;
}

}  // namespace

format::Header join_shards(const std::vector<format::ContainerReader>& shards, os::OutputFile& output,
                           const engine::Options& options) {
  for (const format::ContainerReader& file : shards)
    require_kind(file, {format::FileKind::shard}, "a merge of shards");
  require_one_job(shards);
  Shards busy = in_order(shards);
  require_usable(shards[0], shards[0], options);
  std::erase_if(busy, [](const format::ContainerReader* file) { return file->layout().chunks() == 0; });

  format::Header header = shards[0].header();
  header.kind = format::FileKind::table;
  const bool adds_up = std::exchange(header.shard, {}).adds_up;
  const os::MemoryFit memory("merge", merge_memory(header));
  const format::ContainerWriter writer(output, header);
  const rns::Arithmetic arithmetic(header.parameters.backend(*options.backend),
                                   header.parameters.shape().length());
  engine::for_each_chunk(writer.layout().chunks(), options.progress, [&](std::uint64_t position) {
    if (!adds_up) {
      const format::ChunkLayout::Place place = writer.layout().locate(position);
      const format::ContainerReader& file = **std::ranges::upper_bound(
          busy, place.batch, {},
          [](const format::ContainerReader* shard) { return shard->header().shard.batches().last; });
      const std::size_t batch = place.batch - file.header().shard.batches().first;
      return writer.write_ciphertext(position, file.read_ciphertext(file.layout().position(
                                                   batch, place.column, place.wire, place.plain_prime)));
    }
    rlwe::Ciphertext total = busy[0]->read_ciphertext(position);
    for (const format::ContainerReader* file : std::span(busy).subspan(1)) {
      const rlwe::Ciphertext term = file->read_ciphertext(position);
      for (std::size_t part = 0; part < total.parts.size(); ++part)
        arithmetic.add(total.parts[part], {&term.parts[part]});
    }
    writer.write_ciphertext(position, total);
  });
  return header;
}

}  // namespace hetool::runtime
