#ifndef PROFCONV_BASE_HTTP_URL_H_
#define PROFCONV_BASE_HTTP_URL_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/path.h"

namespace profconv {

// An http or https URL, without its fragment. The parts keep their escapes.
struct Url {
  // "host:port/path" is enough, and ":port" means localhost. An error quotes no credentials.
  static absl::StatusOr<Url> Parse(absl::string_view text,
                                   absl::string_view default_scheme = "http");

  std::string scheme;              // In lower case.
  std::string user_info;           // "user:password", or empty.
  std::string host;                // In lower case. An IPv6 address has its brackets.
  std::string port;                // Empty for the scheme's own.
  std::string path;                // Empty, or starts with '/'.
  std::vector<std::string> query;  // "key=value" items.

  // "scheme://host:port", which says who gets a request.
  std::string Origin() const;

  // For messages: without the user, password and query, any of which may be secret.
  std::string Display() const { return Origin() + path; }

  std::string ToString() const;

  // The path's last part, which is empty after a final '/'.
  absl::string_view Page() const { return BaseName(path); }

  // With `page` in place of Page().
  Url Sibling(absl::string_view page) const;

  std::optional<absl::string_view> Parameter(absl::string_view key) const;
  void RemoveParameter(absl::string_view key);
};

// Url::Display for any text, also one that is no valid URL.
std::string DisplayUrl(absl::string_view text);

// Replaces each %XX by its byte.
std::string PercentDecode(absl::string_view text);

}  // namespace profconv

#endif  // PROFCONV_BASE_HTTP_URL_H_
