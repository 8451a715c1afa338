#pragma once

#include <optional>
#include <string>
#include <utility>

namespace confc::remote {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// A descriptor that one thread makes readable to wake another.
class Bell {
 public:
  Bell();

  int number() const { return descriptor_.number(); }
  void ring() const;
  void clear() const;

 private:
  Descriptor descriptor_;
};

// An errno value as the end of a sentence, with a remedy where it is a limit of this machine.
std::string describe_errno(int code);

// Empty unless `path` is a regular file that can be read.
std::optional<std::string> read_regular_file(const std::string& path);

}  // namespace confc::remote
