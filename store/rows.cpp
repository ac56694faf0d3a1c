#include "store/rows.hpp"

#include <algorithm>
#include <stdexcept>

namespace tfreach::store {
namespace {

int storage_class(const Field& field) {
  return field.kind() == Field::Kind::null ? 0 : field.kind() == Field::Kind::text ? 2 : 1;
}

}  // namespace

int compare(Fields a, Fields b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (const int order = storage_class(a[i]) - storage_class(b[i])) return order;
    if (a[i].number() != b[i].number()) return a[i].number() < b[i].number() ? -1 : 1;
    if (const int order = a[i].text().compare(b[i].text())) return order;
  }
  return 0;
}

std::string_view Rows::keep(std::string_view text) {
  if (free_.size() <= text.size()) {
    const std::size_t size = std::max(kBlockSize, text.size() + 1);
    free_ = {blocks_.emplace_back(new char[size]).get(), size};
  }
  const std::string_view kept(free_.data(), text.copy(free_.data(), text.size()));
  free_[text.size()] = '\0';
  free_ = free_.subspan(text.size() + 1);
  return kept;
}

void Rows::add(Fields row) {
  if (row.size() != width_) throw std::logic_error("a row does not match the columns of its table");
  starts_.push_back(fields_.size());
  for (Field field : row) {
    if (field.kind() == Field::Kind::text) field = keep(field.text());
    fields_.push_back(field);
  }
}

void Rows::order_by_key() {
  const auto before = [&](std::size_t a, std::size_t b) { return compare(key_at(a), key_at(b)) < 0; };
  if (!std::is_sorted(starts_.begin(), starts_.end(), before)) std::stable_sort(starts_.begin(), starts_.end(), before);
}

void Rows::sort() {
  order_by_key();
  const std::size_t last = key_width_ - 1;
  if (!fields_.empty() && fields_[last].kind() == Field::Kind::ordinal) {
    for (std::size_t i = 1; i < size(); ++i) {
      if (compare(key(i - 1).first(last), key(i)) == 0)
        fields_[starts_[i] + last] = {Field::Kind::ordinal, key(i - 1)[last].number() + 1};
    }
    return;
  }
  const auto same = [&](std::size_t a, std::size_t b) { return compare(key_at(a), key_at(b)) == 0; };
  starts_.erase(std::unique(starts_.begin(), starts_.end(), same), starts_.end());
}

void Rows::renumber(std::span<const std::int64_t> ids) {
  for (Field& field : fields_) {
    if (field.kind() == Field::Kind::id) field = {Field::Kind::id, ids[field.number()]};
  }
  order_by_key();
}

bool Rows::operator==(const Rows& other) const {
  if (size() != other.size()) return false;
  for (std::size_t i = 0; i < size(); ++i) {
    if (compare(row(i), other.row(i)) != 0) return false;
  }
  return true;
}

bool Rows::has_key(Fields wanted) const {
  const auto before = [&](std::size_t start) { return compare(key_at(start), wanted) < 0; };
  const auto found = std::partition_point(starts_.begin(), starts_.end(), before);
  return found != starts_.end() && compare(key_at(*found), wanted) == 0;
}

}  // namespace tfreach::store
