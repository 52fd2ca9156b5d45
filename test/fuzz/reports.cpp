// Saved reports. One that opens must also print, and open again once it has been saved.

#include <granule/core/error.hpp>
#include <granule/measure/any_report.hpp>

#include "fuzz/target.hpp"

namespace fuzz {

void reports(std::string_view input) {
  granule::AnyReport opened;
  try {
    opened = granule::any_report_from_json(input);
  } catch (const granule::Error&) {
    return;
  }
  std::visit(
      []<class Kind>(const Kind& report) {
        const auto again = std::get<Kind>(granule::any_report_from_json(to_json(report)));
        require(to_string(again) == to_string(report) && to_csv(again) == to_csv(report));
      },
      opened);
}

}  // namespace fuzz
