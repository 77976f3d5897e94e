#include <doctest/doctest.h>
#include <fmt/core.h>

#include "sim/input/yaml/node.hpp"
#include "tests/input/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::testing::yaml_test {
namespace {

Node parsed(std::string_view text) { return parse_yaml(text, "s.yaml", "here"); }
std::string flat(std::string_view text) { return to_inline_yaml(parsed(text)); }

std::string refusal(std::string_view text) {
  return refusal_of([&] { parsed(text); });
}

TEST_CASE("every key and value knows where it was written") {
  const Node root = parsed("# title\na:\n  b:   [1, 2]\n  empty:\n\nc: 3\n");
  const Node& list = *root.find("a")->find("b");
  CHECK(list.key_origin.text() == "s.yaml:3:3");
  CHECK(list.children[1].origin.text() == "s.yaml:3:12");
  CHECK(list.children[1].folder == "here");
  CHECK(root.find("a")->find("empty")->origin.text() == "s.yaml:4:3");
}

TEST_CASE("scalars stay as written, and only a bare null is null") {
  const Node list = parsed(R"([010, "1e3", no, "null", '', null, ~])");
  CHECK(list.children[0].text == "010");
  CHECK(list.children[1].text == "1e3");
  CHECK(list.children[2].text == "no");
  CHECK(list.children[3].text == "null");
  CHECK(list.children[4].is_scalar());
  CHECK(list.children[5].is_null());
  CHECK(list.children[6].is_null());
  CHECK(parsed("").is_null());
  CHECK(parsed("# nothing").is_null());
  CHECK(parsed("5 ms").text == "5 ms");
  CHECK(parsed("a: |\n  x\n").find("a")->text == "x\n");
}

TEST_CASE("JSON is accepted") {
  CHECK(flat("{\n\t\"a\": {\n\t\t\"b\":[1,true,null]\n\t}\n}") == "{a: {b: [1, true, null]}}");
  CHECK(parsed(R"({"a": "\ud83d\ude00 \/ \\ud83d\\ude00"})").find("a")->text ==
        "\U0001f600 / \\ud83d\\ude00");
}

TEST_CASE("a file loads in any encoding and keeps its name") {
  Scratch scratch;
  for (const std::string& bytes :
       {std::string{"\xef\xbb\xbf---\r\na: 1\r\n...\r\n"}, as_utf16("\r\na: 1\r\n")}) {
    const std::filesystem::path file = scratch.write("s.yaml", bytes);
    const Node root = load_yaml(file, {});
    CHECK(to_inline_yaml(root) == "{a: 1}");
    CHECK(root.find("a")->origin.text() == file.string() + ":2:4");
    CHECK(root.folder == scratch.path());
  }
}

TEST_CASE("own keys win over merged ones, and earlier sources over later") {
  CHECK(flat("[&a {x: 1, y: 1}, &b {y: 2, z: 2}, {<<: [*a, *b], x: 3}]") == Holding{"{x: 3, y: 1, z: 2}]"});
  CHECK(flat("{<<: {<<: {x: 1}}}") == "{x: 1}");
  CHECK(flat("{a: &n 5, b: *n}") == "{a: 5, b: 5}");
  CHECK(parsed("'<<': 1").find("<<")->text == "1");
  CHECK(refusal("<<: 1") == Holding{"s.yaml:1:5: '<<' takes a map"});
  CHECK(refusal("<<: {a: 1}\n<<: {b: 1}") == Holding{"s.yaml:2:1: '<<' is repeated"});
}

TEST_CASE("a slip of syntax is located and explained") {
  CHECK(refusal("a: 1\nb: 2\n'a': 3") == "s.yaml:3:1: the key 'a' is repeated; it is already on line 1");
  CHECK(refusal(",\n") == Holding{"s.yaml:1:1: stray text"});
  CHECK(refusal("a: 1\n---\nb: 2") == Holding{"s.yaml:2:1: stray text or a second document"});
  CHECK(refusal("a: 1\nb: \"x\nc: 2\n") == Holding{"s.yaml:2:1: a quote"});
  CHECK(refusal("a: 1\nb: [1, 2\n") == Holding{"s.yaml:2:4: this list"});
  CHECK(refusal("a: {b: 1\n") == Holding{"s.yaml:1:4: this map"});
  CHECK(refusal("a:\n\tb: 1") == Holding{"indented with a tab"});
  CHECK(refusal("a:\n\u00a0b: 1") == Holding{"no-break space"});
  CHECK(refusal("a:\u00a01") == Holding{"s.yaml:1:3: a no-break space"});
  CHECK(refusal("a: 1\n  b: 2") == Holding{"check the indentation"});
  CHECK(refusal("// note\na: 1") == Holding{"a comment starts with '#'"});
  CHECK(refusal("```yaml\na: 1") == Holding{"s.yaml:1:1: '```yaml'"});
  CHECK(refusal("a: 1\x04\nb: 2") == Holding{"s.yaml:1:5: remove the control character"});
  CHECK(refusal(R"(a: "C:\data")") == Holding{"single quotes"});
  CHECK(refusal("a: *b") == Holding{"no earlier anchor"});
  CHECK(refusal("a: !include b.yaml") == Holding{"the tag '!include'"});
  CHECK(refusal("[a]: 1") == Holding{"a key must be a name"});
}

TEST_CASE("input that would grow without bound is refused") {
  std::string bomb = "a0: &a0 1\n";
  std::string tower = bomb;
  for (int n = 1; n < 70; ++n) {
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", n, n - 1);
    tower += fmt::format("a{0}: &a{0} [*a{1}]\n", n, n - 1);
  }
  std::string copies = "- &a " + std::string(1U << 20U, 'x');
  for (int n = 0; n < 40; ++n) copies += "\n- *a";

  CHECK(refusal(bomb) == Holding{"more than 250,000 keys and values"});
  CHECK(refusal(tower) == Holding{"nested more than 64 deep"});
  CHECK(refusal(copies) == Holding{"more than 32 MiB"});
  CHECK(refusal("a: &a [1, *a]") == Holding{"s.yaml:1:11: an alias cannot be inside"});
  CHECK(refusal(std::string(100, '[') + std::string(100, ']')) == Holding{"s.yaml:1:66: values are nested"});
  CHECK(refusal(std::string(1'000'000, '[')) == Holding{"s.yaml:1: values are nested"});
  CHECK(refusal(std::string(5U << 20U, '\n')) == Holding{"at most 4 MiB"});
}

TEST_CASE("set names its entry and keeps its place") {
  Node map = parsed("{a: 1, b: 2}");
  CHECK(map.set("a", Node::scalar("3")).key == "a");
  map.set("c", Node::list());
  map.erase("b");
  map.erase("absent");
  CHECK(to_inline_yaml(map) == "{a: 3, c: []}");
  CHECK(parsed("[1]").find("") == nullptr);
}

TEST_CASE("short collections of scalars are written on one line") {
  CHECK(to_yaml(parsed("{a: {b: {c: 1 ms}, d: [{e: null}], f: {}}}")) ==
        "a:\n  b: {c: 1 ms}\n  d:\n    - {e: null}\n  f: {}\n");
}

TEST_CASE("any text reads back as it was written") {
  std::vector<std::string> texts{"",          "null",    "---",     "...",  "<<",  "// a",
                                 "a:\u00a0b", "\u00a0a", "\u00b5s", "a: b", "a #b"};
  const std::string_view awkward = "a -:?#,[]{}&*!|>'\"%@`~\\\t\n\r\x01";
  for (const char first : awkward) {
    texts.push_back({first});
    for (const char second : awkward) texts.push_back({first, second});
  }
  for (const std::string& text : texts) {
    CAPTURE(text);
    Node root = Node::map();
    root.set(text, Node::scalar(text));
    root.set("inner", Node::map()).set(text, Node::scalar(text));
    const Node again = parsed(to_yaml(root));
    REQUIRE(again.children.size() == 2);
    for (const Node& entry : {again.children[0], again.children[1].children.at(0)}) {
      CHECK((entry.is_scalar() && entry.key == text && entry.text == text));
    }
  }
}

}  // namespace
}  // namespace racksim::testing::yaml_test
