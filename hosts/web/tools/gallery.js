// `node tools/gallery.js SITE` makes a static gallery around the packs in SITE/packs. The manual supplies the words and images.

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const DOCS = join(PACKAGE, "../../docs");
const [site] = process.argv.slice(2);
if (!site) throw new Error("usage: node tools/gallery.js SITE");

const entries = [];
let section = "";
for (const line of readFileSync(join(DOCS, "library.md"), "utf8").split(/\r?\n/)) {
  section = /^## (.*)/.exec(line)?.[1] ?? section;
  const [, title, name, text] = /^\| <img .*? \| \[(.*?)\]\(\.\.\/effects\/(.*?)\.ron\) \| (.*) \|$/.exec(line) ?? [];
  if (text && existsSync(join(site, "packs", `${name}.motepack`))) {
    entries.push({ name, title, section, description: text.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1") });
  }
}
const listed = new Set(entries.map(({ name }) => `${name}.motepack`));
const unlisted = readdirSync(join(site, "packs")).filter((file) => !listed.has(file));
if (unlisted.length > 0) throw new Error(`docs/library.md has no row for ${unlisted.join(", ")}`);

mkdirSync(join(site, "images"), { recursive: true });
for (const { name } of entries) cpSync(join(DOCS, "images", `${name}.jpg`), join(site, "images", `${name}.jpg`));
for (const part of ["dist", "wasm"]) cpSync(join(PACKAGE, part), join(site, "mote-web", part), { recursive: true });
cpSync(join(PACKAGE, "gallery"), site, { recursive: true });
writeFileSync(join(site, "effects.json"), JSON.stringify(entries, null, 1));
