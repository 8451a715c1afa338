#include "rollout/journal/stored.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <variant>

#include <fmt/format.h>

#include "compiler/source/secrets.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

constexpr std::uint64_t stored_version = 2;  // each version only adds fields to the one before
constexpr int max_stored_depth = 16;

template <typename T>
void store_field(Stored& map, std::string_view name, const std::optional<T>& value) {
  if (value) map[std::string(name)] = *value;
}

template <typename T>
void store_field(Stored& map, std::string_view name, const T& value) {
  if (!value.empty()) map[std::string(name)] = value;
}

void restore_field(const Stored& stored, std::optional<bool>& value) { value = stored.get<bool>(); }

template <typename T>
void restore_field(const Stored& stored, std::optional<T>& value) {
  value = static_cast<T>(stored_number(stored, std::numeric_limits<T>::max()));
}

template <typename T>
void restore_field(const Stored& stored, T& value) {
  value = stored.get<T>();
}

void restore_copy(const Stored& item, ManagedFile& file) {
  if (const auto copy = item.find("copy"); copy != item.end()) {
    file.copy = {.mode = static_cast<unsigned>(stored_number(copy->at("mode"), 07777)),
                 .owner = copy->at("owner").get<std::string>(),
                 .private_by_umask = copy->at("private_by_umask").get<bool>(),
                 .in_private_folder = copy->at("in_private_folder").get<bool>()};
    file.listed = item.at("listed").get<bool>();
    return;
  }
  // The first release kept a mode for extra files only. Any other file with a password may have been private.
  file.listed = file.mode.has_value();
  file.copy.mode =
      file.mode.value_or(file.name != "slurm.conf" && holds_a_secret(file.bytes) ? 0600U : 0644U);
}

}  // namespace

std::string bytes_as_text(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80) text += static_cast<char>(0xc0 | (byte >> 6));
    text += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
  }
  return text;
}

std::string text_as_bytes(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool pair = static_cast<unsigned char>(text[i]) >= 0x80 && i + 1 < text.size();
    bytes += pair ? static_cast<char>(((text[i] & 3) << 6) | (text[i + 1] & 0x3f)) : text[i];
    if (pair) ++i;
  }
  return bytes;
}

Stored new_stored(std::string_view format) { return {{"format", format}, {"version", stored_version}}; }

std::string dump_stored(const Stored& document, int indent) {
  return document.dump(indent, ' ', true, Stored::error_handler_t::replace) + "\n";
}

Result<void> read_stored(std::string_view text, std::string_view format,
                         const std::function<void(const Stored&)>& read) {
  try {
    const Stored document = Stored::parse(text, [](int depth, Stored::parse_event_t, Stored&) {
      if (depth > max_stored_depth) throw std::runtime_error("it is nested too deeply");
      return true;
    });
    if (document.at("format").get<std::string>() != format) return fail(fmt::format("this is no {}", format));
    if (const auto version = stored_number(document.at("version"));
        version == 0 || version > stored_version) {
      return fail({.cause = fmt::format("this {} has version {}, and this confc reads up to version {}",
                                        format, version, stored_version),
                   .remedy = "Use the confc that wrote it."});
    }
    read(document);
    return {};
  } catch (const Stored::parse_error& error) {
    // Its own message quotes the text, which may be that of a key.
    return fail(fmt::format("this {} is damaged: its JSON breaks off at byte {}", format, error.byte));
  } catch (const std::exception& error) {
    return fail(fmt::format("this {} is damaged: {}", format, printable(error.what())));
  }
}

std::uint64_t stored_number(const Stored& number, std::uint64_t most) {
  if (number.is_number_unsigned() && number.get<std::uint64_t>() <= most) return number.get<std::uint64_t>();
  throw std::runtime_error(fmt::format("{:.40} is not a whole number from 0 to {}", number.dump(), most));
}

Stored store_files(const std::vector<ManagedFile>& files) {
  Stored list = Stored::array();
  for (const ManagedFile& file : files) {
    Stored& item =
        list.emplace_back(Stored{{"name", bytes_as_text(file.name)}, {"sha256", sha256(file.bytes)}});
    store_field(item, "mode", file.mode);
    item["copy"] = {{"mode", file.copy.mode},
                    {"owner", file.copy.owner},
                    {"private_by_umask", file.copy.private_by_umask},
                    {"in_private_folder", file.copy.in_private_folder}};
    item["listed"] = file.listed;
    item["bytes"] = bytes_as_text(file.bytes);
  }
  return list;
}

std::vector<ManagedFile> stored_files(const Stored& list) {
  std::vector<ManagedFile> files;
  for (const Stored& item : list) {
    ManagedFile file{text_as_bytes(item.at("name").get<std::string>()),
                     text_as_bytes(item.at("bytes").get<std::string>())};
    if (item.contains("mode")) restore_field(item["mode"], file.mode);
    restore_copy(item, file);
    if (sha256(file.bytes) != item.at("sha256").get<std::string>()) {
      throw std::runtime_error(fmt::format("{} does not match its checksum", file.name));
    }
    files.push_back(std::move(file));
  }
  return files;
}

Stored store_options(const RunOptions& options) {
  Stored fleet = Stored::object();
  for (const spec::FleetField& field : spec::fleet_fields()) {
    std::visit([&](auto member) { store_field(fleet, field.name, options.fleet.*member); }, field.member);
  }
  return {{"fleet", fleet},
          {"nodes", options.nodes},
          {"health_check", options.ask_slurm},
          {"copy", options.copy},
          {"prune", options.prune},
          {"drain", options.drain},
          {"rehearsal", options.rehearse},
          {"proof", options.prove},
          {"drain_timeout", options.drain_timeout.count()},
          {"timeout", options.timeout.count()},
          {"overrides", std::vector<std::string>(options.overrides.begin(), options.overrides.end())}};
}

RunOptions stored_options(const Stored& map) {
  RunOptions options{.nodes = map.at("nodes").get<std::string>(),
                     .ask_slurm = map.at("health_check").get<bool>(),
                     .copy = map.at("copy").get<bool>(),
                     .prune = map.at("prune").get<bool>(),
                     .drain = map.at("drain").get<bool>(),
                     .drain_timeout = Seconds{stored_number(map.at("drain_timeout"), UINT32_MAX)},
                     .timeout = Seconds{stored_number(map.at("timeout"), UINT32_MAX)},
                     .rehearse = map.value("rehearsal", true),
                     .prove = map.value("proof", true)};
  for (const Stored& flag : map.at("overrides")) options.overrides.insert(flag.get<std::string>());
  const Stored& fleet = map.at("fleet");
  for (const spec::FleetField& field : spec::fleet_fields()) {
    const auto found = fleet.find(std::string(field.name));
    if (found == fleet.end()) continue;
    std::visit([&](auto member) { restore_field(*found, options.fleet.*member); }, field.member);
  }
  return options;
}

void store_provenance(Stored& document, const Provenance& provenance) {
  document.update(
      {{"commit", provenance.commit}, {"clean", provenance.clean}, {"message", provenance.message}});
}

Provenance stored_provenance(const Stored& document) {
  return {.commit = document.value("commit", ""),
          .clean = document.value("clean", false),
          .message = document.value("message", "")};
}

}  // namespace confc::rollout
