#ifndef PROFCONV_CONVERTERS_FETCH_PPROF_PAGES_H_
#define PROFCONV_CONVERTERS_FETCH_PPROF_PAGES_H_

// Where servers keep their profiling pages: Go below /debug/pprof/, gperftools and brpc below
// /pprof/, and any of them behind a prefix. Each list has the likeliest URL first, and all its URLs
// have the origin, credentials and own parameters of the one given.

#include <vector>

#include "base/http/url.h"

namespace profconv {

// The profile that a user may mean. A bare host or a folder means the CPU profile.
std::vector<Url> ProfilePageCandidates(const Url& given);

// The symbol page that a user may mean by itself, a profile's page, a prefix or a bare host. None
// is known to start a profile.
std::vector<Url> SymbolPageCandidates(const Url& given);

// The symbol page of the server that has this profile.
Url SymbolPageBeside(const Url& profile_page);

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_FETCH_PPROF_PAGES_H_
