#ifndef PROFCONV_CLI_COMMON_SYMBOL_FLAGS_H_
#define PROFCONV_CLI_COMMON_SYMBOL_FLAGS_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "cli/common/filter.h"
#include "cli/common/http_flags.h"
#include "profile/profile.h"
#include "symbolize/binary_store.h"
#include "symbolize/symbolize.h"

namespace profconv::cli {

// The flags of every filter that symbolizes, and the step that they steer.
class SymbolFlags {
 public:
  // Declares the flags. A filter declares its own first.
  explicit SymbolFlags(Filter& filter);

  SymbolizeOptions& options() { return options_; }

  // The rest is for after the command line is parsed.
  SearchPaths& paths() { return paths_; }  // Changes count only before Check and binaries.
  bool enabled() const { return enabled_; }
  bool names_a_program() const { return remote_ || !paths_.binaries.empty(); }
  BinaryStore& binaries();
  const HttpFlags& http() const { return http_; }

  // Finds what is wrong with the flags. Symbolize does too, but only once the profile is made.
  absl::Status Check();

  // Unless --remote names a server, `own_page` is asked: that of the process that sent the profile.
  absl::Status Symbolize(Profile& profile, const std::string& own_page = "");

 private:
  absl::Status CheckRemote();

  Filter& filter_;
  bool enabled_ = true;
  SearchPaths paths_ = SearchPaths::FromEnvironment();
  SymbolizeOptions options_;
  std::optional<BinaryStore> binaries_;
  std::optional<std::string> remote_;
  bool trust_remote_ = false;
  HttpFlags http_;
};

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_COMMON_SYMBOL_FLAGS_H_
