#ifndef PROFCONV_CLI_FLAGS_SYMBOL_FLAGS_H_
#define PROFCONV_CLI_FLAGS_SYMBOL_FLAGS_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "cli/common/filter.h"
#include "cli/flags/http_flags.h"
#include "symbolize/binary_store.h"
#include "symbolize/symbolize.h"

namespace profconv::cli {

// The flags of every filter that symbolizes.
class SymbolFlags {
 public:
  // Declares the flags. A filter declares its own first.
  explicit SymbolFlags(Filter& filter);

  // The rest is for after the command line is parsed.

  // Finds what is wrong with the flags. Call it before the others.
  absl::Status Check();

  bool enabled() const { return enabled_; }
  BinaryStore& binaries() { return *binaries_; }
  const HttpFlags& http() const { return http_; }

  // Unless --remote names a server, `own_page` is asked: that of the process that sent the profile.
  // The options point to the server, which lives until the next call.
  absl::StatusOr<SymbolizeOptions> Options(const std::string& own_page = "");

 private:
  Filter& filter_;
  bool enabled_ = true;
  SearchPaths paths_ = SearchPaths::FromEnvironment();
  SymbolizeOptions options_;
  std::optional<DemangleStyle> demangle_;
  std::optional<BinaryStore> binaries_;
  std::optional<std::string> remote_;
  bool trust_remote_ = false;
  std::shared_ptr<SymbolSource> server_;
  HttpFlags http_;
};

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_FLAGS_SYMBOL_FLAGS_H_
