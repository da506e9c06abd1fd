import { describe, expect, test } from "vitest";
import { findCycleViolations, findLayerViolations } from "../../scripts/imports/layers.js";
import { analyseRustImports } from "../../scripts/imports/rust.js";
import { buildTypeScriptGraph } from "../../scripts/imports/typescript.js";

const toMap = (object) => new Map(Object.entries(object));
const getMessages = (violations) => violations.map(({ message }) => message);

describe("the Rust import graph", () => {
  const analyseFile = (source, otherFiles = {}) =>
    analyseRustImports(
      toMap({
        "src/lib.rs": "pub use crate::a::x::X;",
        "src/a/mod.rs": "//! Module a.\npub(crate) mod x;\n#[cfg(test)]\nmod tests;",
        "src/a/tests.rs": "use crate::X;",
        "src/a/x.rs": source,
        "src/a/y.rs": "",
        "src/b.rs": "",
        ...otherFiles,
      }),
    );

  test.each([
    ["use super::y::Y;", ["src/a/y.rs"]],
    ["use crate::{a::y::{self, Y as Z,}, b::*};", ["src/a/y.rs", "src/b.rs"]],
    ["fn f<'a>(c: &'a char) { if *c == '\"' { super::super::b::g::<u8>() } }", ["src/b.rs"]],
    ["mod inner { use super::X; use super::super::y::Y; } use crate::b::B;", ["src/a/y.rs", "src/b.rs"]],
    ['#[serde(default = "crate::b::f")] struct X;', ["src/b.rs"]],
    ['// crate::b::B\nconst S: &str = r#"" crate::b::B"#; pub(in crate::a) struct X;', []],
    ["#[cfg(test)] mod tests { fn f() {} use crate::b::B; } use super::y::Y;", ["src/a/y.rs"]],
  ])("%s imports %j", (source, expectedFiles) => {
    const { graph, violations } = analyseFile(source);
    expect([[...graph.get("src/a/x.rs")], violations]).toEqual([expectedFiles, []]);
  });

  test("reports imports that do not name the defining file", () => {
    const { violations } = analyseFile("use super::Y; use crate::B; pub use crate::b::C;", {
      "src/a/mod.rs": "mod y; pub use y::Y; fn f() {}",
    });
    expect(getMessages(violations)).toEqual([
      "src/a/mod.rs may only declare modules",
      "src/a/x.rs re-exports an item",
      "src/a/x.rs imports crate::a::Y through src/a/mod.rs, not from its defining file",
      "src/a/x.rs imports crate::B through src/lib.rs, not from its defining file",
    ]);
  });
});

test("the TypeScript import graph includes type-only, dynamic, re-exported and side-effect imports", () => {
  const source = `// λ
    import type { B } from "./b"; export * from "../c"; import "./d.css"; import "preact";
    const module = import("./e?worker");`;
  const graph = buildTypeScriptGraph(
    toMap({ "w/a.ts": source, "w/b.tsx": "", "c/index.ts": "", "w/e.ts": "" }),
  );
  expect(graph.get("w/a.ts")).toEqual(new Set(["w/b.tsx", "c/index.ts", "w/d.css", "w/e.ts"]));
});

test("imports of a later layer or of another feature violate the layer order", () => {
  const graph = toMap({
    "lib/a": ["lib/b", "app/a"],
    "features/x/a": ["lib/a", "features/x/b", "features/y/a"],
    "app/a": ["features/x/a"],
    "other/a": [],
  });
  expect(getMessages(findLayerViolations(graph, ["lib/", "features/*", "app/"]))).toEqual([
    "lib/a imports app/a, but lib/ may not import app/",
    "features/x/a imports features/y/a, but features/x/ may not import features/y/",
    "other/a is in no layer of scripts/imports/layers.js",
  ]);
});

test("a cycle is reported once, and a diamond is not a cycle", () => {
  const diamond = { a: ["b", "c"], b: ["d"], c: ["d"] };
  expect(findCycleViolations(toMap(diamond))).toEqual([]);
  expect(getMessages(findCycleViolations(toMap({ ...diamond, d: ["e"], e: ["b"] })))).toEqual([
    "import cycle: b -> d -> e -> b",
  ]);
});
