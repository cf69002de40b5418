#include "engine/host_lines.h"

#include "frontend/source_lines.h"

namespace lockstep::engine {

void findSourceLines(protocol::HostPlaces &host) {
  const frontend::SourceLineFinder find = frontend::makeSourceLineFinder();
  for (auto &[module, address, frames] : host.places)
    for (const ir::Location &place : find(module, address))
      frames.push_back({place.file, place.line, place.column, place.function});
}

} // namespace lockstep::engine
