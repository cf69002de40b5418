#include "watch/kernels/questions.h"

#include <algorithm>
#include <ranges>

namespace lockstep::watch {
namespace {

bool isValue(const Argument &argument) { return argument.kind == Argument::Kind::Bytes; }

} // namespace

Question questionForAll(const Shape &shape) {
  Question question = {.launch = &shape.least, .count = shape.others};
  for (const std::shared_ptr<Launch> &launch : shape.distinct)
    question.count += launch->count;
  for (std::size_t place = 0; place < shape.varies.size(); ++place)
    if (shape.varies[place] && isValue(shape.least.arguments[place]))
      question.open.insert(place);
  return question;
}

std::vector<Question> questionsForEach(const Shape &shape, const std::vector<launch::Use> &uses) {
  std::vector<std::size_t> telling;
  for (std::size_t place = 0; place < uses.size(); ++place)
    if (shape.varies[place] && (uses[place].steers || !isValue(shape.least.arguments[place])))
      telling.push_back(place);

  std::vector<Question> questions;
  std::map<std::vector<std::pair<std::uint64_t, launch::Bytes>>, std::size_t> places;
  for (const std::shared_ptr<Launch> &launch : shape.distinct) {
    decltype(places)::key_type key;
    for (const std::size_t place : telling)
      key.emplace_back(launch->arguments[place].bytes, launch->arguments[place].value);
    const auto [entry, isNew] = places.try_emplace(std::move(key), questions.size());
    Question &question = isNew ? questions.emplace_back(launch.get()) : questions[entry->second];
    question.count += launch->count;
    question.members.push_back(launch.get());
    for (std::size_t place = 0; place < uses.size(); ++place)
      if (launch->arguments[place].value != question.launch->arguments[place].value)
        question.open.insert(place);
  }
  if (telling.empty() && !questions.empty()) {
    questions.front().count += shape.others;
    questions.front().open = questionForAll(shape).open;
  }
  return questions;
}

} // namespace lockstep::watch
