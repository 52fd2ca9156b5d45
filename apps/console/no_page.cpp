#include "page.hpp"

std::span<const app::PageFile> app::console_files() { return {}; }
