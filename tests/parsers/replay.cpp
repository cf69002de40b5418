#include "harness.h"

#include "support/files.h"

#include <cstdio>
#include <random>

namespace {

using namespace lockstep;

constexpr unsigned mutations = 500;

void feed(const std::string &input) {
  // With no zero after it, so that a sanitizer sees a read past its end.
  const std::vector<std::uint8_t> bytes(input.begin(), input.end());
  LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
}

/// Changes a byte, cuts a stretch, or puts in a stretch of `other`.
void mutate(std::string &input, const std::string &other, std::mt19937 &random) {
  const std::size_t place = random() % (input.size() + 1);
  const std::size_t length = random() % 32;
  switch (random() % 3) {
  case 0: input.replace(place, 1, 1, static_cast<char>(random())); break;
  case 1: input.erase(place, length); break;
  default: input.insert(place, other, random() % (other.size() + 1), length);
  }
}

} // namespace

/// Stands in for libFuzzer: feeds the target its seeds, the files that are named, and a fixed
/// series of mutations of those.
int main(int count, char **arguments) try {
  std::vector<std::string> inputs = parsers::seeds();
  for (const char *file : std::span(arguments, count).subspan(1))
    inputs.push_back(readFile(file).value());
  parsers::require(!inputs.empty());
  for (const std::string &input : inputs)
    feed(input);
  std::mt19937 random(1);
  for (unsigned round = 0; round < mutations; ++round) {
    std::string input = inputs[random() % inputs.size()];
    for (unsigned edit = 0; edit <= round % 3; ++edit)
      mutate(input, inputs[random() % inputs.size()], random);
    feed(input);
  }
  std::printf("%zu seeds and %u mutations\n", inputs.size(), mutations);
} catch (const std::exception &error) {
  std::fprintf(stderr, "an exception escaped: %s\n", error.what());
  return 1;
}
