#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "compiler/model/managed_file.h"
#include "compiler/source/result.h"
#include "rollout/intent.h"

// The parts that journals and saved plans share. Readers throw; read_stored turns that into an Error.
namespace confc::rollout {

using Stored = nlohmann::ordered_json;

// A document that names its format and version.
Stored new_stored(std::string_view format);
std::string dump_stored(const Stored& document, int indent = -1);
Result<void> read_stored(std::string_view text, std::string_view format,
                         const std::function<void(const Stored&)>& read);

// The library would cast a fraction, a negative number or one that is too large without a word.
std::uint64_t stored_number(const Stored& number, std::uint64_t most = UINT64_MAX);

// JSON holds only Unicode, so each byte is stored as the character of that number. ASCII stays readable.
std::string bytes_as_text(std::string_view bytes);
std::string text_as_bytes(std::string_view text);

Stored store_files(const std::vector<ManagedFile>& files);
std::vector<ManagedFile> stored_files(const Stored& list);

Stored store_options(const RunOptions& options);
RunOptions stored_options(const Stored& map);

// As fields of the document itself. Version 1 has none of them.
void store_provenance(Stored& document, const Provenance& provenance);
Provenance stored_provenance(const Stored& document);

}  // namespace confc::rollout
