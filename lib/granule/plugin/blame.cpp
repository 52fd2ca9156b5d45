#include <fmt/format.h>

#include <granule/core/mpi_error.hpp>
#include <granule/files/file.hpp>
#include <granule/plugin/blame.hpp>
#include <granule/stream/engine/task.hpp>

namespace granule::plugin {

void Blame::rethrow() const {
  std::string cause;
  try {
    throw;
  } catch (const stream::engine::Cancelled&) {
    throw;
  } catch (const RemoteError&) {
    throw;
  } catch (const MpiError&) {
    throw;
  } catch (const std::bad_alloc&) {
    cause = "out of memory";
  } catch (const std::exception& error) {
    cause = error.what();
  } catch (...) {
    cause = "it threw something that is no std::exception";
  }
  std::string message = fmt::format("the stage {} failed: {}", files::in_quotes(stage), cause);
  if (witness) witness(StageError(message));
  throw StageError(message);
}

}  // namespace granule::plugin
