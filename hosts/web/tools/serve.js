// `node tools/serve.js FOLDER [PORT]` serves a folder to this machine. Browsers offer WebGPU on localhost.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = new Map([
  [".css", "text/css"],
  [".html", "text/html; charset=utf-8"],
  [".jpg", "image/jpeg"],
  [".js", "text/javascript"],
  [".json", "application/json"],
  [".wasm", "application/wasm"],
]);

/**
 * @param {Record<string, string>} folders The folder for each prefix of a path. The first that fits is taken.
 * @returns {Promise<{ origin: string, close: () => void }>}
 */
export function serve(folders, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
      const [prefix = "", folder = ""] = Object.entries(folders).find(([it]) => path.startsWith(it)) ?? [];
      const file = join(resolve(folder), path.slice(prefix.length), path.endsWith("/") ? "index.html" : "");
      if (!folder || !file.startsWith(resolve(folder) + sep)) throw new Error("outside the folder");
      const body = await readFile(file);
      const last = Number(/^bytes=-(\d+)$/.exec(request.headers.range ?? "")?.[1]);
      response.setHeader("Content-Type", TYPES.get(extname(file)) ?? "application/octet-stream");
      if (!(last < body.length)) return response.end(body);
      response.writeHead(206, { "Content-Range": `bytes ${body.length - last}-${body.length - 1}/${body.length}` });
      response.end(body.subarray(-last));
    } catch {
      response.writeHead(404).end();
    }
  });
  return new Promise((listening, failed) => {
    server.on("error", failed).listen(port, "127.0.0.1", () => {
      const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
      listening({ origin: `http://localhost:${port}`, close: () => server.close().closeAllConnections() });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder = ".", port = "8080"] = process.argv.slice(2);
  console.log(`${(await serve({ "/": folder }, Number(port))).origin} shows ${folder}. Ctrl+C ends it.`);
}
