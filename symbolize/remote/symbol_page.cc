#include "symbolize/remote/symbol_page.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "converters/fetch/pprof_pages.h"
#include "symbolize/remote/reply.h"

namespace profconv::remote {
namespace {

constexpr size_t kBatchSize = 8192;
constexpr size_t kLeastRequestSize = 256;

// Joins as many addresses as fit, and gives their number. Go takes no escaped '+' and no newline.
size_t JoinAddresses(absl::Span<const RuntimeAddress> addresses, size_t max_size,
                     std::string& list) {
  constexpr size_t kLongestItem = 19;
  size_t count = 0;
  for (; count < addresses.size() && list.size() + kLongestItem <= max_size; ++count) {
    absl::StrAppend(&list, count == 0 ? "0x" : "+0x", absl::Hex(addresses[count].value()));
  }
  return count;
}

// Go splits the raw query at '+', and skips a first word that is the user's own parameters.
Url WithQuery(Url url, const std::string& list) {
  url.query.push_back(url.query.empty() ? list : "+" + list);
  return url;
}

// The body, less a last row that may be cut short: where no length is stated, or gzip hides the
// end, a connection that breaks looks like one that closes.
absl::string_view SurePart(const HttpReply& reply) {
  const absl::string_view body = reply.body;
  const bool is_framed =
      !reply.Header("content-length").empty() || !reply.Header("transfer-encoding").empty();
  const size_t end = body.find_last_of("\r\n") + 1;
  const bool is_row = absl::StartsWithIgnoreCase(body.substr(end), "0x");
  return !is_row || (is_framed && reply.Header("content-encoding").empty()) ? body
                                                                            : body.substr(0, end);
}

bool IsTooLarge(const HttpReply& reply) {
  return reply.status == 413 || reply.status == 414 || reply.status == 431;
}

bool IsUnsupported(const HttpReply& reply) {
  return reply.status == 404 || reply.status == 405 || reply.status == 501;
}

// Whether the other method may fare better. A server that is busy or slow will not.
bool IsRefusal(const absl::StatusOr<HttpReply>& reply) {
  if (!reply.ok()) return absl::IsUnavailable(reply.status());
  return reply->status != 429 && reply->status <= 501;
}

}  // namespace

SymbolPage::SymbolPage(const Url& given, const RemoteOptions& options, Diagnostics& diagnostics)
    : client_(options.http),
      max_reply_size_(options.max_reply_size),
      diagnostics_(diagnostics),
      candidates_(SymbolPageCandidates(given)),
      url_(candidates_.front()) {}

absl::Status SymbolPage::Ask(absl::Span<const RuntimeAddress> addresses) {
  for (size_t done = 0; done < addresses.size(); done += kBatchSize) {
    RETURN_IF_ERROR(Locate());
    diagnostics_.Progress("asking the server for names", done, addresses.size());
    RETURN_IF_ERROR(AskBatch(addresses.subspan(done, kBatchSize)));
  }
  return absl::OkStatus();
}

absl::string_view SymbolPage::NameOf(RuntimeAddress address) const {
  const auto found = names_.find(address);
  return found == names_.end() ? absl::string_view() : strings_[found->second];
}

std::optional<std::string> SymbolPage::GetSibling(absl::string_view page) {
  if (url_.Page() != "symbol") return std::nullopt;
  absl::StatusOr<HttpReply> reply = Send(url_.Sibling(page));
  if (!reply.ok() || !reply->ok()) return std::nullopt;
  return std::move(reply->body);
}

// A guess gets only a GET, since it may be one of the application's own pages. If none is
// recognized, the first stays, and asking it gives the message.
absl::Status SymbolPage::Locate() {
  const std::vector<Url> candidates = std::exchange(candidates_, {});
  if (candidates.size() < 2) return absl::OkStatus();
  std::optional<Url> takes_only_post;
  for (const Url& candidate : candidates) {
    const absl::StatusOr<HttpReply> reply = Send(candidate);
    if (!reply.ok() || !IsRefusal(reply)) return ExplainHttpFailure(candidate.ToString(), reply);
    if (reply->ok() && ParseSymbolReply(reply->body, [](auto, auto) {}).num_symbols) {
      url_ = candidate;
      return absl::OkStatus();
    }
    if (reply->status == 405 && !takes_only_post) takes_only_post = candidate;
  }
  url_ = takes_only_post.value_or(url_);
  return absl::OkStatus();
}

// gperftools' page names addresses only in a POST, and Go's since 1.22 only in a GET. A POST that
// Go does not route may reach the application's catch-all page and succeed, so only rows prove a
// method.
absl::Status SymbolPage::AskBatch(absl::Span<const RuntimeAddress> addresses) {
  if (!get_.has_given_rows) RETURN_IF_ERROR(AskBy(post_, addresses));
  if (post_.has_given_rows) return post_.refusal;
  RETURN_IF_ERROR(AskBy(get_, addresses));
  if (get_.has_given_rows) return get_.refusal;
  if (post_.refusal.ok()) return absl::OkStatus();  // The server knows none of these.
  // A GET that only counts the symbols does not make up for a POST that failed.
  if (get_.refusal.ok()) return is_go_ ? absl::OkStatus() : post_.refusal;
  return post_.is_unsupported ? get_.refusal : post_.refusal;
}

absl::Status SymbolPage::AskBy(Method& method, absl::Span<const RuntimeAddress> addresses) {
  while (!addresses.empty() && method.refusal.ok()) {
    std::string list;
    const size_t count = JoinAddresses(addresses, method.max_request_size, list);
    const absl::StatusOr<HttpReply> reply =
        method.is_post ? Send(url_, list) : Send(WithQuery(url_, list));
    if (reply.ok() && IsTooLarge(*reply) && list.size() > kLeastRequestSize) {
      method.max_request_size = list.size() / 2;
    } else if (reply.ok() && reply->ok()) {
      RETURN_IF_ERROR(Take(method, *reply, addresses.first(count)));
      RETURN_IF_ERROR(AskAgainIfInDoubt(method, *reply, addresses.first(count)));
      addresses.remove_prefix(count);
    } else {
      method.refusal = ExplainHttpFailure(url_.ToString(), reply);
      method.is_unsupported = reply.ok() && IsUnsupported(*reply);
      if (!IsRefusal(reply)) return method.refusal;
    }
  }
  return absl::OkStatus();
}

// A server may just never end its last line. Asked twice, it gives the name once in full.
absl::Status SymbolPage::AskAgainIfInDoubt(Method& method, const HttpReply& reply,
                                           absl::Span<const RuntimeAddress> asked) {
  std::string list;
  const absl::string_view last_line = absl::string_view(reply.body).substr(SurePart(reply).size());
  ParseSymbolReply(last_line, [&](RuntimeAddress address, absl::string_view /*name*/) {
    JoinAddresses({address, address}, kLeastRequestSize, list);
  });
  if (list.empty()) return absl::OkStatus();
  const absl::StatusOr<HttpReply> again =
      method.is_post ? Send(url_, list) : Send(WithQuery(url_, list));
  return again.ok() && again->ok() ? Take(method, *again, asked) : absl::OkStatus();
}

absl::StatusOr<HttpReply> SymbolPage::Send(const Url& url, std::optional<absl::string_view> post) {
  HttpRequest request;
  request.post = post;
  request.url = url.ToString();
  request.max_size = max_reply_size_;
  return client_.Send(request);
}

absl::Status SymbolPage::Take(Method& method, const HttpReply& reply,
                              absl::Span<const RuntimeAddress> asked) {
  const ReplySummary summary =
      ParseSymbolReply(SurePart(reply), [&](RuntimeAddress address, absl::string_view name) {
        if (!std::binary_search(asked.begin(), asked.end(), address)) return;
        const auto [at, is_new] = names_.try_emplace(address);
        if (is_new) at->second = strings_.Intern(name);
      });
  if (summary.num_symbols == 0U && summary.rows == 0) {
    return Because(kNeedsProgram, absl::FailedPreconditionError(
                                      absl::StrCat(url_.Display(), ": the server has no symbols")));
  }
  if (!summary.is_symbol_page()) {
    const std::string text = client_.Excerpt(url_.ToString(), reply.body);
    method.refusal = BadInput(url_.Display(), "the reply is not a symbol page's",
                              text.empty() ? "" : ": ", text);
    method.is_unsupported = true;
    return absl::OkStatus();
  }
  method.has_given_rows |= summary.rows > 0;
  is_go_ |= summary.num_symbols == 1U;
  return absl::OkStatus();
}

}  // namespace profconv::remote
