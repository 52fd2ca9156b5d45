#pragma once

#include <granule/stream.hpp>
#include <granule/video/reader.hpp>
#include <granule/video/writer.hpp>
#include <string>
#include <utility>

namespace granule::video {

/// Starts a pipeline with the frames of `input`, which only the source's rank opens. See `Reader`.
inline auto source(const std::string& input, const ReadOptions& options = {}) {
  return stream::source("read", [input, options](stream::Output<Frame>& out) {
    Reader reader(input, options);
    while (auto frame = reader.read()) out.write(std::move(*frame));
  });
}

/// Ends a pipeline by writing its frames to `path`, on the sink's rank. See `Writer`. After an
/// error in any stage nothing is written; after `Control::stop`, the frames that had arrived are.
inline auto sink(const std::string& path, const WriteOptions& options = {}) {
  return stream::sink("write", [path, options](stream::Input<Frame>& in) {
    Writer writer(path, options);
    auto frame = in.read();
    if (!frame && in.stopped()) return;
    for (; frame; frame = in.read()) writer.write(std::move(*frame));
    writer.finish();
  });
}

}  // namespace granule::video
