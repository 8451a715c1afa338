#include "compiler/templates/tree.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "compiler/schema/key.h"
#include "compiler/source/encoding.h"
#include "compiler/source/text.h"

namespace confc::templates {
namespace {

// Whether the text begins with what can only begin a line, such as PartitionName=.
bool begins_a_line(std::string_view text) {
  text = text.substr(0, text.find('\n'));
  const std::string_view word = leading_word(text);
  if (word.empty()) return false;
  const std::string_view rest = text.substr(static_cast<std::size_t>(word.end() - text.begin()));
  if (iequals(word, "Include")) return rest.starts_with(' ');
  const auto is_in = [&](Scope scope) { return find_key(scope, word) != nullptr; };
  const bool may_go_on =
      std::ranges::any_of(std::array{Scope::node, Scope::partition, Scope::gres_line}, is_in);
  return rest.starts_with('=') &&
         (!may_go_on || iequals(word, "NodeName") || iequals(word, "PartitionName")) &&
         std::ranges::any_of(
             std::array{Scope::slurm, Scope::gres, Scope::topology, Scope::cgroup, Scope::slurmdbd}, is_in);
}

bool asks_for_release(std::string_view condition) {
  const auto is_release = [](std::string_view word) {
    return word.size() >= 5 && word[0] == '2' && is_digit(word[1]) && word[2] == '.' &&
           (word.substr(3, 2) == "02" || word.substr(3, 2) == "05" || word.substr(3, 2) == "08" ||
            word.substr(3, 2) == "11");
  };
  return std::ranges::any_of(split(condition, " \t\"'(),<>=!^/"), is_release) ||
         (icontains(condition, "slurm") && icontains(condition, "version"));
}

unsigned edge_kind(char c) { return is_space(c) ? Edge::space : c == ',' ? Edge::comma : Edge::other; }

TreeNode leaf(TreeNode::Kind kind, Span span, bool spans_lines = false) {
  const unsigned edge = kind == TreeNode::Kind::newline ? Edge::newline : Edge::other;
  return {kind, span, {edge, edge}, {edge, edge}, spans_lines};
}

void find_edges(TreeNode& choice) {
  choice.front = choice.back = choice.takes_an_arm ? Edge{0, 0} : Edge{};
  const auto add = [](Edge& all, const Edge& one) {
    all = {all.very_first | one.very_first, all.past_spaces | one.past_spaces};
  };
  for (const Arm& arm : choice.arms) {
    Edge front;
    Edge back;
    for (const TreeNode& node : arm.nodes) {
      front = front.then(node.front);
      back = node.back.then(back);
      choice.spans_lines = choice.spans_lines || node.spans_lines || node.kind == TreeNode::Kind::newline;
    }
    add(choice.front, front);
    add(choice.back, back);
  }
}

class TreeBuilder {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text) {}

  OrMistake<std::vector<TreeNode>> build(const Tags& tags) {
    std::size_t at = leading_mark(text_).size();
    Trim after = Trim::none;
    for (const Tag& tag : tags) {
      add_between_tags(at, tag.span.begin, after, tag.before);
      for (const TagStep& step : tag.steps) {
        if (const auto taken = take(step); !taken) return tl::unexpected(taken.error());
      }
      at = tag.span.end;
      after = tag.after;
    }
    add_between_tags(at, text_.size(), after, Trim::none);
    if (open_.empty()) return std::move(top_);
    const TagStep& opener = open_.back().opener;
    return tl::unexpected(Mistake{
        opener.span, "this block is not closed",
        opener.block.empty() ? "Add the tag that ends it." : fmt::format("Add its `end{}`.", opener.block)});
  }

 private:
  struct OpenBlock {
    TagStep opener;
    TreeNode choice;
  };

  std::vector<TreeNode>& nodes() { return open_.empty() ? top_ : open_.back().choice.arms.back().nodes; }

  void add_between_tags(std::size_t begin, std::size_t end, Trim after, Trim before) {
    if (after == Trim::all) begin = std::min(text_.find_first_not_of(" \t\r\n", begin), end);
    if (const std::size_t newline = text_.find_first_not_of(after == Trim::line ? " \t\r" : "\r", begin);
        (after == Trim::line || after == Trim::block) && newline < end && text_[newline] == '\n') {
      begin = newline + 1;
      // Whether Jinja drops it is a setting, so two lines that it would join are still checked apart.
      if (after == Trim::block && begins_a_line(text_.substr(begin, end - begin)))
        nodes().push_back(leaf(TreeNode::Kind::newline, between(newline, begin), true));
      is_after_dropped_newline_ = after == Trim::block;
    }
    if (before == Trim::all || (before == Trim::line && begins_its_line(text_, end))) {
      while (end > begin && is_space(text_[end - 1]) && (before == Trim::all || text_[end - 1] != '\n'))
        --end;
    }
    if (begin == end) return;
    // The same where other tags stand between the two.
    if (std::exchange(is_after_dropped_newline_, false) && begins_its_line(text_, begin) &&
        begins_a_line(text_.substr(begin, end - begin)))
      nodes().push_back(leaf(TreeNode::Kind::newline, between(begin, begin)));
    while (begin < end) {
      const std::size_t newline = std::min(text_.substr(0, end).find('\n', begin), end);
      const std::string_view line = text_.substr(begin, newline - begin);
      const bool goes_on =
          newline < end && trim(line).ends_with('\\') && line.find('#') == std::string_view::npos;
      add_text(between(begin, goes_on ? newline + 1 : newline));
      if (newline < end && !goes_on)
        nodes().push_back(leaf(TreeNode::Kind::newline, between(newline, newline + 1)));
      begin = newline + 1;
    }
  }

  void add_text(Span span) {
    for (; span.begin < span.end; span.begin += max_text_bytes)
      add_short_text({0, span.begin, std::min(span.end, span.begin + max_text_bytes)});
  }

  void add_short_text(Span span) {
    const std::string_view all = text_at(text_, span);
    const std::string_view words = trim(all);
    nodes().push_back({TreeNode::Kind::text,
                       span,
                       {edge_kind(all.front()), words.empty() ? Edge::nothing : edge_kind(words.front())},
                       {edge_kind(all.back()), words.empty() ? Edge::nothing : edge_kind(words.back())}});
  }

  OrMistake<void> take(const TagStep& step) {
    using enum TagStep::Kind;
    if (step.kind == text) {
      add_text(step.span);
    } else if (step.kind == newline) {
      nodes().push_back(leaf(TreeNode::Kind::newline, step.span));
    } else if (step.kind == value || step.kind == lines) {
      const bool is_alone = begins_its_line(text_, step.span.begin) && ends_its_line(text_, step.span.end);
      nodes().push_back(leaf(TreeNode::Kind::value, step.span, step.kind == lines || is_alone));
      is_after_dropped_newline_ = false;
    } else if (step.kind == open || step.kind == open_certain || step.kind == open_deferred) {
      if (open_.size() == max_depth) {
        return tl::unexpected(Mistake{step.span, fmt::format("blocks nest more than {} deep", max_depth),
                                      "Join some of the conditions."});
      }
      open_.push_back({step, {.kind = TreeNode::Kind::choice, .span = step.span}});
      begin_arm(step);
    } else {
      return end_arm(step);
    }
    return {};
  }

  void begin_arm(const TagStep& step) {
    TreeNode& choice = open_.back().choice;
    choice.arms.push_back({.span = between(step.span.end, step.span.end)});
    choice.takes_an_arm = step.kind == TagStep::Kind::otherwise;
    // Each step of a tag has the whole of it for its span, which is searched once.
    if (step.span != searched_) asks_for_release_ = asks_for_release(text_at(text_, searched_ = step.span));
    choice.tests_release = choice.tests_release || asks_for_release_;
  }

  OrMistake<void> end_arm(const TagStep& step) {
    if (open_.empty())
      return tl::unexpected(
          Mistake{step.span, "no block is open here", "Delete the tag, or add the first one."});
    OpenBlock& block = open_.back();
    if (!step.block.empty() && step.block != block.opener.block) {
      return tl::unexpected(Mistake{step.span,
                                    fmt::format("the block that is open here is `{}`", block.opener.block),
                                    fmt::format("Write `end{}` first.", block.opener.block)});
    }
    Span& arm = block.choice.arms.back().span;
    arm.end = std::max(arm.begin, step.span.begin);
    if (step.kind != TagStep::Kind::close) {
      begin_arm(step);
      return {};
    }
    OpenBlock closed = std::move(block);
    open_.pop_back();
    closed.choice.span.end = step.span.end;
    add_block(closed.opener.kind, std::move(closed.choice));
    return {};
  }

  void add_block(TagStep::Kind kind, TreeNode choice) {
    std::vector<TreeNode>& body = choice.arms.front().nodes;
    if (kind == TagStep::Kind::open_deferred) {
      // A macro can be checked where it stands only if it holds whole lines.
      if (!holds_whole_lines(body)) return;
      body.insert(body.begin(), leaf(TreeNode::Kind::newline, between(choice.span.begin, choice.span.begin)));
      body.push_back(leaf(TreeNode::Kind::newline, between(choice.span.end, choice.span.end)));
    }
    find_edges(choice);
    const bool is_blank = choice.front.past_spaces == Edge::nothing;
    if (kind == TagStep::Kind::open_certain || is_blank) {
      std::ranges::move(body, std::back_inserter(nodes()));
    } else {
      nodes().push_back(std::move(choice));
    }
  }

  bool holds_whole_lines(const std::vector<TreeNode>& body) const {
    return std::ranges::any_of(body, [&](const TreeNode& node) {
      return (node.kind == TreeNode::Kind::text && begins_its_line(text_, node.span.begin) &&
              begins_a_line(text_at(text_, node.span))) ||
             std::ranges::any_of(node.arms, [&](const Arm& arm) { return holds_whole_lines(arm.nodes); });
    });
  }

  std::string_view text_;
  std::vector<TreeNode> top_;
  std::vector<OpenBlock> open_;
  bool is_after_dropped_newline_ = false;
  Span searched_;
  bool asks_for_release_ = false;
};

OrMistake<Tags> tags_of(std::string_view text, Language language) {
  if (language == Language::ansible || language == Language::jinja) return jinja_tags(text, language);
  if (language == Language::erb || language == Language::epp) return erb_tags(text, language);
  if (language == Language::go) return go_tags(text);
  return field_tags(text);
}

}  // namespace

Edge Edge::then(const Edge& inner) const {
  const auto join = [](unsigned outer, unsigned further) {
    return (outer & nothing) != 0 ? (outer & ~nothing) | further : outer;
  };
  return {join(very_first, inner.very_first), join(past_spaces, inner.past_spaces)};
}

OrMistake<std::vector<TreeNode>> parse(std::string_view text, Language language) {
  return tags_of(text, language).and_then([&](const Tags& tags) { return TreeBuilder(text).build(tags); });
}

}  // namespace confc::templates
