#include "launch/read_operand.h"

#include "launch/constants.h"
#include "launch/contents.h"
#include "support/text.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <map>

namespace lockstep::launch {
namespace {

using Kind = Operand::Kind;

constexpr std::uint64_t mostScalars = std::uint64_t{1} << 56U;
constexpr std::uint64_t mostValueBytes = 1U << 16U;
constexpr std::size_t mostPositions = 1U << 12U;
constexpr std::size_t mostLengths = 32;
constexpr unsigned deepestStruct = 32;

bool isNumber(std::string_view word) {
  constexpr std::string_view starts = "0123456789+-.";
  return !word.empty() &&
         (starts.contains(word[0]) || word == "true" || word == "false" ||
          equalInAnyCase(word.substr(0, 3), "nan") || equalInAnyCase(word.substr(0, 3), "inf"));
}

class Reader {
public:
  Reader(Words &words, OperandRole role, TestFile &file)
      : words_(words), role_(role), file_(file) {}

  Operand read() {
    Operand operand{.name = takeName("the argument")};
    operand.line = words_.line();
    checkName(operand);
    if (role_.isVariable || words_.accept("buffer"))
      readBuffer(operand);
    else if (words_.accept("image"))
      readImage(operand);
    else if (role_.isOutput)
      throw InputError(std::format("only a buffer or an image can be an output; write 'arg_out: {} "
                                   "buffer TYPE[LENGTH] VALUES'",
                                   operand.name));
    else if (words_.accept("local"))
      readLocal(operand);
    else if (words_.accept("same_as"))
      readSame(operand);
    else if (words_.accept("sampler"))
      readSampler(operand);
    else
      readValue(operand, 0);
    if (!words_.peek().empty())
      refuse(words_.take(""));
    return operand;
  }

private:
  /// A name is written with no quotes, so it holds nothing that would need them.
  std::string takeName(std::string_view what) {
    const std::string_view name = words_.take(what);
    if (name.find_first_of("\"\\") != std::string_view::npos || name.ends_with(','))
      throw InputError(std::format("'{}' is no name", name));
    return std::string(name);
  }

  void checkName(Operand &operand) const {
    constexpr auto kinds =
        std::to_array<std::string_view>({"buffer", "local", "struct", "same_as"});
    const bool startsWithType = operand.name.contains('[') ||
                                std::ranges::contains(kinds, operand.name) ||
                                (typeNamed(operand.name) && isNumber(words_.peek()));
    if (startsWithType && !std::ranges::contains(kinds, words_.peek()) &&
        !(typeNamed(words_.peek()) && !typeNamed(operand.name)))
      throw InputError(std::format("the {} must come before '{}'",
                                   role_.isVariable ? "name of the variable"
                                                    : "name or the position of the argument",
                                   operand.name));
    if (!std::string_view("0123456789+-.").contains(operand.name[0]))
      return;
    if (role_.isVariable || operand.name.find_first_not_of("0123456789") != std::string::npos ||
        operand.position().value_or(mostPositions) >= mostPositions)
      throw InputError(std::format("'{}' is no {}", operand.name,
                                   role_.isVariable ? "name" : "name, and no position from 0"));
    operand.name = std::to_string(operand.position().value_or(0));
  }

  [[noreturn]] void refuse(std::string_view word) const {
    constexpr auto keywords =
        std::to_array<std::string_view>({"repeat", "range", "random", "seed", "file", "NULL",
                                         "uninitialised", "tolerance", "ulp", "relative", "save"});
    if (!role_.isOutput && (word == "tolerance" || word == "save"))
      throw InputError(std::format("'{}' applies only to an output", word));
    if (isNumber(word) || std::ranges::contains(keywords, word))
      throw InputError(std::format("'{}' is not expected here", word));
    if (word.contains('.'))
      throw InputError(std::format("'{0}' is no value; to read a file write 'file {0}'", word));
    throw InputError(std::format("'{}' is no value; {}", word, suggestion(word, keywords)));
  }

  /// `float4`, `float[8][8]`, or `float[]`, whose length is 0 until its contents are read.
  void readType(Operand &operand) {
    std::string_view word = words_.take("the type");
    const std::string_view name = word.substr(0, word.find('['));
    const std::optional<Type> type = typeNamed(name);
    if (!type) {
      std::vector<std::string_view> known = scalarNames();
      if (operand.kind == Kind::Value)
        known.insert(known.end(), {"buffer", "local", "image", "sampler", "struct"});
      throw InputError(std::format("unknown type '{}'; {}", name, suggestion(name, known)));
    }
    operand.type = *type;
    for (word.remove_prefix(name.size()); !word.empty(); word.remove_prefix(word.find(']') + 1)) {
      if (!word.starts_with('[') || !word.contains(']'))
        throw InputError(std::format("write a length as {}[64], with no blanks", name));
      if (word == "[]" && operand.shape.empty())
        operand.shape.push_back(0);
      else
        addLength(operand, word.substr(1, word.find(']') - 1));
    }
  }

  static void addLength(Operand &operand, std::string_view text) {
    const std::uint64_t length = parseScalar(text, Scalar::ULong);
    if (length == 0)
      throw InputError("a length is 0; for no buffer write the length 1 and NULL");
    if (length > mostScalars / operand.scalars() || operand.shape.size() == mostLengths)
      throw InputError(std::format("an array has at most 2^56 values and {} lengths", mostLengths));
    operand.shape.push_back(length);
  }

  Bits number(Scalar scalar, std::string_view what) {
    return parseScalar(words_.take(what), scalar);
  }

  /// Files in this format count on data being cast to its type.
  Bits datum(std::string_view text, Scalar scalar) {
    try {
      return parseScalar(text, scalar);
    } catch (const Misfit &misfit) {
      if (file_.warning.empty())
        file_.warning =
            std::format("{}:{}: {}; it is taken as {}, and any other such value likewise",
                        file_.path, words_.line(), misfit.what(), textOf(misfit.bits, scalar));
      return misfit.bits;
    }
  }

  void readNumbers(std::vector<Bits> &values, Scalar scalar) {
    while (isNumber(words_.peek()))
      values.push_back(datum(words_.take(""), scalar));
  }

  void readRange(Operand &operand) {
    const Scalar wide = rangeScalarOf(operand.type.scalar);
    std::vector<Bits> &values = operand.contents.values;
    readNumbers(values, wide);
    if (values.size() > 2)
      throw InputError("'range' takes a start and a step; the length comes from the type");
    if (values.empty())
      values.push_back(0);
    if (values.size() == 1)
      values.push_back(parseScalar("1", wide));
  }

  void readRandom(Operand &operand) {
    const Scalar scalar = operand.type.scalar;
    std::vector<Bits> &ends = operand.contents.values;
    readNumbers(ends, scalar);
    const auto isOrdered = [&] {
      const double low = realOf(ends[0], scalar);
      const double high = realOf(ends[1], scalar);
      const Bits bias = isSigned(scalar) ? maskOf(scalar) / 2 + 1 : 0;
      return isReal(scalar) ? std::isfinite(low) && std::isfinite(high) && low <= high
                            : (ends[0] ^ bias) <= (ends[1] ^ bias);
    };
    if (!ends.empty() && (ends.size() != 2 || !isOrdered()))
      throw InputError("'random' takes the least value and then the greatest, or neither");
    if (words_.accept("seed"))
      operand.contents.seed = number(Scalar::ULong, "the seed");
    else if (role_.isOutput)
      throw InputError("a random output needs the 'seed' of the input that it is to equal; to "
                       "expect nothing, give no values");
  }

  void readContents(Operand &operand) {
    using enum Contents::Kind;
    Contents &contents = operand.contents;
    if (words_.accept("range")) {
      contents.kind = Range;
      readRange(operand);
    } else if (words_.accept("random")) {
      contents.kind = Random;
      readRandom(operand);
    } else if (words_.accept("file")) {
      contents = {.kind = File, .file = unquoted(words_.take("the name of the file"))};
    } else if (words_.accept("repeat")) {
      contents = {.kind = Repeat,
                  .values = {datum(words_.take("a value to repeat"), operand.type.scalar)}};
      readNumbers(contents.values, operand.type.scalar);
    } else if (isNumber(words_.peek())) {
      contents.kind = Values;
      readNumbers(contents.values, operand.type.scalar);
    } else if (!role_.isOutput && !words_.accept("uninitialised") &&
               !words_.accept("uninitialized")) {
      if (words_.peek().empty())
        throw InputError("an input needs values, or one of repeat, range, random, file and "
                         "uninitialised");
      refuse(words_.take(""));
    }
    while (contents.kind != None && words_.peek().starts_with('['))
      readPatch(operand);
  }

  /// `[5]=1 2 3`
  void readPatch(Operand &operand) {
    const std::string_view word = words_.take("");
    const std::size_t close = word.find("]=");
    if (close == std::string_view::npos)
      throw InputError("write single elements as [INDEX]=VALUE, with no blanks");
    Patch patch{parseScalar(word.substr(1, close - 1), Scalar::ULong),
                {datum(word.substr(close + 2), operand.type.scalar)}};
    readNumbers(patch.values, operand.type.scalar);
    if (patch.values.size() % operand.type.lanes != 0)
      throw InputError(
          std::format("each {} needs {} values", operand.type.name(), operand.type.lanes));
    operand.contents.patches.push_back(std::move(patch));
  }

  /// Checks the amount of data against the length, or takes the length from it.
  void settleLength(Operand &operand) const {
    using enum Contents::Kind;
    const Contents &contents = operand.contents;
    const std::uint64_t lanes = operand.type.lanes;
    if (contents.kind == Values || contents.kind == File) {
      const std::uint64_t given =
          contents.kind == File ? scalarsInFile(operand, file_) : contents.values.size();
      if (operand.elements() == 0)
        operand.shape = {std::max<std::uint64_t>((given + lanes - 1) / lanes, 1)};
      if (given != operand.scalars())
        throw InputError(std::format("{} needs {}, but {} has {}{}", operand.typeName(),
                                     countOf(operand.scalars(), "value"),
                                     contents.kind == File ? contents.file : "the list", given,
                                     contents.kind == Values && given < operand.scalars()
                                         ? "; to use them over and over, put 'repeat' before them"
                                         : ""));
    }
    if (operand.elements() == 0)
      throw InputError("only a list of values or a file can give the length; write it in the []");
    for (const Patch &patch : contents.patches)
      if (patch.element >= operand.elements() ||
          patch.values.size() / lanes > operand.elements() - patch.element)
        throw InputError(std::format("the values from [{}] on go past the last element, [{}]",
                                     patch.element, operand.elements() - 1));
  }

  void readTolerance(Operand &operand) {
    const auto amount = std::bit_cast<double>(number(Scalar::Double, "the tolerance"));
    if (!(amount >= 0))
      throw InputError("a tolerance is 0 or more");
    if (words_.accept("ulp") || words_.accept("ulps")) {
      if (!isReal(operand.type.scalar))
        throw InputError("a tolerance in ulp applies only to floating point; leave out 'ulp'");
      operand.tolerance.ulps += amount;
    } else if (words_.accept("relative")) {
      operand.tolerance.relative += amount;
    } else {
      words_.accept("absolute");
      operand.tolerance.absolute += amount;
    }
  }

  void readOutputOptions(Operand &operand) {
    while (role_.isOutput) {
      if (words_.accept("tolerance"))
        readTolerance(operand);
      else if (operand.saveAs.empty() && words_.accept("save"))
        operand.saveAs = unquoted(words_.take("the name of the file"));
      else
        break;
    }
  }

  void readBuffer(Operand &operand) {
    operand.kind = Kind::Buffer;
    readType(operand);
    if (operand.shape.empty() && !role_.isVariable)
      throw InputError(std::format("a buffer needs a length: write {0}[64], or {0}[] to take it "
                                   "from the values",
                                   operand.type.name()));
    if (words_.accept("null")) {
      if (role_.isOutput || role_.isVariable)
        throw InputError("only an arg_in can be NULL");
      operand.kind = Kind::Null;
    } else {
      readContents(operand);
    }
    readOutputOptions(operand);
    // A stray word in a list would otherwise be reported as a list that is too short.
    if (words_.peek().empty())
      settleLength(operand);
  }

  void readSame(Operand &operand) {
    operand.kind = Kind::Same;
    operand.sameAs = takeName("the other argument");
  }

  void readLocal(Operand &operand) {
    operand.kind = Kind::Local;
    readType(operand);
    settleLength(operand);
  }

  void readValue(Operand &operand, unsigned depth) {
    if (words_.accept("struct")) {
      operand.kind = Kind::Struct;
      if (!words_.accept("{"))
        throw InputError("write a struct as 'struct { int 1, float 2.5 }'");
      if (depth == deepestStruct)
        throw InputError(std::format("structs nest at most {} deep", deepestStruct));
      while (!words_.accept("}")) {
        if (words_.peek().empty())
          throw InputError("the } of a struct is missing");
        readValue(operand.members.emplace_back(), depth + 1);
      }
    } else {
      readType(operand);
      if (depth == 0 && !operand.shape.empty())
        throw InputError("put 'buffer' or 'local' before the type of an array");
      if (depth == 0 && words_.accept("null")) {
        operand.kind = Kind::Local;
        return;
      }
      if (words_.peek().empty())
        throw InputError("the value is missing");
      readContents(operand);
      if (operand.contents.kind == Contents::Kind::None)
        throw InputError("only memory can be uninitialised");
      settleLength(operand);
    }
    if (operand.bytes(file_.api) > mostValueBytes)
      throw InputError(std::format("a value has at most {} bytes", mostValueBytes));
  }

  /// Pairs of a name and a word, in any order.
  std::map<std::string_view, std::string_view>
  readProperties(std::span<const std::string_view> names) {
    std::map<std::string_view, std::string_view> properties;
    while (!words_.peek().empty() && words_.peek() != "tolerance" && words_.peek() != "save") {
      const std::string_view name = words_.take("");
      if (!std::ranges::contains(names, name))
        throw InputError(std::format("unknown property '{}'; {}", name, suggestion(name, names)));
      if (!properties.emplace(name, words_.take(std::format("the value of {}", name))).second)
        throw InputError(std::format("{} is given twice", name));
    }
    return properties;
  }

  static std::string_view need(std::map<std::string_view, std::string_view> &properties,
                               std::string_view name) {
    const auto node = properties.extract(name);
    if (!node)
      throw InputError(std::format("{} is missing", name));
    return node.mapped();
  }

  static const Constant &constantOf(std::string_view word, std::span<const Constant> constants) {
    std::vector<std::string_view> names;
    for (const Constant &constant : constants) {
      if (equalInAnyCase(word, constant.name))
        return constant;
      names.push_back(constant.name);
    }
    throw InputError(std::format("'{}' is unknown here; {}", word, suggestion(word, names)));
  }

  void readImage(Operand &operand) {
    constexpr auto names = std::to_array<std::string_view>(
        {"image_width", "image_height", "image_depth", "image_array_size", "image_type",
         "image_channel_order", "image_channel_data_type"});
    operand.kind = Kind::Image;
    readType(operand);
    if (!operand.shape.empty())
      throw InputError("an image has no [length]; give image_width and image_height");
    readContents(operand);
    auto properties = readProperties(names);
    const Constant &type = constantOf(need(properties, "image_type"), imageTypes);
    const Constant &order = constantOf(need(properties, "image_channel_order"), channelOrders);
    const Constant &channel = constantOf(need(properties, "image_channel_data_type"), channelTypes);
    operand.image = {type.value, order.value, channel.value};
    for (unsigned axis = type.count; axis-- > 0;) {
      addLength(operand, need(properties, nameOfLength(type, axis)));
      operand.image.size.at(axis) = operand.shape.back();
    }
    if (!properties.empty())
      throw InputError(std::format("a {} image has no {}", type.name, properties.begin()->first));
    const unsigned pixelBytes = channel.count * (channel.isPacked ? 1 : order.count);
    if (pixelBytes != operand.type.bytes(file_.api))
      throw InputError(std::format("a pixel of {} {} has {} bytes, but {} has {}", order.name,
                                   channel.name, pixelBytes, operand.type.name(),
                                   operand.type.bytes(file_.api)));
    readOutputOptions(operand);
    settleLength(operand);
  }

  void readSampler(Operand &operand) {
    constexpr auto names =
        std::to_array<std::string_view>({"normalized_coords", "addressing_mode", "filter_mode"});
    auto properties = readProperties(names);
    operand.kind = Kind::Sampler;
    operand.sampler = {parseScalar(need(properties, names[0]), Scalar::Bool) != 0,
                       constantOf(need(properties, names[1]), addressingModes).value,
                       constantOf(need(properties, names[2]), filterModes).value};
  }

  Words &words_;
  OperandRole role_;
  TestFile &file_;
};

} // namespace

Operand readOperand(Words &words, OperandRole role, TestFile &file) {
  return Reader(words, role, file).read();
}

} // namespace lockstep::launch
