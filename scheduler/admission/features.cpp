#include "scheduler/admission/features.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "scheduler/state/site.h"

namespace confc::scheduling {
namespace {

class FeatureReader {
 public:
  FeatureReader(const SiteRules& site, std::string_view text) : site_(site), rest_(text) {}

  std::optional<FeatureRule> read() {
    rule_.allowed = chain(Nesting::top);
    if (!valid_ || !rest_.empty()) return std::nullopt;
    // A count asks for some nodes with the feature and leaves the others free.
    if (!rule_.quotas.empty() && !rule_.quotas_disjoint) rule_.allowed = Bits(site_.node_count(), true);
    return std::move(rule_);
  }

 private:
  enum class Nesting { top, brackets, parentheses };

  bool eat(char mark) {
    const bool found = rest_.starts_with(mark);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  std::string_view word() {
    const std::string_view text = rest_.substr(0, rest_.find_first_of("&|,*()[]"));
    rest_.remove_prefix(text.size());
    return text;
  }

  Bits chain(Nesting nesting) {
    Bits nodes = counted_term(nesting);
    while (valid_) {
      if (eat('&') || eat(',')) {
        nodes &= counted_term(nesting);
      } else if (eat('|')) {
        nodes |= counted_term(nesting);
      } else {
        break;
      }
    }
    return nodes;
  }

  Bits counted_term(Nesting nesting) {
    Bits nodes = term(nesting);
    if (eat('*')) {
      const Count count = bounded(parse_decimal(word()).value_or(0));
      valid_ = valid_ && count > 0;
      rule_.quotas.push_back({nodes, count});
    }
    return nodes;
  }

  Bits term(Nesting nesting) {
    if (nesting == Nesting::top && eat('[')) return brackets();
    if (nesting != Nesting::parentheses && eat('(')) {
      Bits nodes = chain(Nesting::parentheses);
      valid_ = valid_ && eat(')');
      return nodes;
    }
    const auto found = site_.features.find(word());
    valid_ = valid_ && found != site_.features.end();
    return valid_ ? Bits::of(site_.node_count(), found->second) : Bits(site_.node_count());
  }

  // Either alternatives without counts, or terms that all have one.
  Bits brackets() {
    const std::size_t earlier_quotas = rule_.quotas.size();
    std::vector<Bits> terms{counted_term(Nesting::brackets)};
    const char joint = rest_.starts_with('|') ? '|' : '&';
    while (valid_ && eat(joint)) terms.push_back(counted_term(Nesting::brackets));
    const std::size_t counts = rule_.quotas.size() - earlier_quotas;
    const bool is_single = terms.size() == 1;
    valid_ =
        valid_ && eat(']') && !seen_brackets_ && (is_single || counts == (joint == '|' ? 0 : terms.size()));
    seen_brackets_ = true;

    Bits nodes(site_.node_count());
    for (const Bits& each : terms) nodes |= each;
    rule_.quotas_disjoint = joint == '&' && !is_single;
    if (joint == '|') rule_.alternatives = std::move(terms);
    return nodes;
  }

  const SiteRules& site_;
  std::string_view rest_;
  FeatureRule rule_;
  bool valid_ = true;
  bool seen_brackets_ = false;
};

}  // namespace

std::optional<FeatureRule> match_features(const SiteRules& site, std::string_view expression) {
  if (expression.empty()) return FeatureRule{.allowed = Bits(site.node_count(), true)};
  return FeatureReader(site, expression).read();
}

}  // namespace confc::scheduling
