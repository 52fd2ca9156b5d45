#include <granule/plugin/preview.hpp>

namespace granule::plugin {
namespace {

std::function<void(std::string_view)>& the_viewer() {
  static std::function<void(std::string_view)> viewer;
  return viewer;
}

}  // namespace

void show_preview(std::string_view jpeg) {
  if (the_viewer()) the_viewer()(jpeg);
}

void send_previews_to(std::function<void(std::string_view jpeg)> viewer) {
  the_viewer() = std::move(viewer);
}

}  // namespace granule::plugin
