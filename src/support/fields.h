#pragma once

/// Tells cereal of a struct. It binds every field, so a struct that gains one does not compile
/// until that is listed.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define LOCKSTEP_FIELDS(Type, ...)                                                                 \
  template <class Archive>                                                                         \
  void serialize(Archive &archive, Type &whole) {                                                  \
    auto &[__VA_ARGS__] = whole;                                                                   \
    archive(__VA_ARGS__);                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
