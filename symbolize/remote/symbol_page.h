#ifndef PROFCONV_SYMBOLIZE_REMOTE_SYMBOL_PAGE_H_
#define PROFCONV_SYMBOLIZE_REMOTE_SYMBOL_PAGE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "base/diagnostics.h"
#include "base/http/http.h"
#include "base/http/url.h"
#include "profile/address.h"
#include "profile/string_table.h"
#include "symbolize/remote/remote.h"

namespace profconv::remote {

// Finds a server's symbol page, learns how it takes requests, and keeps the names.
class SymbolPage {
 public:
  SymbolPage(const Url& given, const RemoteOptions& options, Diagnostics& diagnostics);

  // Asks for ascending addresses. After an error, the names that came before it are kept.
  absl::Status Ask(absl::Span<const RuntimeAddress> addresses);

  // Empty if the server gave none.
  absl::string_view NameOf(RuntimeAddress address) const;
  bool has_names() const { return !names_.empty(); }

  // Whether the replies have the form of Go's.
  bool is_go() const { return is_go_; }

  // The content of a page beside the symbol page, if there is one.
  std::optional<std::string> GetSibling(absl::string_view page);

  const Url& url() const { return url_; }

 private:
  struct Method {
    bool is_post;
    size_t max_request_size;
    bool has_given_rows = false;
    absl::Status refusal;         // Once it is not OK, the method is not tried again.
    bool is_unsupported = false;  // The refusal says no more than that.
  };

  absl::Status Locate();
  absl::Status AskBatch(absl::Span<const RuntimeAddress> addresses);
  absl::Status AskBy(Method& method, absl::Span<const RuntimeAddress> addresses);
  absl::Status AskAgainIfInDoubt(Method& method, const HttpReply& reply,
                                 absl::Span<const RuntimeAddress> asked);
  absl::StatusOr<HttpReply> Send(const Url& url, std::optional<absl::string_view> post = {});
  absl::Status Take(Method& method, const HttpReply& reply, absl::Span<const RuntimeAddress> asked);

  HttpClient client_;
  const uint64_t max_reply_size_;
  Diagnostics& diagnostics_;
  std::vector<Url> candidates_;  // Empty once url_ is settled.
  Url url_;
  // Both limits stay under what common servers and proxies allow by default.
  Method post_ = {true, 128 << 10};
  Method get_ = {false, 7 << 10};
  bool is_go_ = false;
  StringTable strings_;
  absl::flat_hash_map<RuntimeAddress, StringId> names_;
};

}  // namespace profconv::remote

#endif  // PROFCONV_SYMBOLIZE_REMOTE_SYMBOL_PAGE_H_
