// Type-checks and runs the code in docs/web.md.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, PACKAGE, pack, path, shows, square, write } from "./rig.js";

const PAGE = readFileSync(join(PACKAGE, "../../docs/web.md"), "utf8");
const blocks = (language) =>
  [...PAGE.matchAll(/^```(\w+)\r?\n(.*?)^```/gms)].filter((it) => it[1] === language).map((it) => it[2]);

function packCampfire() {
  const parameter = 'Parameter(name: "Intensity", drives: [Drive(field: "look.color")])';
  pack(
    "campfire",
    `stage: Stage(tone_map: Off, bloom: 0), parameters: [${parameter}], emitters: [${square("size: 20, blend: Alpha, color: (1, 0, 0, 1)")}]`,
  );
}

test("the manual's scripts fit the package's types", () => {
  mkdirSync(path("typed/node_modules"), { recursive: true });
  symlinkSync(PACKAGE, path("typed/node_modules/mote-web"), "junction");
  for (const name of ["three", "@types"])
    symlinkSync(join(PACKAGE, "node_modules", name), path(`typed/node_modules/${name}`), "junction");
  const files = blocks("js").map((code, index) => {
    write(`typed/${index}.mts`, code);
    return `${index}.mts`;
  });
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: "es2022",
    module: "nodenext",
    types: [],
  };
  write("typed/tsconfig.json", JSON.stringify({ compilerOptions, files }));
  assert.equal(files.length, 2);
  execFileSync(process.execPath, [join(PACKAGE, "node_modules/typescript/bin/tsc"), "--project", path("typed")], {
    stdio: "inherit",
  });
});

test("the manual's examples draw their effect", async () => {
  packCampfire();
  const scripts = blocks("js").map((code) => `<script type="module">${code}</script>`);
  for (const html of [...blocks("html"), ...scripts]) {
    const page = await open(html, { size: [200, 200] });
    await shows(page, [255, 0, 0], 0.5, 0.52);
    await page.close();
  }
});
