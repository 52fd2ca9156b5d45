#include <boost/algorithm/string/replace.hpp>
#include <granule/measure/csv.hpp>

namespace granule::measure {
namespace {

std::string as_text(std::string_view text) {
  std::string field(text);
  if (field.find_first_of("=+-@\t\r") == 0) field.insert(field.begin(), '\'');
  if (field.find_first_of(",;\"\t\r\n") == std::string::npos) return field;
  return '"' + boost::replace_all_copy(field, "\"", "\"\"") + '"';
}

}  // namespace

void CsvLine::add(std::string_view column, std::string_view text) { append(column, as_text(text)); }

void CsvLine::append(std::string_view column, std::string_view field) {
  const char* separator = header_.empty() ? "" : ",";
  header_.append(separator).append(as_text(column));
  values_.append(separator).append(field);
}

}  // namespace granule::measure
