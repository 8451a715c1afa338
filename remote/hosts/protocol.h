#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "remote/hosts/hosts.h"

// The lines that confc and host.sh exchange.
namespace confc::remote {

// One shell word that stands for exactly this text. A NUL, which no argument can hold, is dropped.
std::string shell_word(std::string_view text);

// A shell word, in ASCII, of which `printf %b` makes exactly these bytes.
std::string bytes_word(std::string_view bytes);

// A script as it is sent: without the lines that are comments, and without indentation.
std::string without_comments(std::string_view script);

// host.sh and `additions` without their comments, and the call that sets them up. `path` goes before $PATH.
std::string opening(std::string_view mark, std::string_view journal_dir, std::string_view path,
                    std::string_view additions);

// Runs an op beside the request under way, and gives no answer.
std::string encode_aside(const Op& op);

// `after_noise` says that other output may come first: a login banner, or that of an abandoned request.
std::string encode_request(std::uint64_t number, const std::vector<Op>& ops, bool after_noise = true);

// Collects the answers to one request.
class AnswerReader {
 public:
  AnswerReader() = default;
  AnswerReader(std::string_view mark, std::uint64_t number);

  // Takes output cut anywhere. Returns whether the request has ended.
  bool feed(std::string_view output);
  std::vector<Answer> take() { return std::move(answers_); }

 private:
  std::string frame_;
  std::string buffer_;
  std::size_t searched_ = 0;
  std::vector<Answer> answers_;
};

}  // namespace confc::remote
