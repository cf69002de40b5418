#pragma once

#include "frontend/host/code/catalogue.h"
#include "frontend/host/code/types.h"
#include "frontend/host/values/aliases.h"
#include "frontend/host/values/machine.h"
#include "frontend/host/values/reals.h"
#include "frontend/host/values/resets.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

namespace lockstep::frontend::host {

/// What one function does with kernels, when it is called with any arguments.
struct Trace {
  struct Escaped {
    const Function *function = nullptr;
    Escape how = Escape::Anyone;
    Place place;
  };

  std::vector<std::pair<const Function *, Visit>> visits;
  /// Kernels and functions that may be launched or called in ways that were not followed.
  std::vector<Escaped> escaped;
  /// Kernels that one run plainly launches more than once.
  std::set<const Function *> repeated;
  /// It launches through a pointer that may be to any kernel.
  bool launchesUnknown = false;
};

/// Runs host code on all of its paths at once. Every step covers what the real program may do.
class Interpreter {
public:
  Interpreter(const clang::ASTContext &context, Catalogue &catalogue, const Strays &strays,
              Layout &layout, Pool &pool);

  /// Nothing if the function is too much to follow.
  std::optional<Trace> run(const Function &entry) &&;

private:
  /// Thrown to abandon the entry.
  struct Unfollowable {};

  /// The runs that have left the normal flow and wait to join it again.
  struct Pending {
    std::vector<State> returns;
    std::vector<State> breaks;
    std::vector<State> continues;
    std::vector<std::pair<const clang::LabelDecl *, State>> gotos;
  };
  struct Frame {
    const Function *function = nullptr;
    const Strays::Names *strays = nullptr;
    Expr self = nullptr;
    Expr result = nullptr;
    /// The address of each variable, or of what it refers to.
    llvm::DenseMap<const clang::ValueDecl *, Expr> variables{0};
    Pending pending;
    /// Of the statement or call in hand.
    clang::SourceLocation location;
    /// How many variables with destructors it has declared.
    unsigned destructibles = 0;
    /// Other threads may be running the statement in hand.
    bool isParallel = false;
  };
  struct Loop {
    const clang::Stmt *whole = nullptr;
    const clang::Stmt *declaration = nullptr;
    const clang::Expr *condition = nullptr;
    const clang::Stmt *element = nullptr;
    const clang::Stmt *body = nullptr;
    const clang::Expr *step = nullptr;
  };
  /// Scalars are passed as values, and all else as addresses.
  using Arguments = std::vector<Expr>;
  struct Call {
    const Function *function = nullptr;
    Expr self = nullptr;
    Arguments arguments;
    Expr result = nullptr;
    /// Null for a constructor.
    const clang::CallExpr *source = nullptr;
  };
  struct Configuration {
    Expr grid = nullptr;
    Expr block = nullptr;
    Expr sharedBytes = nullptr;
    /// It is known not to be cooperative.
    bool isPlain = false;
  };
  /// Memory that a launch may write: by way of a part of its arguments, or else a variable.
  struct Target {
    Expr address = nullptr;
    std::size_t part = 0;
    const clang::VarDecl *variable = nullptr;
  };
  using ArgumentReader = std::function<std::optional<Arguments>(const clang::FunctionDecl &kernel)>;
  class Step;
  class Checkpoint;

  // statements.cpp
  void execute(const clang::Stmt *statement);
  void dispatch(const clang::Stmt &statement);
  void inScope(const std::function<void()> &code);
  void branchOn(Expr condition, const std::function<void()> &then,
                const std::function<void()> &otherwise);
  void executeIf(const clang::IfStmt &statement);
  void executeSwitch(const clang::SwitchStmt &statement);
  void executeTry(const clang::CXXTryStmt &statement);
  void executeReturn(const clang::ReturnStmt &statement);
  void arriveAt(const clang::LabelStmt &label);
  State jump();
  /// For code that is not interpreted: whatever it names may be called or changed.
  void giveUp(const clang::Stmt &code);

  // loops.cpp
  void executeLoop(const Loop &loop);
  void iterate(const Loop &loop);
  bool endsWithin(const Loop &loop, unsigned iterations, unsigned exits);
  bool unroll(const Loop &loop);
  void summarise(const Loop &loop);
  /// What holds of the variables at each arrival at the head, which is the present state.
  Expr invariantOf(const Machine::Widening &widening, State end, bool ofCounters);
  /// Tells `aliases_` what an iteration makes of each variable. The present state is the head.
  void noteCarried(State before, const State &end, Expr loop);
  const Mentions &mentionsOf(const clang::Stmt &code);

  // threads.cpp
  void executeInParallel(const clang::Stmt &statement);

  // expressions.cpp
  /// The value of a scalar prvalue, and the address of anything else.
  Expr evaluate(const clang::Expr *expr);
  Expr compute(const clang::Expr &expr);
  /// For operands whose order the compiler chooses. What depends on that is left open.
  Arguments evaluateUnordered(llvm::ArrayRef<const clang::Expr *> operands);
  /// A default argument or initialiser is text of another declaration than the one in hand.
  void checkDefault(const clang::Expr &expr);
  Expr anyValue(const clang::Expr &expr);
  Expr evaluateName(const clang::ValueDecl &decl);
  Expr evaluateMember(const clang::MemberExpr &member);
  Expr evaluateCast(const clang::CastExpr &cast);
  Expr evaluateLoad(const clang::Expr &place);
  Expr evaluateConditional(const clang::ConditionalOperator &conditional);
  Expr toBase(const clang::CastExpr &cast);
  Expr integer(const llvm::APSInt &value, Type type);

  // operators.cpp
  Expr evaluateUnary(const clang::UnaryOperator &unary);
  Expr evaluateBinary(const clang::BinaryOperator &binary);
  Expr evaluateLogic(const clang::BinaryOperator &binary);
  Expr evaluateAssignment(const clang::BinaryOperator &assignment);
  Expr calculate(clang::BinaryOperatorKind op, Expr a, Expr b);
  Expr advance(Expr pointer, clang::QualType type, Expr count, bool backward);
  Expr distance(Expr to, Expr from, clang::QualType type);

  // objects.cpp
  Expr create(clang::QualType type);
  void declare(const clang::VarDecl &variable);
  /// Gives a name to an object that has just got its value.
  void bind(const clang::ValueDecl &variable, Expr address);
  /// Code that does not compile may call a lambda that it names.
  void releaseStrayLambda(const clang::ValueDecl &variable);
  /// An Unknown that is known to be equal to the value.
  Expr abbreviate(Expr value);
  Expr global(const clang::VarDecl &variable);
  void addCells(const clang::APValue &value, clang::QualType type, std::int64_t offset,
                Block &block);
  void initialise(Expr address, const clang::Expr *expr);
  void initialiseAggregate(Expr address, const clang::Expr &expr);
  void initialiseFromList(Expr address, const clang::InitListExpr &list);
  void initialiseField(Expr object, const clang::FieldDecl &field, const clang::Expr *expr);
  void construct(Expr address, const clang::CXXConstructExpr &construction);
  void zero(Expr address, clang::QualType type);
  void copy(Expr to, Expr from, clang::QualType type);

  // calls.cpp
  void call(const clang::CallExpr &source, Expr result);
  void forEachTarget(Expr pointer, const std::function<void(const Function *)> &action);
  void invoke(const Call &call);
  bool isCovered(const Call &call);
  bool shouldFollow(const Call &call);
  void follow(const Call &call);
  void bindCaptures(const clang::CXXRecordDecl &closure);
  void initialiseMembers(const clang::CXXConstructorDecl &constructor);
  void callUnknown(const Call &call, Escape how = Escape::Anyone);
  void giveAnyResult(const Call &call);
  Expr addressOf(const clang::FunctionDecl &function);

  // library.cpp
  /// Says whether it knows the function.
  bool callLibrary(const Call &call);
  bool callHelper(const Call &call, llvm::StringRef name);
  bool callRuntime(const Call &call, llvm::StringRef name);
  void writeThroughArguments(const Call &call, bool restIsRead);

  // sites.cpp
  void launch(const clang::CUDAKernelCallExpr &source);
  bool launchThroughRuntime(const Call &call, llvm::StringRef name);
  void launch(Expr pointer, const Configuration &configuration, const ArgumentReader &read);
  void visit(const Function &kernel, const Configuration &configuration,
             const Arguments &arguments);
  Expr lengthBehind(Expr pointer);
  /// Adds a visit for each two pointers that may be into one buffer, though their values do not
  /// show it.
  void addOverlaps();
  [[nodiscard]] Place placeOf(clang::SourceLocation location) const;

  // leftovers.cpp
  std::vector<Target> targetsOf(const Function &kernel, const Visit &made);
  /// For a visit that is about to join the trace.
  void addLeftovers(const Function &kernel, Visit &made);
  /// For the visits from `first` on, which an iteration made that began at that moment. `loop` is
  /// an expression that was made as the loop began, and `goingRound` holds at the end of an
  /// iteration.
  void addLeftoversOfLoop(std::size_t first, Resets::Moment begun, Expr loop,
                          const std::vector<Expr> &goingRound);
  static void addLeftover(const Target &target, Visit &made);
  /// For a call that is not followed.
  void noteResetsBy(const Call &call);

  Frame &frame() { return frames_.back(); }
  [[nodiscard]] bool isLive() const { return machine_.now.isLive; }
  /// Past this, no more calls are followed and no more loops unrolled.
  [[nodiscard]] bool isWeary() const { return steps_ > mostSteps / 2; }

  static constexpr std::size_t mostSteps = 2'000'000;
  static constexpr unsigned mostNesting = 800;

  const clang::ASTContext &context_;
  Catalogue &catalogue_;
  const Strays &strays_;
  Layout &layout_;
  Pool &pool_;
  Reals reals_;
  Machine machine_;
  Resets resets_{machine_};
  /// When each visit of the trace was made.
  std::vector<Resets::Moment> moments_;
  Trace trace_;
  std::deque<Frame> frames_;
  llvm::DenseMap<const clang::VarDecl *, Expr> globals_;
  std::map<const clang::Stmt *, Mentions> mentions_;
  /// The bytes of each allocation, by its address.
  ExprMap<Expr> allocations_;
  Aliases aliases_{pool_, allocations_};
  std::size_t steps_ = 0;
  unsigned nesting_ = 0;
};

/// Counts one statement or expression against the limits of work and nesting.
class Interpreter::Step {
public:
  explicit Step(Interpreter &owner) : nesting_(owner.nesting_) {
    if (++owner.steps_ > mostSteps || ++nesting_ > mostNesting)
      throw Unfollowable();
  }
  Step(const Step &) = delete;
  Step &operator=(const Step &) = delete;
  ~Step() { --nesting_; }

private:
  unsigned &nesting_;
};

} // namespace lockstep::frontend::host
