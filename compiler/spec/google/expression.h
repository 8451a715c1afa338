#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "compiler/spec/google/value.h"

// The expressions of a blueprint, which are in Terraform's language: `$(vars.size * 2)`.
namespace confc::spec::google {

// What expressions can refer to, and what limits their cost.
class ExpressionScope {
 public:
  virtual ~ExpressionScope() = default;

  virtual BlueprintValue variable(const std::string& name) = 0;
  virtual BlueprintValue file(const std::string& path) = 0;

  // The value, or an unknown once all values together have grown too large, or this one too deep.
  BlueprintValue charged(const BlueprintValue& value);
  // Gives what `step` gives, unless that limit is reached, or expressions and variables are nested too deep
  // here.
  template <typename Step>
  BlueprintValue nested(const Step& step) {
    if (depth_ >= max_depth || budget_ == 0) return past_limit();
    ++depth_;
    BlueprintValue value = step();
    --depth_;
    return value;
  }

 protected:
  explicit ExpressionScope(std::size_t text_size) : budget_(200'000 + text_size) {}

 private:
  static constexpr std::size_t max_depth = 64;
  BlueprintValue past_limit() const;

  std::size_t budget_;
  std::size_t depth_ = 0;
};

// A scalar of a blueprint: text with `$(EXPRESSION)` in it, or the older `((EXPRESSION))`.
BlueprintValue evaluate_text(std::string_view text, ExpressionScope& scope);

// Terraform's functions, as far as settings for Slurm need them. Any other gives an unknown.
BlueprintValue call_function(std::string_view name, std::span<const BlueprintValue> arguments,
                             ExpressionScope& scope);
BlueprintValue apply_operator(std::string_view symbol, const BlueprintValue& left,
                              const BlueprintValue& right);

}  // namespace confc::spec::google
