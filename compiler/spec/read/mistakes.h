#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compiler/source/diagnostic.h"
#include "compiler/source/result.h"
#include "compiler/spec/spec.h"

namespace confc::spec {

class SpecText;

// What is wrong with a spec. Each step adds what it finds and goes on, so that one run reports everything.
class Mistakes {
 public:
  void add(Place place, std::string cause, std::string remedy = {});
  // Two things that clash. `other_role` is as RelatedLocation::role.
  void add_clash(Place place, std::string cause, std::string remedy, Place other, std::string other_role);

  // Adds the errors of a result that has any. True when it has none.
  template <typename T>
  bool pass(const Result<T>& result) {
    if (!result) add(result.error());
    return result.has_value();
  }

  std::size_t size() const { return found_.size(); }
  // In the file's order and each once, though a node type's mistake is met by each set of that type.
  std::vector<Diagnostic> diagnostics(const SpecText& text) const;

 private:
  struct Mistake {
    Place place;
    std::string cause;
    std::string remedy;
    std::optional<Place> other;
    std::string other_role;
  };

  void add(const Error& error);

  std::vector<Mistake> found_;
};

}  // namespace confc::spec
