#ifndef PROFCONV_SYMBOLIZE_LOCATE_BINARY_SEARCH_H_
#define PROFCONV_SYMBOLIZE_LOCATE_BINARY_SEARCH_H_

#include "symbolize/binary_store.h"
#include "symbolize/failure.h"
#include "symbolize/locate/binary_finder.h"

namespace profconv {

struct SearchPlaces {
  const SearchPaths& paths;
  OpenFiles& files;
  DebugFiles& debug_files;
  LiveProcesses& processes;
};

struct SearchResult {
  ObjectFile file;  // The binary, or else its debug file, or else an ELF binary that is cut short.
  Evidence evidence = Evidence::kLayout;
  Failure failure;  // Why there is none.
};

// Looks for one recorded file in each place in turn. It does not weigh the mapping's size.
SearchResult SearchForBinary(const RecordedFile& recorded, const SearchPlaces& places);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_BINARY_SEARCH_H_
