#pragma once

// How commands find the manager on their own machine.

#include <filesystem>
#include <optional>

#include "grid/client.hpp"

namespace app::grid {

std::filesystem::path default_state_folder();

/// Writes `access`, with the user's token in place of its own, and returns that token.
std::string publish_manager(const std::filesystem::path& state, Access access);

/// Nothing if no manager has used the folder.
std::optional<Access> find_manager(const std::filesystem::path& state);

}  // namespace app::grid
