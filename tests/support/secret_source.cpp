#include "support/secret_source.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

namespace hetool::test {
namespace {

std::mutex source_mutex;
std::function<Word()> current_source = std::mt19937_64();

}  // namespace

SecretSource::SecretSource(std::function<Word()> next_word)
    : earlier_(std::exchange(current_source, std::move(next_word))) {}

SecretSource::~SecretSource() { current_source = std::move(earlier_); }

/// The linker prefers this to the library's, so the program that ships needs no way to be seeded.
extern "C" int RAND_priv_bytes(unsigned char* bytes, int count) {
  const std::scoped_lock lock(source_mutex);
  for (int at = 0; at < count; at += sizeof(Word)) {
    const Word word = current_source();
    std::memcpy(bytes + at, &word, std::min<std::size_t>(sizeof word, count - at));
  }
  return 1;
}

}  // namespace hetool::test
