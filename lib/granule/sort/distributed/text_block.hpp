// A block of strings in their natural order. It sorts views of them, and sends flat text.
#pragma once

#include <memory>
#include <string>

#include <granule/sort/distributed/block.hpp>

namespace granule::sorting {

std::unique_ptr<Block> text_block(std::span<std::string> strings, bool descending);

}  // namespace granule::sorting
