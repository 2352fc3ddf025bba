#pragma once

// Operations that run the instructions of formulas. The rarer fixes are made of nothing else.

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/atom_code.hpp"
#include "lockstep/physics/operation/atom_state.hpp"
#include "lockstep/physics/shape.hpp"

namespace lockstep {

/// Runs instructions on `Count` atoms, or vectors of them. It takes each instruction for all of them in turn.
template <class D, int Count>
class Machine {
 public:
  LOCKSTEP_INLINE Machine(AtomState<D>* atoms, std::uint32_t group, Context context, D (*terms)[kMostSums])
      : atoms_(atoms), group_(group), cells_(context.cells), terms_(terms) {}

  LOCKSTEP_INLINE void run(Cell code, int length) {
    const auto* const first = reinterpret_cast<const Instruction*>(cells_ + code);
    for (const Instruction* next = first; next != first + length; ++next) {
      const Instruction instruction = *next;
      if (instruction.opcode < Opcode::negate) {
        load(instruction);
      } else if (instruction.opcode < Opcode::add || instruction.opcode == Opcode::look_up) {
        unary(instruction);
      } else if (instruction.opcode < Opcode::set_property) {
        combine(instruction);
      } else {
        store(instruction);
      }
    }
  }

 private:
  using Word = WordOf<D>;

  /// A register, or one number for every atom.
  struct Operand {
    const D* values;
    D number;

    LOCKSTEP_INLINE D operator[](int at) const { return values != nullptr ? values[at] : number; }
  };

  LOCKSTEP_INLINE Operand operand(const Instruction& instruction, int which) const {
    const int place = instruction.operand[which];
    if (place < kFormulaRegisters) return {registers_[place], D{}};
    return {nullptr, math::splat<D>(cells_[place - kFormulaRegisters])};
  }

  template <class Value>
  LOCKSTEP_INLINE void fill(const Instruction& instruction, Value value) {
    D* const result = registers_[instruction.result];
    for (int at = 0; at < Count; ++at) result[at] = value(at);
  }

  template <class Mask>
  static LOCKSTEP_INLINE D truth(Mask holds) {
    return holds ? math::splat<D>(1) : D{};
  }

  static LOCKSTEP_INLINE D whole(Word word) { return math::to_real(math::convert<SignedOf<D>>(word)); }

  static LOCKSTEP_INLINE D look_up(const double* table, Word index) {
    if constexpr (kLanes<D> == 1) {
      return table[index];
    } else {
      D values{};
      for (int lane = 0; lane < kLanes<D>; ++lane) values[lane] = table[index[lane]];
      return values;
    }
  }

  /// The index is whole and not negative, so adding 2^52 leaves it in the low bits.
  static LOCKSTEP_INLINE D entry(const double* table, D index) {
    return look_up(table, math::convert<Word>(math::bit_cast<BitsOf<D>>(index + 0x1p52) & 0xffffffffU));
  }

  static LOCKSTEP_INLINE D floor(D x) {
    const D shift = x < 0.0 ? math::splat<D>(-0x1p52) : math::splat<D>(0x1p52);
    const D nearest = math::abs(x) < 0x1p52 ? (x + shift) - shift : x;
    return nearest > x ? nearest - 1.0 : nearest;
  }

  /// Halves go away from zero.
  static LOCKSTEP_INLINE D round(D x) {
    const D below = floor(math::abs(x));
    const D size = math::abs(x) - below >= 0.5 ? below + 1.0 : below;
    return x < 0.0 ? -size : size;
  }

  static LOCKSTEP_INLINE D log(D x) {
    const auto is_tiny = x < 0x1p-1000;
    const D inside = math::kernel_log(is_tiny ? x * 0x1p100 : x) - (is_tiny ? math::splat<D>(69.314718055994531) : D{});
    const D edge = x == 0.0 ? math::splat<D>(-INFINITY) : math::sqrt(x);
    return x > 0.0 && x < static_cast<double>(INFINITY) ? inside : edge;
  }

  static LOCKSTEP_INLINE D power(D base, D exponent) {
    const D size = exponent == 0.0 ? math::splat<D>(1) : math::kernel_exp(exponent * log(math::abs(base)));
    const D half = 0.5 * exponent;
    const D of_negative = floor(half) == half ? size : floor(exponent) == exponent ? -size : math::splat<D>(NAN);
    return base < 0.0 ? of_negative : size;
  }

  LOCKSTEP_INLINE double* column(const Instruction& instruction) const {
    return math::bit_cast<double*>(cells_[instruction.detail]);
  }

#define LOCKSTEP_FILL(value) return fill(instruction, [&](int at) LOCKSTEP_LAMBDA -> D { return value; })

  LOCKSTEP_INLINE void load(const Instruction& instruction) {
    const std::uint32_t detail = instruction.detail;
    if (instruction.opcode == Opcode::in_group) LOCKSTEP_FILL(truth((atoms_[at].groups & detail) != 0));
    if (instruction.opcode == Opcode::by_type) LOCKSTEP_FILL(look_up(cells_ + detail, atoms_[at].type));
    if (instruction.opcode == Opcode::column) LOCKSTEP_FILL(look_up(column(instruction), atoms_[at].index));
    const auto property = static_cast<AtomProperty>(detail);
    const int axis = static_cast<int>(detail % 3);
    if (property <= AtomProperty::z) LOCKSTEP_FILL(atoms_[at].position[axis]);
    if (property <= AtomProperty::unwrapped_z) LOCKSTEP_FILL(atoms_[at].position[axis] + atoms_[at].unwrapping[axis]);
    if (property <= AtomProperty::vz) LOCKSTEP_FILL(atoms_[at].velocity[axis]);
    if (property <= AtomProperty::fz) LOCKSTEP_FILL(atoms_[at].force[axis]);
    if (property == AtomProperty::type) LOCKSTEP_FILL(whole(atoms_[at].type + 1));
    if (property == AtomProperty::id) LOCKSTEP_FILL(whole(atoms_[at].id));
    if (property == AtomProperty::inertia) LOCKSTEP_FILL(atoms_[at].mass);
    LOCKSTEP_FILL(atoms_[at].noise[detail - static_cast<int>(AtomProperty::noise_0)]);
  }

  LOCKSTEP_INLINE void unary(const Instruction& instruction) {
    const Operand a = operand(instruction, 0);
    switch (instruction.opcode) {
      case Opcode::negate:
        LOCKSTEP_FILL(-a[at]);
      case Opcode::logical_not:
        LOCKSTEP_FILL(truth(a[at] == 0.0));
      case Opcode::abs:
        LOCKSTEP_FILL(math::abs(a[at]));
      case Opcode::sqrt:
        LOCKSTEP_FILL(math::sqrt(a[at]));
      case Opcode::exp:
        LOCKSTEP_FILL(math::kernel_exp(a[at]));
      case Opcode::log:
        LOCKSTEP_FILL(log(a[at]));
      case Opcode::sin:
        LOCKSTEP_FILL(math::kernel_sin(a[at]));
      case Opcode::cos:
        LOCKSTEP_FILL(math::kernel_cos(a[at]));
      case Opcode::floor:
        LOCKSTEP_FILL(floor(a[at]));
      case Opcode::look_up:
        LOCKSTEP_FILL(entry(cells_ + instruction.detail, a[at]));
      case Opcode::ceil:
        LOCKSTEP_FILL(-floor(-a[at]));
      default:
        LOCKSTEP_FILL(round(a[at]));
    }
  }

  LOCKSTEP_INLINE void combine(const Instruction& instruction) {
    const Operand a = operand(instruction, 0);
    const Operand b = operand(instruction, 1);
    switch (instruction.opcode) {
      case Opcode::add:
        LOCKSTEP_FILL(a[at] + b[at]);
      case Opcode::subtract:
        LOCKSTEP_FILL(a[at] - b[at]);
      case Opcode::multiply:
        LOCKSTEP_FILL(a[at] * b[at]);
      case Opcode::divide:
        LOCKSTEP_FILL(a[at] / b[at]);
      case Opcode::power:
        LOCKSTEP_FILL(power(a[at], b[at]));
      case Opcode::less:
        LOCKSTEP_FILL(truth(a[at] < b[at]));
      case Opcode::less_or_equal:
        LOCKSTEP_FILL(truth(a[at] <= b[at]));
      case Opcode::equal:
        LOCKSTEP_FILL(truth(a[at] == b[at]));
      case Opcode::logical_and:
        LOCKSTEP_FILL(truth(a[at] != 0.0 && b[at] != 0.0));
      case Opcode::logical_or:
        LOCKSTEP_FILL(truth(a[at] != 0.0 || b[at] != 0.0));
      default:
        break;
    }
    const Operand c = operand(instruction, 2);
    if (instruction.opcode == Opcode::choose) LOCKSTEP_FILL(a[at] != 0.0 ? b[at] : c[at]);
    const auto* const shapes = reinterpret_cast<const Shape*>(cells_ + instruction.detail);
    LOCKSTEP_FILL(truth(region_holds(shapes, static_cast<int>(instruction.shapes), Vec3<D>{a[at], b[at], c[at]})));
  }

#undef LOCKSTEP_FILL

  LOCKSTEP_INLINE void store(const Instruction& instruction) {
    const Operand a = operand(instruction, 0);
    for (int at = 0; at < Count; ++at) {
      const auto in_group = (atoms_[at].groups & group_) != 0;
      if (instruction.opcode == Opcode::set_term) {
        terms_[at][instruction.detail] = in_group ? a[at] : D{};
      } else if (instruction.opcode == Opcode::set_property) {
        set_property(atoms_[at], instruction.detail, in_group, a[at]);
      } else if constexpr (kLanes<D> > 1) {
        for (int lane = 0; lane < kLanes<D>; ++lane) {
          if (in_group[lane] != 0) column(instruction)[atoms_[at].index[lane]] = a[at][lane];
        }
      } else if (instruction.opcode == Opcode::set_cell) {
        cells_[instruction.detail] = a[at];
      } else if (in_group) {
        column(instruction)[atoms_[at].index] = a[at];
      }
    }
  }

  template <class Mask>
  static LOCKSTEP_INLINE void set_property(AtomState<D>& atom, std::uint32_t detail, Mask in_group, D value) {
    const auto property = static_cast<AtomProperty>(detail);
    const int axis = static_cast<int>(detail % 3);
    const bool is_position = property <= AtomProperty::unwrapped_z;
    D& target = (is_position ? atom.position : property <= AtomProperty::vz ? atom.velocity : atom.force)[axis];
    if (is_position && property > AtomProperty::z) value -= atom.unwrapping[axis];
    target = in_group ? value : target;
  }

  AtomState<D>* const atoms_;
  const std::uint32_t group_;
  double* const cells_;
  D (*const terms_)[kMostSums];
  D registers_[kFormulaRegisters][Count];
};

namespace operation {

/// Sets properties or columns of each atom in the group, or gives its terms of sums.
struct Program {
  Cell code;
  int length;
};

/// Sets cells from other cells.
struct CellProgram {
  Program program;

  LOCKSTEP_INLINE void prepare(Context context) const {
    AtomState<double> nobody{};
    Machine<double, 1>(&nobody, 0, context, nullptr).run(program.code, program.length);
  }
};

/// Notes the first step at which a cell is not 0.
struct NoteStep {
  Cell condition;
  Cell step;

  LOCKSTEP_INLINE void prepare(Context context) const {
    double* const cells = context.cells;
    if (cells[condition] != 0 && cells[step] == 0) cells[step] = static_cast<double>(context.clock.step);
  }
};

/// Gives a cell its value for the step, from a list that the host has made ahead.
struct Feed {
  Cell cell;
  const double* values;
  std::int64_t first_step;

  LOCKSTEP_INLINE void prepare(Context context) const { context.cells[cell] = values[context.clock.step - first_step]; }
};

}  // namespace operation
}  // namespace lockstep
