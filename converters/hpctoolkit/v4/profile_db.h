#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_V4_PROFILE_DB_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_V4_PROFILE_DB_H_

#include <memory>

#include "absl/status/statusor.h"
#include "base/input.h"
#include "converters/hpctoolkit/database.h"
#include "converters/hpctoolkit/v4/meta_db.h"

namespace profconv::hpctoolkit {

// A version 4 database, whose values are in `profile_db`.
absl::StatusOr<std::unique_ptr<Database>> OpenProfileDb(MetaDb meta, Input profile_db);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_V4_PROFILE_DB_H_
