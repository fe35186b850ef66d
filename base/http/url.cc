#include "base/http/url.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/text.h"

namespace profconv {
namespace {

constexpr size_t kNone = absl::string_view::npos;

// Removes "SCHEME://" from the front and gives SCHEME.
absl::string_view TakeScheme(absl::string_view& text) {
  const size_t end = text.find_first_of(":/?#@");
  if (end == kNone || text.substr(end, 3) != "://") return {};
  const absl::string_view scheme = text.substr(0, end);
  text.remove_prefix(end + 3);
  return scheme;
}

// A password with a bare '/' or '?' spoils the parse, so all before the last '@' counts as secret.
std::string DisplayInvalid(absl::string_view text) {
  const absl::string_view scheme = TakeScheme(text);
  if (const size_t at = text.rfind('@'); at != kNone) text.remove_prefix(at + 1);
  return Printable(
      absl::StrCat(scheme, scheme.empty() ? "" : "://", text.substr(0, text.find_first_of("?#"))));
}

bool SetHostAndPort(absl::string_view text, Url& url) {
  const bool is_ipv6 = absl::StartsWith(text, "[");
  const size_t colon = text.find(':', is_ipv6 ? text.find(']') : 0);
  const absl::string_view host = text.substr(0, colon);
  if (text.empty() || is_ipv6 != absl::EndsWith(host, "]") || absl::StrContains(host, '\\')) {
    return false;
  }
  url.host = host.empty() ? "localhost" : absl::AsciiStrToLower(host);
  if (colon == kNone) return true;
  uint32_t port = 0;
  if (!absl::SimpleAtoi(text.substr(colon + 1), &port) || port == 0 || port > UINT16_MAX) {
    return false;
  }
  if (port != (url.scheme == "https" ? 443 : 80)) url.port = absl::StrCat(port);
  return true;
}

absl::string_view KeyOf(absl::string_view item) { return item.substr(0, item.find('=')); }

}  // namespace

absl::StatusOr<Url> Url::Parse(absl::string_view text, absl::string_view default_scheme) {
  text = absl::StripAsciiWhitespace(text);
  const auto invalid = [whole = text](absl::string_view problem) {
    return BadInput(whole.empty() ? "\"\"" : DisplayInvalid(whole), problem);
  };
  if (std::any_of(text.begin(), text.end(), [](unsigned char c) { return c <= ' ' || c == 127; })) {
    return invalid("a URL cannot hold spaces or control characters; write a space as %20");
  }
  Url url;
  url.scheme = absl::AsciiStrToLower(TakeScheme(text));
  if (url.scheme.empty()) url.scheme = std::string(default_scheme);
  if (url.scheme != "http" && url.scheme != "https") return invalid("not an http or https URL");

  text = text.substr(0, text.find('#'));
  if (const size_t mark = text.find('?'); mark != kNone) {
    url.query = absl::StrSplit(text.substr(mark + 1), '&', absl::SkipEmpty());
    text = text.substr(0, mark);
  }
  absl::string_view authority = text.substr(0, text.find('/'));
  url.path = std::string(text.substr(authority.size()));
  if (const size_t at = authority.rfind('@'); at != kNone) {
    url.user_info = std::string(authority.substr(0, at));
    authority.remove_prefix(at + 1);
  }
  if (!SetHostAndPort(authority, url)) {
    return invalid("not a URL; give HOST:PORT or http://HOST:PORT/PATH");
  }
  return url;
}

std::string Url::Origin() const {
  return absl::StrCat(scheme, "://", host, port.empty() ? "" : ":", port);
}

std::string Url::ToString() const {
  // libcurl would end the user's name at a first '@'.
  const std::string user = absl::StrJoin(absl::StrSplit(user_info, '@'), "%40");
  return absl::StrCat(scheme, "://", user, user.empty() ? "" : "@", host, port.empty() ? "" : ":",
                      port, path, query.empty() ? "" : "?", absl::StrJoin(query, "&"));
}

Url Url::Sibling(absl::string_view page) const {
  Url sibling = *this;
  sibling.path =
      absl::StrCat(path.empty() ? absl::string_view("/") : absl::StripSuffix(path, Page()), page);
  return sibling;
}

std::optional<absl::string_view> Url::Parameter(absl::string_view key) const {
  for (const absl::string_view item : query) {
    if (KeyOf(item) == key) return absl::StripPrefix(item.substr(key.size()), "=");
  }
  return std::nullopt;
}

void Url::RemoveParameter(absl::string_view key) {
  const auto has_key = [&](const std::string& item) { return KeyOf(item) == key; };
  query.erase(std::remove_if(query.begin(), query.end(), has_key), query.end());
}

std::string DisplayUrl(absl::string_view text) {
  const absl::StatusOr<Url> url = Url::Parse(text);
  return url.ok() ? url->Display() : DisplayInvalid(text);
}

std::string PercentDecode(absl::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    uint32_t byte = 0;
    if (text[i] == '%' && i + 2 < text.size() && absl::ascii_isxdigit(text[i + 1]) &&
        absl::ascii_isxdigit(text[i + 2]) && absl::SimpleHexAtoi(text.substr(i + 1, 2), &byte)) {
      bytes += static_cast<char>(byte);
      i += 2;
    } else {
      bytes += text[i];
    }
  }
  return bytes;
}

}  // namespace profconv
