#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "lockstep/backend/problem.hpp"

namespace lockstep {

/// ForceTables with their storage, in host memory.
template <class Real>
class HostTables {
 public:
  explicit HostTables(const Problem& problem)
      : tables_(problem.tables<Real>([this]<class T>(const std::vector<T>& values) -> const T* {
          if (values.empty()) return nullptr;
          const auto copy = std::make_shared<std::vector<T>>(values);
          storage_.push_back(copy);
          bytes_ += values.size() * sizeof(T);
          return copy->data();
        })) {}

  const ForceTables<Real>& operator*() const { return tables_; }
  const ForceTables<Real>* operator->() const { return &tables_; }
  ForceTables<Real>* operator->() { return &tables_; }
  std::size_t bytes() const { return bytes_; }

 private:
  std::vector<std::shared_ptr<void>> storage_;
  std::size_t bytes_ = 0;
  ForceTables<Real> tables_;
};

}  // namespace lockstep
