#include "remote/hosts/shell_hosts.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "remote/hosts/digest.h"
#include "remote/hosts/protocol.h"

namespace confc::remote {
namespace {

// Bounds memory, and keeps uploads from starving the heartbeats.
constexpr std::size_t max_bytes_under_way = std::size_t{32} << 20;
// A host that has not answered this many beats is given up, well before the others' patience ends.
constexpr int max_unanswered_beats = 5;

constexpr Milliseconds slow_after{2000};

struct HostShell {
  std::string host;
  bool started = false;
  bool spoke = false;   // host.sh has answered once
  bool locked = false;  // its watchdog runs
  bool overdue = false;
  int unanswered_beats = 0;
  std::string complaint;  // the tail of standard error
  std::optional<Reply> end;

  std::optional<std::size_t> order;  // the index of the order under way
  std::size_t bytes = 0;
  Milliseconds asked{};
  Milliseconds nudged{};
  AnswerReader reader;
};

class ShellHosts : public Hosts {
 public:
  ShellHosts(std::unique_ptr<Transport> transport, ShellOptions options)
      : transport_(std::move(transport)),
        options_(std::move(options)),
        opening_(opening(mark_, options_.journal_dir, options_.path, options_.additions)),
        next_beat_(clock() + options_.beat) {}

  void connect(const Endpoint& endpoint) override {
    if (ids_.contains(endpoint.host)) return;
    // Every login shell, csh and fish too, reads these words alike.
    const ConnectionId id = transport_->open(endpoint, options_.sudo ? "exec sudo -n sh -s" : "exec sh -s");
    transport_->send(id, opening_);
    ids_.emplace(endpoint.host, id);
    links_.resize(id + 1);
    links_[id].host = endpoint.host;
  }

  std::vector<Reply> exchange(const std::vector<Order>& orders, Seconds limit) override {
    orders_ = &orders;
    replies_.assign(orders.size(), {});
    answered_ = 0;
    std::size_t sent = 0;
    Milliseconds next_check = clock() + Milliseconds{250};
    for (;;) {
      while (sent < orders.size() && bytes_under_way_ < max_bytes_under_way) send(sent++);
      if (options_.on_progress) options_.on_progress(answered_, orders.size());
      if (answered_ == orders.size()) return std::move(replies_);
      listen(Milliseconds{250});
      if (clock() < next_check) continue;
      expire(limit);
      next_check = clock() + Milliseconds{250};
    }
  }

  void pause(Milliseconds time) override {
    const Milliseconds end = clock() + time;
    for (Milliseconds left = time; left.count() > 0; left = end - clock()) {
      listen(std::min(left, Milliseconds{250}));
    }
  }

  Milliseconds now() const override { return clock(); }

 private:
  static Milliseconds clock() {
    return std::chrono::duration_cast<Milliseconds>(std::chrono::steady_clock::now().time_since_epoch());
  }

  void send(std::size_t index) {
    const Order& order = (*orders_)[index];
    connect({order.host, {}});
    const ConnectionId id = ids_.at(order.host);
    HostShell& link = links_[id];
    link.order = index;
    if (link.end) return conclude(link, *link.end);
    std::string line = encode_request(++requests_, order.ops, !link.spoke || link.overdue);
    link.overdue = false;
    link.reader = AnswerReader(mark_, requests_);
    link.asked = link.nudged = clock();
    link.bytes = line.size();
    bytes_under_way_ += link.bytes;
    transport_->send(id, std::move(line));
  }

  void conclude(HostShell& link, Reply reply) {
    if (!link.order) return;
    replies_[*std::exchange(link.order, std::nullopt)] = std::move(reply);
    bytes_under_way_ -= std::exchange(link.bytes, 0);
    ++answered_;
  }

  void complete(HostShell& link) {
    const std::vector<Op>& ops = (*orders_)[*link.order].ops;
    Reply reply{.answers = link.reader.take()};
    link.spoke = true;
    for (std::size_t i = 0; i < std::min(ops.size(), reply.answers.size()); ++i) {
      if (reply.answers[i].status == 0) {
        if (ops[i].verb == Verb::lock || ops[i].verb == Verb::release)
          link.locked = ops[i].verb == Verb::lock;
      } else if (!ops[i].may_fail) {
        reply.state = Reply::State::failed;
        reply.problem = gist(reply.answers[i]);
      }
    }
    // The script skips what is left of an order once its watchdog has taken over.
    if (reply.ok() && reply.answers.size() != ops.size()) {
      return give_up(link, Reply::State::lost, "the host stopped waiting for confc");
    }
    conclude(link, std::move(reply));
  }

  void give_up(HostShell& link, Reply::State state, std::string problem) {
    if (link.end) return;
    transport_->close(ids_.at(link.host));
    link.end = Reply{.state = state, .problem = std::move(problem)};
    conclude(link, *link.end);
  }

  void handle(const TransportEvent& event) {
    using Kind = TransportEvent::Kind;
    HostShell& link = links_[event.connection];
    link.unanswered_beats = 0;
    switch (event.kind) {
      case Kind::started:
        link.started = true;
        link.asked = clock();
        break;
      case Kind::output:
        if (link.order && link.reader.feed(event.text)) complete(link);
        break;
      case Kind::error_output:
        if (!trim(event.text).empty()) link.complaint += event.text;
        link.complaint.erase(0, link.complaint.size() - std::min<std::size_t>(link.complaint.size(), 1000));
        break;
      case Kind::exited:
        give_up(link, link.spoke ? Reply::State::lost : Reply::State::refused,
                fmt::format("its shell {}: {}", link.spoke ? "ended" : "did not start",
                            gist({event.status, link.complaint})));
        break;
      case Kind::unreachable:
        return give_up(link, Reply::State::unreachable, event.text);
      case Kind::refused:
        return give_up(link, Reply::State::refused, event.text);
      case Kind::lost:
        return give_up(link, Reply::State::lost, event.text);
      case Kind::notice:
        if (options_.on_notice) options_.on_notice(link.host, event.text);
        break;
    }
  }

  void listen(Milliseconds limit) {
    for (const TransportEvent& event : transport_->wait(limit)) handle(event);
    if (clock() < next_beat_) return;
    next_beat_ = clock() + options_.beat;
    for (ConnectionId id = 0; id < links_.size(); ++id) {
      HostShell& link = links_[id];
      if (link.end || !link.started) continue;
      if (link.locked && link.unanswered_beats++ >= max_unanswered_beats) {
        give_up(link, Reply::State::lost, "it fell silent");
      } else {
        transport_->send(id, "{ beat; }\n");
      }
    }
  }

  void expire(Seconds limit) {
    for (HostShell& link : links_) {
      if (!link.order || !link.started) continue;
      const std::optional<Op>& if_slow = (*orders_)[*link.order].if_slow;
      if (if_slow && clock() - link.nudged >= slow_after) {
        link.nudged = clock();
        transport_->send(ids_.at(link.host), encode_aside(*if_slow));
      }
      if (clock() - link.asked < limit) continue;
      link.overdue = true;
      transport_->send(ids_.at(link.host), "{ abandon; }\n");
      conclude(link, {.state = Reply::State::timed_out,
                      .problem = fmt::format("no answer within {} s", limit.count())});
    }
  }

  std::unique_ptr<Transport> transport_;
  ShellOptions options_;
  std::string mark_ = random_word();
  std::string opening_;
  Milliseconds next_beat_;
  std::unordered_map<std::string, ConnectionId> ids_;
  std::vector<HostShell> links_;
  std::uint64_t requests_ = 0;

  const std::vector<Order>* orders_ = nullptr;
  std::vector<Reply> replies_;
  std::size_t answered_ = 0;
  std::size_t bytes_under_way_ = 0;
};

}  // namespace

std::unique_ptr<Hosts> make_shell_hosts(std::unique_ptr<Transport> transport, ShellOptions options) {
  return std::make_unique<ShellHosts>(std::move(transport), std::move(options));
}

}  // namespace confc::remote
