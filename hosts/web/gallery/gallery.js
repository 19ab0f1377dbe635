import "mote-web/player";

/** @typedef {{ name: string, title: string, section: string, description: string }} Entry */

/** Effects that leave nothing behind them unless a game moves them. */
const FLYING = new Set(["projectile"]);
const FIRST = "campfire";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/**
 * @param {string} tag
 * @param {object} properties
 */
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

const player = /** @type {import("mote-web/player").MotePlayer} */ (find("mote-player"));
const download = /** @type {HTMLAnchorElement} */ (find("#download"));
/** @type {Entry[]} */
const entries = await (await fetch("effects.json")).json();
let isFlying = false;

const links = entries.map(({ name, title, section }, index) => {
  if (section !== entries[index - 1]?.section) find("nav").append(create("h2", { textContent: section }));
  const link = create("a", { href: `#${encodeURIComponent(name)}` });
  link.append(create("img", { src: `images/${encodeURIComponent(name)}.jpg`, alt: "", loading: "lazy" }), title);
  find("nav").append(link);
  return link;
});

/**
 * @param {string} address
 * @param {Partial<Entry>} entry
 */
function show(address, { name = "", title = "", description = "" }) {
  if (player.src.startsWith("blob:")) URL.revokeObjectURL(player.src);
  player.src = download.href = address;
  download.hidden = !name;
  isFlying = FLYING.has(name);
  document.title = `${title} · Mote`;
  find("h1").textContent = title;
  find("#count").textContent = "";
  // Backticks mark code, as in the manual.
  const parts = description.split("`").map((text, index) => (index % 2 ? create("code", { textContent: text }) : text));
  find("#description").replaceChildren(...parts);
  links.forEach((link, index) => {
    link.ariaCurrent = String(entries[index]?.name === name);
  });
}

function showChosen() {
  const named = (/** @type {string} */ hash) => entries.find(({ name }) => `#${encodeURIComponent(name)}` === hash);
  const entry = named(location.hash) ?? named(`#${FIRST}`) ?? entries[0];
  if (entry) show(`packs/${encodeURIComponent(entry.name)}.motepack`, entry);
}

player.addEventListener("frame", () => {
  const alive = player.instance?.alive ?? 0;
  find("#count").textContent = `${alive.toLocaleString("en")} ${alive === 1 ? "particle" : "particles"}`;
  if (!isFlying) return;
  const angle = 3 * player.time;
  player.instance?.setTransform({
    position: [3 * Math.sin(angle), 1.5 + 0.5 * Math.sin(1.3 * angle), 3 * Math.cos(angle)],
  });
});
addEventListener("hashchange", showChosen);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  history.pushState(null, "", location.pathname);
  show(URL.createObjectURL(file), { title: file.name });
});
showChosen();
find('nav [aria-current="true"]')?.scrollIntoView({ block: "nearest" });
