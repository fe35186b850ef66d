#include "base/http/http.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/http/http_curl.h"
#include "base/http/url.h"
#include "base/io/file.h"
#include "base/status.h"
#include "base/text.h"

namespace profconv {
namespace {

constexpr int kMaxRedirects = 10;
constexpr size_t kMaxProblemSize = 300;
constexpr size_t kMaxExcerptSource = 16 << 10;
constexpr std::chrono::milliseconds kFirstRetryWait(200);
constexpr size_t kNone = absl::string_view::npos;

// What a server or libcurl might quote back, longest first.
std::vector<std::string> Secrets(const Url& url, const HttpOptions& options) {
  std::vector<std::string> secrets;
  const auto add = [&](absl::string_view text, size_t least_size) {
    if (text.size() >= least_size) secrets.emplace_back(text);
  };
  const std::string user_info = PercentDecode(url.user_info);
  add(absl::Base64Escape(user_info), 1);
  add(user_info.substr(user_info.find(':') + 1), 4);
  for (const absl::string_view item : url.query) add(item.substr(item.find('=') + 1), 8);
  for (const absl::string_view header : options.headers) {
    const absl::string_view value = absl::StripAsciiWhitespace(header.substr(header.find(':') + 1));
    add(value.substr(value.rfind(' ') + 1), 6);  // The token of "Bearer TOKEN".
    add(value, 6);
  }
  std::stable_sort(secrets.begin(), secrets.end(),
                   [](const std::string& a, const std::string& b) { return a.size() > b.size(); });
  return secrets;
}

// Others' text as one short line without credentials, also those of a proxy's URL.
std::string Quote(std::string text, const std::vector<std::string>& secrets) {
  for (const std::string& secret : secrets) absl::StrReplaceAll({{secret, "***"}}, &text);
  std::vector<absl::string_view> words =
      absl::StrSplit(text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  for (absl::string_view& word : words) {
    const size_t at = word.rfind('@');
    if (at != kNone && word.find(':') < at) word.remove_prefix(at + 1);
  }
  std::string line = absl::StrJoin(words, " ");
  if (line.size() > kMaxProblemSize) line.replace(kMaxProblemSize, kNone, "...");
  return Printable(ToValidUtf8(line));
}

// Of a web page, only the title is worth a line.
absl::string_view ErrorText(absl::string_view body) {
  body = absl::StripLeadingAsciiWhitespace(body);
  if (absl::StrContains(body, '\0')) return {};
  if (!absl::StartsWith(body, "<")) return body;
  constexpr absl::string_view kTitle = "<title>";
  const size_t title = absl::AsciiStrToLower(body).find(kTitle.data(), 0, kTitle.size());
  if (title == kNone) return {};
  body.remove_prefix(title + kTitle.size());
  return body.substr(0, body.find('<'));
}

absl::StatusOr<HttpReply> ReadFileUrl(const HttpRequest& request) {
  const absl::string_view rest = absl::StripPrefix(request.url, "file://");
  const std::string path = PercentDecode(absl::StripPrefix(rest, "localhost"));
  const absl::StatusOr<std::unique_ptr<MappedFile>> file = MappedFile::Open(path);
  HttpReply reply;
  reply.status = file.ok() ? 200 : 404;
  if (!file.ok()) {
    reply.problem = Printable(file.status().message());
    return reply;
  }
  const absl::string_view bytes = (*file)->bytes();
  if (bytes.size() > request.max_size) {
    return absl::ResourceExhaustedError(absl::StrCat(
        Printable(request.url), ": the file passes the limit of ", request.max_size, " bytes"));
  }
  if (request.sink == nullptr) reply.body = std::string(bytes);
  if (request.sink != nullptr) RETURN_IF_ERROR(request.sink->Write(bytes));
  return reply;
}

bool IsWorthRetrying(const HttpExchange& exchange) {
  if (!exchange.error.ok()) return exchange.is_broken && !exchange.sink_was_written;
  const int status = exchange.reply.status;
  return status == 429 || status == 502 || status == 503 || status == 504;
}

bool IsRedirect(const HttpExchange& exchange) {
  return exchange.error.ok() && exchange.reply.status / 100 == 3 && !exchange.location.empty();
}

HttpOptions WithoutCredentials(HttpOptions options) {
  options.certificate_file.clear();
  options.key_file.clear();
  options.headers.clear();
  return options;
}

bool IsValidHeader(absl::string_view header) {
  const size_t colon = header.find(':');
  const absl::string_view name = header.substr(0, colon);
  return colon != kNone && !name.empty() &&
         std::all_of(name.begin(), name.end(), absl::ascii_isgraph) &&
         header.find_first_of(absl::string_view("\r\n\0", 3)) == kNone;
}

}  // namespace

class HttpClient::Session {
 public:
  explicit Session(const HttpOptions& options)
      : options_(options), anonymous_(WithoutCredentials(options)) {}

  HttpExchange Retry(const Url& url, const HttpRequest& request) {
    std::chrono::milliseconds backoff = kFirstRetryWait;
    for (int retries = 0;; ++retries) {
      const auto start = std::chrono::steady_clock::now();
      HttpExchange exchange = Follow(url, request);
      const bool is_late = request.retry_within.count() != 0 &&
                           std::chrono::steady_clock::now() - start > request.retry_within;
      if (retries >= options_.retries || is_late || !IsWorthRetrying(exchange) ||
          exchange.retry_after >
              std::chrono::duration_cast<std::chrono::seconds>(options_.max_retry_wait)) {
        return exchange;
      }
      backoff = std::min(backoff, options_.max_retry_wait);
      std::this_thread::sleep_for(exchange.retry_after.count() > 0 ? exchange.retry_after
                                                                   : backoff);
      backoff *= 2;
    }
  }

 private:
  // libcurl can follow redirects itself, but would send the caller's headers along to any host.
  HttpExchange Follow(const Url& first, HttpRequest request) {
    Url url = first;
    for (int redirects = 0; redirects <= kMaxRedirects; ++redirects) {
      const bool is_home = url.Origin() == first.Origin();
      if (is_home) url.user_info = first.user_info;
      HttpExchange exchange = curl_.Perform(url, request, is_home ? options_ : anonymous_);
      if (!IsRedirect(exchange)) return exchange;
      absl::StatusOr<Url> next = Url::Parse(exchange.location);
      if (!next.ok() || !absl::StartsWithIgnoreCase(exchange.location, "http") ||
          (url.scheme == "https" && next->scheme != "https")) {
        return {absl::UnavailableError(
            absl::StrCat("refused a redirect to ", DisplayUrl(exchange.location)))};
      }
      if (next->Origin() != url.Origin() && next->user_info == url.user_info) {
        next->user_info.clear();  // A relative location inherits it.
      }
      url = *std::move(next);
      if (exchange.reply.status == 303) request.post.reset();
    }
    return {absl::UnavailableError(absl::StrCat("more than ", kMaxRedirects, " redirects"))};
  }

  const HttpOptions& options_;
  const HttpOptions anonymous_;
  CurlHandle curl_;
};

absl::string_view HttpReply::Header(absl::string_view name) const {
  for (const auto& [key, value] : headers) {
    if (key == name) return value;
  }
  return {};
}

HttpClient::HttpClient(HttpOptions options)
    : options_(std::move(options)), session_(std::make_unique<Session>(options_)) {}

HttpClient::~HttpClient() = default;

absl::StatusOr<HttpReply> HttpClient::Send(const HttpRequest& request) {
  if (request.allow_file && absl::StartsWith(request.url, "file://")) return ReadFileUrl(request);
  ASSIGN_OR_RETURN(const Url url, Url::Parse(request.url));
  RETURN_IF_ERROR(CheckHttpOptions(options_));
  HttpExchange exchange = session_->Retry(url, request);
  if (exchange.sink_failed) return exchange.error;
  if (!exchange.error.ok()) {
    const std::string text = Quote(std::string(exchange.error.message()), Secrets(url, options_));
    return absl::Status(exchange.error.code(), absl::StrCat(url.Display(), ": ", text));
  }
  HttpReply& reply = exchange.reply;
  if (!reply.ok()) {
    const std::string text = Excerpt(request.url, reply.body);
    reply.problem = absl::StrCat("HTTP ", reply.status, text.empty() ? "" : ": ", text);
  }
  return std::move(reply);
}

std::string HttpClient::Excerpt(absl::string_view url, absl::string_view body) const {
  return Quote(std::string(ErrorText(body.substr(0, kMaxExcerptSource))),
               Secrets(Url::Parse(url).value_or(Url()), options_));
}

absl::StatusOr<Url> ParseServerUrl(absl::string_view text, const HttpOptions& options) {
  RETURN_IF_ERROR(CheckHttpOptions(options));
  const bool wants_tls = !options.ca_file.empty() || !options.certificate_file.empty();
  return Url::Parse(text, wants_tls ? "https" : "http");
}

absl::Status ExplainHttpFailure(absl::string_view url, const absl::StatusOr<HttpReply>& reply) {
  if (reply.ok()) {
    if (reply->ok()) return absl::OkStatus();
    const std::string message = absl::StrCat(DisplayUrl(url), ": ", reply->problem);
    if (reply->status == 401 || reply->status == 403) {
      return Because(kNeedsCredentials, absl::PermissionDeniedError(message));
    }
    return reply->status == 404 ? absl::NotFoundError(message) : absl::UnavailableError(message);
  }
  const absl::Status& error = reply.status();
  if (absl::IsDeadlineExceeded(error)) return Because(kRequestTimedOut, error);
  if (absl::IsResourceExhausted(error)) return Because(kReplyTooLarge, error);
  return absl::IsPermissionDenied(error) ? Because(kTlsFailed, error) : error;
}

absl::Status CheckHttpOptions(const HttpOptions& options) {
  if (!std::all_of(options.headers.begin(), options.headers.end(), IsValidHeader)) {
    return absl::InvalidArgumentError("an HTTP header must be one line that reads NAME: VALUE");
  }
  if (!options.key_file.empty() && options.certificate_file.empty()) {
    return BadInput(options.key_file, "a client's key needs its certificate too");
  }
  for (const std::string* path : {&options.ca_file, &options.certificate_file, &options.key_file}) {
    if (!path->empty() && access(path->c_str(), R_OK) != 0) return FileError(*path, errno);
  }
  return absl::OkStatus();
}

}  // namespace profconv
