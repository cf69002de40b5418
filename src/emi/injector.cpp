#include "emi/injector.h"

#include "emi/sites.h"
#include "generate/print.h"
#include "reduce/isolate.h"
#include "reduce/latitude.h"
#include "reduce/rounding.h"
#include "reduce/target.h"
#include "support/source_words.h"
#include "support/text.h"
#include "trace/variant.h"

#include <algorithm>
#include <format>
#include <utility>

namespace lockstep::emi {
namespace {

using launch::Api;
using launch::Node;
using Kind = Node::Kind;

constexpr unsigned mostAttempts = 12;

bool isDefinition(const launch::Outline &outline, const Node &node) {
  return node.kind == Kind::Function &&
         std::ranges::contains(outline.childrenOf(node), Kind::Block, &Node::kind);
}

std::string arrayNameOf(unsigned block) {
  return std::format("{}_{}", trace::deadArrayStem, block);
}

/// Only what every device has. A later attempt does without the built-ins, whose names a kernel may
/// have taken for its own.
generate::Features featuresOf(generate::Random &random, unsigned attempt) {
  generate::Wishes wishes;
  wishes.without.add("doubles,unions,pointers,functions,nested-barriers,atomic-reductions,"
                     "atomic-sections,sub-groups,collectives,dead-blocks,pruning");
  if (attempt >= mostAttempts / 2)
    wishes.without.add("builtins,floats,vectors");
  return generate::drawFeatures(random, wishes);
}

} // namespace

Injector::Injector(launch::TestFile file, launch::Outline outline,
                   const std::set<std::string> &kernels, reduce::Oracle &oracle)
    : file_(std::move(file)), outline_(std::move(outline)),
      isPrepared_(std::ranges::any_of(wordsOfSource(file_.source),
                                      [](const Word &word) { return word.is("EMI_BLOCK"); })) {
  if (isPrepared_)
    return;
  chooseCarriers(false);
  if (!compiles(draft({}, 0), oracle))
    chooseCarriers(true);
  if (!compiles(draft({}, 0), oracle))
    carriers_.clear();
  for (const std::string &kernel : kernels)
    if (const Node *node = reduce::kernelOf(outline_, kernel))
      hosts_.insert(node->name);
  for (std::size_t before = 0; std::exchange(before, hosts_.size()) != hosts_.size();)
    for (const Node &call : outline_.nodes)
      if (const Node *caller = outline_.enclosing(call, Kind::Function);
          call.kind == Kind::Call && caller != nullptr && hosts_.contains(caller->name))
        hosts_.insert(call.name);
  std::erase_if(hosts_, [&](const std::string &name) { return !carriers_.contains(name); });
}

void Injector::chooseCarriers(bool onlyKernels) {
  carriers_.clear();
  for (const Node &node : outline_.nodes)
    if (isDefinition(outline_, node) && (node.isKernel || !onlyKernels) &&
        (!node.involvesMacro || file_.api == Api::Cuda))
      carriers_.insert(node.name);
  // Each caller must have the array to hand on.
  for (std::size_t before = 0;
       file_.api == Api::OpenCL && std::exchange(before, carriers_.size()) != carriers_.size();)
    for (const Node &call : outline_.nodes)
      if (const Node *caller = outline_.enclosing(call, Kind::Function);
          call.kind == Kind::Call && (caller == nullptr || !carriers_.contains(caller->name)))
        carriers_.erase(call.name);
}

bool Injector::leavesLatitude() const {
  launch::TestFile built = file_;
  // At the end, so that the outline still fits.
  built.source += std::format("\n{}", reduce::noContractionPragma);
  return reduce::latitudeIn(built, outline_).has_value();
}

bool Injector::reaches(const std::string &kernel) const {
  const Node *node = reduce::kernelOf(outline_, kernel);
  return isPrepared_ || (node != nullptr && hosts_.contains(node->name));
}

std::string Injector::deadArrayOf(const std::string &kernel, unsigned block) const {
  return file_.api == Api::OpenCL && carriers_.contains(kernel) ? arrayNameOf(block) : "";
}

std::vector<launch::Edit> Injector::carry(const std::string &array) const {
  std::vector<launch::Edit> edits;
  if (file_.api == Api::Cuda) {
    const auto indices = std::views::iota(0U, trace::deadArrayLength);
    edits.push_back(
        {{},
         std::format("__device__ int {}[] = {{{:n}}};\n{}", array, indices, lineDirectiveAt(0))});
    return edits;
  }
  for (const Node &node : outline_.nodes) {
    if ((node.kind != Kind::Function && node.kind != Kind::Call) || !carriers_.contains(node.name))
      continue;
    const std::string item = node.kind == Kind::Function ? "__global int *" + array : array;
    const bool isEmpty = node.kind == Kind::Function
                             ? reduce::parametersOf(outline_, node).empty() &&
                                   wordsOfSource(node.list.in(file_.source)).size() <= 1
                             : node.list.size() == 0;
    edits.push_back(isEmpty ? launch::Edit{node.list, item}
                            : launch::Edit{{node.list.end, node.list.end}, ", " + item});
  }
  return edits;
}

std::string Injector::lineDirectiveAt(std::uint32_t offset) const {
  if (!file_.source.contains("__LINE__"))
    return {};
  return std::format("#line {}\n", 1 + std::ranges::count(file_.source.substr(0, offset), '\n'));
}

std::string Injector::draft(const Variant &variant, unsigned attempt) const {
  const std::string array = arrayNameOf(variant.block);
  std::vector<launch::Edit> edits = carry(array);
  generate::Random random(variant.block + std::uint64_t{blockCount} * attempt);
  const generate::Features features = featuresOf(random, attempt);
  std::vector<generate::Statement> blocks;
  std::vector<std::uint32_t> offsets;
  for (const Node &function : outline_.nodes) {
    if (variant.block == emptyBlock || !hosts_.contains(function.name) ||
        !isDefinition(outline_, function))
      continue;
    const std::vector<Site> sites = sitesIn(outline_, function);
    if (sites.empty() || (!function.isKernel && random.percent(50)))
      continue;
    const Site site = random.pick(sites);
    generate::Surroundings surroundings = surroundingsOf(outline_, site, variant.substitutes);
    surroundings.deadArray = array;
    surroundings.deadArrayLength = trace::deadArrayLength;
    surroundings.features = features;
    blocks.push_back(generate::generateDeadBlock(random.bits(), surroundings));
    offsets.push_back(site.offset);
  }
  const generate::Fragment fragment = generate::fragmentOf(blocks, file_.api);
  for (const auto &[offset, text] : std::views::zip(offsets, fragment.statements))
    edits.push_back(
        {{offset, offset},
         std::format("\n#ifndef {}\n{}#endif\n{}", noBlocksMacro, text, lineDirectiveAt(offset))});
  // A block that splits a product from its sum would change the rounding.
  return (file_.api == Api::Cuda ? fragment.preamble : std::string(reduce::noContractionPragma)) +
         lineDirectiveAt(0) + launch::edited(file_.source, std::move(edits));
}

bool Injector::compiles(const std::string &source, reduce::Oracle &oracle) const {
  launch::TestFile file = reduce::withOptions(file_, {"-w"});
  file.source = source;
  return oracle.build(file).has_value();
}

std::string Injector::sourceOf(const Variant &variant, reduce::Oracle &oracle) const {
  if (isPrepared_)
    return (file_.api == Api::Cuda ? "" : std::string(reduce::noContractionPragma)) + file_.source;
  for (unsigned attempt = 0; attempt < mostAttempts; ++attempt)
    if (std::string source = draft(variant, attempt); compiles(source, oracle))
      return source;
  throw InputError(std::format("no form of block {} compiles in its source, whose macros may have "
                               "taken the names of types or of built-ins",
                               variant.block));
}

std::vector<std::string> Injector::optionsOf(const Variant &variant) const {
  std::vector<std::string> options = {"-w"};
  if (!variant.optimises)
    options.push_back(reduce::noOptimisation(file_.api));
  if (isPrepared_)
    options.push_back(std::format("-DEMI_BLOCK={}", variant.block));
  if (isPrepared_ && !variant.substitutes)
    options.emplace_back("-DNO_SUBSTITUTION");
  return options;
}

launch::ElementLayout Injector::layoutOf(const std::string &kernel, std::size_t argument) const {
  const Node *node = reduce::kernelOf(outline_, kernel);
  const std::vector<const Node *> parameters =
      node != nullptr ? reduce::parametersOf(outline_, *node) : std::vector<const Node *>();
  return argument < parameters.size() ? parameters[argument]->layout : launch::ElementLayout();
}

} // namespace lockstep::emi
