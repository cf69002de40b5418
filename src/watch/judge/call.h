#pragma once

#include "watch/sites.h"

namespace lockstep::watch {

using trace::behind;
using trace::Note;
using trace::Record;
using trace::Type;

/// A call as it was entered.
struct Call {
  [[nodiscard]] Function function() const { return id.function; }
  [[nodiscard]] const trace::Signature &signature() const { return signatureOf(id.function); }
  [[nodiscard]] Word operator[](std::size_t argument) const { return entry[argument]; }
  [[nodiscard]] bool blocks() const { return trace::blocks(id.function, entry.words()); }
  [[nodiscard]] bool launches() const {
    return id.function == Function::EnqueueNDRangeKernel || id.function == Function::EnqueueTask;
  }
  [[nodiscard]] std::span<const Word> waitList() const {
    const std::optional<std::size_t> place = signature().find(Type::Events);
    return place ? entry.list(behind(*place)) : std::span<const Word>();
  }

  /// Visits each object that it is given, alone or in a list, with its type.
  void forEachHandle(const auto &visit) const {
    const trace::Signature &types = signature();
    for (std::size_t place = 0; place < types.count; ++place) {
      const Type type = types.parameters[place];
      if (isObject(type))
        visit(type, entry[place]);
      else if (type >= Type::Events && type <= Type::Programs)
        for (const Word handle : entry.list(behind(place)))
          visit(elementOf(type), handle);
    }
  }

  CallId id;
  Record entry;
};

/// How a call returned.
struct Outcome {
  [[nodiscard]] cl_int status() const { return static_cast<cl_int>(exit[0]); }
  [[nodiscard]] Word result() const { return exit[1]; }
  [[nodiscard]] Word event() const { return exit[2]; }
  [[nodiscard]] bool isInjected() const { return exit[3] != 0; }

  Record exit;
};

} // namespace lockstep::watch
