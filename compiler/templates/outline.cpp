#include "compiler/templates/outline.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::templates {
namespace {

// An arm within a line is checked with the start of the line and this much on either side of it, so that a
// line of many conditions does not cost their square.
constexpr std::size_t parts_around_an_arm = 24;

struct Part {
  const TreeNode* node = nullptr;  // null for what is left out of a long line
  bool is_settled = false;         // a choice that is taken for an unknown, since another line looks into it

  bool is(TreeNode::Kind kind) const { return node != nullptr && node->kind == kind; }
  bool is_live() const { return is(TreeNode::Kind::choice) && !is_settled; }
  Edge front() const { return node == nullptr || is_settled ? Edge{Edge::other, Edge::other} : node->front; }
  bool may_print() const { return is_live() || front().may_be_text(); }
};

using Parts = std::vector<Part>;

void append_parts(Parts& parts, const std::vector<TreeNode>& nodes) {
  for (const TreeNode& node : nodes) parts.push_back({&node});
}

class Outliner {
 public:
  explicit Outliner(std::string_view text) : text_(text) {}

  TemplateOutline run(const std::vector<TreeNode>& nodes) {
    outline_.branches.push_back({.span = between(0, text_.size())});
    Parts parts;
    append_parts(parts, nodes);
    add_lines(parts, 0);
    return std::move(outline_);
  }

 private:
  void add_lines(const Parts& parts, BranchId branch) {
    std::vector<Edge> from(parts.size() + 1);
    for (std::size_t i = parts.size(); i-- > 0;) from[i] = parts[i].front().then(from[i + 1]);
    Parts line;
    bool has_text = false;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Part& part = parts[i];
      const bool holds_whole_lines = part.is_live() && !(has_text && from[i].may_be_text()) &&
                                     !(part.node->back.may_be_text() && from[i + 1].may_be_text());
      if (!holds_whole_lines && !part.is(TreeNode::Kind::newline)) {
        line.push_back(part);
        has_text = has_text || part.may_print();
        continue;
      }
      if (has_text && !holds_whole_lines && part.node->spans_lines && ends_in_text(line))
        outline_.joins.push_back(part.node->span);
      if (std::exchange(has_text, false)) add_line(line, branch);
      line.clear();
      if (holds_whole_lines) add_arms(*part.node, branch, {}, {}, std::nullopt);
    }
    if (has_text) add_line(line, branch);
  }

  static bool ends_in_text(const Parts& line) {
    Edge back;
    for (const Part& part : line) back = part.node == nullptr ? back : part.node->back.then(back);
    return back.may_be_text();
  }

  void add_line(const Parts& parts, BranchId branch) {
    const auto first = std::ranges::find_if(parts, &Part::may_print);
    if (first->is_live() && add_leading_choice(*first->node, branch, {first + 1, parts.end()})) return;
    const auto id = static_cast<LineId>(outline_.lines.size());
    outline_.lines.push_back(line_of(parts, branch));
    outline_.branches[branch].lines.push_back(id);
    const auto start = static_cast<std::size_t>(first - parts.begin());
    for (std::size_t i = start; i < parts.size(); ++i) {
      if (!parts[i].is_live()) continue;
      const std::span<const Part> before = std::span(parts).subspan(start, i - start);
      add_arms(*parts[i].node, branch, settled_head(before), settled_tail(std::span(parts).subspan(i + 1)),
               id);
    }
  }

  // A line that begins with a condition has no key of its own, so the first arm takes over the rest of it.
  bool add_leading_choice(const TreeNode& choice, BranchId branch, const Parts& rest) {
    const std::vector<TreeNode>& body = choice.arms.front().nodes;
    if (choice.spans_lines || body.empty() || body[0].kind != TreeNode::Kind::text ||
        !body[0].front.may_be_text())
      return false;
    const bool comments_out = choice.arms.size() == 1 && trim(text_at(text_, body[0].span)).starts_with('#');
    if (!choice.takes_an_arm && !comments_out) return false;
    const auto first_rival = static_cast<BranchId>(outline_.branches.size());
    for (const Arm& arm : choice.arms) {
      Parts parts;
      if (!comments_out) append_parts(parts, arm.nodes);
      const Parts tail = &arm == &choice.arms.front() ? rest : settled_tail(rest);
      parts.insert(parts.end(), tail.begin(), tail.end());
      // One more leading condition would hand the rest on again, and so would each after it.
      if (comments_out) parts = settled_if_leading(std::move(parts));
      add_lines(parts, add_branch(choice, arm.span, branch, first_rival, std::nullopt));
    }
    return true;
  }

  void add_arms(const TreeNode& choice, BranchId parent, const Parts& head, const Parts& tail,
                std::optional<LineId> replaces) {
    const auto first_rival = static_cast<BranchId>(outline_.branches.size());
    for (const Arm& arm : choice.arms) {
      if (std::ranges::all_of(arm.nodes,
                              [](const TreeNode& n) { return n.front.past_spaces == Edge::nothing; }))
        continue;
      Parts parts = head;
      append_parts(parts, arm.nodes);
      parts.insert(parts.end(), tail.begin(), tail.end());
      add_lines(parts, add_branch(choice, arm.span, parent, first_rival, replaces));
    }
  }

  BranchId add_branch(const TreeNode& choice, Span span, BranchId parent, BranchId first_rival,
                      std::optional<LineId> replaces) {
    const bool tests_release = choice.tests_release || outline_.branches[parent].tests_release;
    outline_.branches.push_back({parent, first_rival, span, replaces, tests_release});
    return static_cast<BranchId>(outline_.branches.size() - 1);
  }

  static Parts settled(std::span<const Part> parts) {
    Parts copy;
    for (const Part& part : parts) copy.push_back({part.node, part.is(TreeNode::Kind::choice)});
    return copy;
  }

  static Parts settled_head(std::span<const Part> parts) {
    if (parts.size() <= parts_around_an_arm + 1) return settled(parts);
    Parts head = settled(parts.last(parts_around_an_arm));
    head.insert(head.begin(), {settled(parts.first(1)).front(), Part{}});
    return head;
  }

  static Parts settled_tail(std::span<const Part> parts) {
    Parts tail = settled(parts.first(std::min(parts.size(), parts_around_an_arm)));
    if (parts.size() > parts_around_an_arm) tail.emplace_back();
    return tail;
  }

  static Parts settled_if_leading(Parts parts) {
    const auto first = std::ranges::find_if(parts, &Part::may_print);
    if (first != parts.end() && first->is_live()) first->is_settled = true;
    return parts;
  }

  TemplateLine line_of(const Parts& parts, BranchId branch) const {
    TemplateLine line{.branch = branch};
    const auto add = [&](Piece::Kind kind, Span source, std::string_view text) {
      line.pieces.push_back({kind, static_cast<std::uint32_t>(line.text.size()), source});
      line.text += text;
    };
    // {% if gpus %} Gres=gpu{% endif %} is no part of the word before it.
    const auto set_apart = [&](const Edge& edge, std::uint32_t at) {
      const unsigned kinds = edge.very_first & ~Edge::nothing;
      if (kinds == Edge::comma) add(Piece::Kind::added, between(at, at), ",");
      if ((kinds & (Edge::comma | Edge::other)) == 0) add(Piece::Kind::added, between(at, at), " ");
    };
    for (const Part& part : parts) {
      if (part.node == nullptr) {
        const std::uint32_t at =
            line.pieces.empty() ? outline_.branches[branch].span.begin : line.pieces.back().source.end;
        add(Piece::Kind::unknown, between(at, at), stand_in(at));
        line.hides_settings = true;
        continue;
      }
      const Span span = part.node->span;
      if (part.is(TreeNode::Kind::text)) {
        add(Piece::Kind::literal, span, text_at(text_, span));
        continue;
      }
      set_apart(part.node->front, span.begin);
      add(Piece::Kind::unknown, span, stand_in(span.begin));
      set_apart(part.node->back, span.end);
      line.hides_lines = line.hides_lines || (part.is(TreeNode::Kind::value) && part.node->spans_lines);
    }
    return line;
  }

  std::string_view text_;
  TemplateOutline outline_;
};

}  // namespace

TemplateOutline outline_of(std::string_view text, const std::vector<TreeNode>& nodes) {
  return Outliner(text).run(nodes);
}

std::string stand_in(std::uint32_t number) { return fmt::format("{}{}z", stand_in_mark, number); }

bool has_stand_in(std::string_view text) { return text.find(stand_in_mark) != std::string_view::npos; }

std::string without_stand_ins(std::string text) {
  for (std::size_t at = 0; (at = text.find(stand_in_mark, at)) != std::string::npos;) {
    const std::size_t end =
        std::min(text.find_first_not_of("0123456789", at + stand_in_mark.size()), text.size());
    text.replace(at, end - at + (end < text.size() && text[end] == 'z' ? 1 : 0), "…");
  }
  return text;
}

}  // namespace confc::templates
