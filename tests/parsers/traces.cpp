// The layer's records, and the judge that `watch` gives them to. The watched program can overwrite
// any of them.
#include "harness.h"

#include "watch/judge/judge.h"

#include <ranges>

using namespace lockstep;
using namespace trace;

namespace {

/// Writes calls in which each type of object has one handle.
class Script {
public:
  std::string bytes;

  void add(Kind kind, Function function, std::span<const Word> words) {
    builder_.start({.kind = kind, .function = function, .thread = 1, .stack = 1}, words);
    addNotes(kind, signatureOf(function));
    const std::span record = std::as_bytes(builder_.finish());
    bytes.append(reinterpret_cast<const char *>(record.data()), record.size());
  }

  void call(Function function) {
    const Signature &signature = signatureOf(function);
    const auto arguments = signature.parameters | std::views::take(signature.count) |
                           std::views::transform(handleOf) | std::ranges::to<std::vector>();
    add(Kind::Enter, function, arguments);
    if (signature.result == Type::Kernel)
      add(Kind::Kernel, function,
          std::array<Word, 3>{handleOf(Type::Kernel), handleOf(Type::Program), 2});
    add(Kind::Leave, function,
        std::array<Word, 4>{CL_SUCCESS, handleOf(signature.result),
                            signature.enqueues ? handleOf(Type::Event) : 0});
  }

private:
  static Word handleOf(Type type) { return std::to_underlying(type) * 8 + 1; }

  void addNotes(Kind kind, const Signature &signature) {
    for (std::size_t place = 0; place < signature.count; ++place)
      if (const Type type = signature.parameters[place]; elementOf(type) != Type::Other)
        builder_.addValue(behind(place), handleOf(elementOf(type)));
      else if (type == Type::Sizes)
        builder_.addValue(behind(place), launch::Dim3{4, 1, 1});
    if (kind != Kind::Leave)
      return builder_.addText(Note::Name, "k");
    if (signature.result == Type::Memory)
      builder_.addValue(Note::Facts, MemoryFacts{.bytes = 64, .flags = CL_MEM_READ_WRITE});
    else if (signature.result == Type::Program)
      builder_.addText(behind(2), "#define N 1\nkernel void k(global int *a, global int *b) {}");
    else if (signature.enqueues)
      builder_.addValue(Note::Host, HostMemory{1, 4096, 4100, 4100});
    else
      builder_.addValue(behind(3), handleOf(Type::Memory));
  }

  Builder builder_;
};

} // namespace

/// For each function, a small program that calls it twice.
std::vector<std::string> parsers::seeds() {
  using enum Function;
  Script start;
  start.add(Kind::Start, Extension, std::array<Word, 1>{7});
  start.add(Kind::Stack, Extension, std::array<Word, 2>{1, 2});
  for (const Function function :
       {CreateContext, CreateCommandQueue, CreateBuffer, CreateUserEvent, CreateProgramWithSource,
        BuildProgram, CreateKernel, SetKernelArg})
    start.call(function);
  std::vector<std::string> all;
  for (unsigned number = 0; number <= std::to_underlying(Extension); ++number) {
    Script script = start;
    const auto chosen = static_cast<Function>(number);
    for (const Function function : {chosen, EnqueueNDRangeKernel, chosen, Finish})
      script.call(function);
    for (const Kind kind : {Kind::Touch, Kind::Callback, Kind::Return, Kind::Exit})
      script.add(kind, Extension, std::array<Word, 2>{1, 0});
    all.push_back(std::move(script.bytes));
  }
  return all;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  std::vector<Word> words(size / sizeof(Word));
  std::ranges::copy_n(data, words.size() * sizeof(Word),
                      reinterpret_cast<std::uint8_t *>(words.data()));
  watch::Evidence evidence;
  watch::Judge judge(evidence);
  std::uint64_t calls = 0;
  parsers::mayRefuse([&] {
    for (std::span<const Word> rest = words; const auto record = Record::read(rest);) {
      judge.read(*record);
      calls += record->header.kind == Kind::Enter ? 1 : 0;
      rest = rest.subspan(record->whole.size());
    }
  });
  std::ignore = judge.stuckThreads();
  std::ignore = judge.isStuckForGood();
  judge.finish(true);
  evidence.findings.settle(evidence.sites);
  parsers::require(evidence.calls == calls);
  return 0;
}
