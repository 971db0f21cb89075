#pragma once

#include <functional>
#include <random>

#include "base/word.h"

namespace hetool::test {

/// In a program that links this, secret random words come from a seeded generator in place of OpenSSL's.
/// While one of these lives, they come from its own.
class SecretSource {
 public:
  explicit SecretSource(std::function<Word()> next_word);
  explicit SecretSource(Word seed) : SecretSource(std::mt19937_64(seed)) {}
  SecretSource(const SecretSource&) = delete;
  SecretSource& operator=(const SecretSource&) = delete;
  ~SecretSource();

 private:
  std::function<Word()> earlier_;
};

}  // namespace hetool::test
