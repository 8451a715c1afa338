#include "remote/ssh/connection.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "remote/ssh/library_link.h"
#include "remote/ssh/system_link.h"

namespace confc::remote {

Result<SshConnection::Destination> SshConnection::locate(const Endpoint& endpoint, SshServices& services) {
  Result<Route> route = services.router.route(endpoint);
  if (!route) return fail(route.error());
  // Behind a proxy the name may mean nothing here.
  if (!route->system_reason.empty() || services.options.client == SshOptions::Client::system) {
    return Destination{.route = std::move(*route)};
  }
  auto addresses = look_up(route->address, route->port, route->family);
  if (!addresses) return fail(addresses.error());
  return Destination{std::move(*route), std::move(*addresses)};
}

void SshConnection::begin() {
  uses_system_ssh_ = services_.options.client == SshOptions::Client::system;
  restart_clock();
  located_ = services_.lookups.run(
      [endpoint = endpoint_, &services = services_] { return locate(endpoint, services); },
      [&loop = command_.loop, id = command_.id] { loop.wake(id); });
}

void SshConnection::restart_clock() {
  deadline_ = std::chrono::steady_clock::now() + services_.options.connect_timeout;
  command_.loop.wake_at(*deadline_, command_.id);
}

bool SshConnection::advance() {
  if (!deadline_) return true;
  std::optional<LinkEnd> end = attempt();
  if (end && recover(*end)) end.reset();
  if (!end && !command_.started && std::chrono::steady_clock::now() >= *deadline_) end = timed_out();
  if (end) report(*end);
  return !end;
}

std::optional<LinkEnd> SshConnection::attempt() {
  if (!destination_) {
    if (!is_ready(located_)) return std::nullopt;
    Result<Destination> located = located_.get();
    if (!located) return LinkEnd{LinkEnd::Kind::unreachable, located.error().cause};
    destination_ = std::move(*located);
  }
  const Route& route = destination_->route;
  if (!link_) {
    if (std::chrono::steady_clock::now() < next_attempt_) return std::nullopt;
    if (!uses_system_ssh_ && !route.system_reason.empty())
      return LinkEnd{LinkEnd::Kind::unsupported, route.system_reason};
    link_ = uses_system_ssh_ ? make_system_link(command_, route, services_.options)
                             : make_library_link(command_, route, destination_->addresses,
                                                 services_.options.connect_timeout, services_.logins);
  }
  return link_->advance();
}

// Arranges another attempt, if one may help.
bool SshConnection::recover(const LinkEnd& end) {
  link_.reset();
  if (end.kind == LinkEnd::Kind::unsupported && services_.options.client == SshOptions::Client::automatic) {
    command_.report(TransportEvent::Kind::notice, "using the system's ssh, because " + end.text);
    uses_system_ssh_ = true;
    restart_clock();
    command_.loop.wake(command_.id);
    return true;
  }
  if (end.kind != LinkEnd::Kind::port_closed && end.kind != LinkEnd::Kind::turned_away) return false;
  // Connections that were dropped together must not come back together.
  next_attempt_ =
      std::chrono::steady_clock::now() + pause_ + pause_ * static_cast<int>(command_.id * 37 % 64) / 64;
  pause_ = std::min(2 * pause_, std::chrono::milliseconds(800));
  const std::chrono::milliseconds timeout = services_.options.connect_timeout;
  const SteadyTime last_attempt =
      end.kind == LinkEnd::Kind::port_closed ? *deadline_ - timeout * 7 / 8 : *deadline_;
  if (next_attempt_ >= last_attempt) return false;
  last_failure_ = end.text;
  command_.loop.wake_at(next_attempt_, command_.id);
  return true;
}

LinkEnd SshConnection::timed_out() const {
  if (!last_failure_.empty()) return {LinkEnd::Kind::unreachable, last_failure_};
  const auto seconds = static_cast<std::uint64_t>(services_.options.connect_timeout.count());
  return {LinkEnd::Kind::unreachable,
          fmt::format("{} within {}",
                      destination_ ? "no answer" : "no answer from the name service or the SSH agent",
                      counted(seconds, "second"))};
}

void SshConnection::report(LinkEnd end) {
  using Kind = TransportEvent::Kind;
  switch (end.kind) {
    case LinkEnd::Kind::exited:
      return command_.report(Kind::exited, {}, end.status);
    case LinkEnd::Kind::lost:
      return command_.report(Kind::lost, std::move(end.text));
    case LinkEnd::Kind::refused:
      return command_.report(Kind::refused, std::move(end.text));
    case LinkEnd::Kind::unsupported:
      return command_.report(Kind::refused, "the system's ssh is needed, because " + end.text);
    case LinkEnd::Kind::unreachable:
    case LinkEnd::Kind::port_closed:
    case LinkEnd::Kind::turned_away:
      return command_.report(Kind::unreachable, std::move(end.text));
  }
}

}  // namespace confc::remote
