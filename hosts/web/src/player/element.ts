/** Importing this module defines `<mote-player>`. */

import type { Effect, ParameterValue } from "../effect.js";
import { asMoteError, MoteError } from "../error.js";
import type { Instance, TriggerPayload } from "../instance.js";
import { watchPack } from "../source.js";
import type { Vector3 } from "../view.js";
import { create, parameterRow } from "./controls.js";
import { OrbitCamera } from "./orbit.js";
import { Playback } from "./playback.js";
import { STYLE } from "./style.js";

/** On a slow GPU the effect slows down, so that the page stays responsive. */
const LONGEST_FRAME_SECONDS = 0.1;
const PAUSE_BEFORE_REPEAT_SECONDS = 0.4;
const LONGEST_SEEK_SECONDS = 3600;
const MAX_PIXEL_RATIO = 2;
/** A GPU that is lost again this soon is given up. */
const RETRY_AFTER_MS = 10_000;
/** A narrower player starts with its parameters folded away. */
const ROOM_FOR_PARAMETERS = 600;

/**
 * Plays a pack on the editor's stage. docs/web.md lists its attributes.
 *
 * It fires `load` when a pack, or a new version of it, is ready, `frame` before each frame, and an `ErrorEvent` named `error`.
 */
export class MotePlayer extends HTMLElement {
  static readonly observedAttributes = ["src", "watch", "camera", "target", "paused", "controls", "raw"];

  #canvas = create("canvas", { tabIndex: 0, role: "img", ariaLabel: "Particle effect" });
  #message = create("p", { className: "message", role: "status", hidden: true });
  #controls = create("div", { className: "controls", hidden: true });
  #pauseButton = create("button", { onclick: () => this.toggleAttribute("paused") });
  #camera = new OrbitCamera(this.#canvas, () => this.#redraw());
  #values = new Map<string, ParameterValue>();
  #playback: Playback | undefined;
  /** Aborted when the present pack is given up. */
  #session = new AbortController();
  #ready = Promise.resolve();
  /** Seeks and frames wait for one another here. */
  #queue = Promise.resolve();
  #isOnScreen = false;
  #hasFrameRequest = false;
  #isStale = false;
  #lastFrame: number | undefined;
  #finishedAt: number | undefined;
  #lastLoss = -Infinity;
  /** The version of a watched pack that was last tried after a failure. */
  #lastTried: Uint8Array | undefined;

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    this.#controls.part = "controls";
    this.#message.part = "message";
    root.append(this.#canvas, this.#controls, this.#message);
    new ResizeObserver(() => this.#redraw()).observe(this);
    new IntersectionObserver((entries) => {
      this.#isOnScreen = entries.at(-1)?.isIntersecting ?? false;
      this.#redraw();
    }).observe(this);
  }

  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(address: string) {
    this.setAttribute("src", address);
  }

  get paused(): boolean {
    return this.hasAttribute("paused");
  }

  set paused(paused: boolean) {
    this.toggleAttribute("paused", paused);
  }

  /** Resolves once the present `src` has been drawn, or rejects with a `MoteError`. */
  get ready(): Promise<void> {
    return this.#ready;
  }

  get effect(): Effect | undefined {
    return this.#playback?.effect;
  }

  get instance(): Instance | undefined {
    return this.#playback?.instance;
  }

  /** The seconds since the effect last began. */
  get time(): number {
    return this.#playback?.time ?? 0;
  }

  /** Shows exactly this time. Resolves once it has been drawn. */
  async seek(seconds: number): Promise<void> {
    if (!(seconds >= 0 && seconds <= LONGEST_SEEK_SECONDS)) {
      throw new MoteError("usage", `The time must be from 0 to ${LONGEST_SEEK_SECONDS} s, not ${seconds}.`);
    }
    await this.#ready;
    await this.#enqueue(async (playback) => {
      playback.restart();
      await playback.seek(seconds);
      await this.#draw(playback);
    });
  }

  /** A value that is set while the pack loads takes effect once it has. A new `src` starts with its own values. */
  setParameter(name: string, value: ParameterValue): void {
    this.#setValue(name, value);
    this.#buildControls();
  }

  trigger(name: string, payload?: TriggerPayload): void {
    this.instance?.trigger(name, payload);
    this.#redraw();
  }

  connectedCallback(): void {
    this.#load();
  }

  disconnectedCallback(): void {
    this.#close();
    // This frees the canvas's textures now. The device's promise of its loss keeps the element from being collected.
    this.#canvas.width = this.#canvas.height = 1;
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now) return;
    if (name === "src") this.#values.clear();
    if ((name === "src" || name === "watch") && this.isConnected) this.#load();
    if (name === "camera" || name === "target") this.#enqueue((it) => this.#placeCamera(it)).catch(() => {});
    if (name === "controls") this.#buildControls();
    this.#pauseButton.textContent = this.paused ? "Play" : "Pause";
    this.#redraw();
  }

  #close(): void {
    this.#session.abort();
    this.#session = new AbortController();
    this.#playback = this.#lastFrame = this.#finishedAt = undefined;
    this.#controls.hidden = true;
  }

  #load(): void {
    this.#close();
    const { signal } = this.#session;
    this.#say(this.src ? "Loading…" : " ", "loading");
    // Several attributes are often set together, and only the last of those loads goes ahead.
    const ready: Promise<void> = Promise.resolve()
      .then(() => (this.src && !signal.aborted ? this.#open(signal) : undefined))
      .catch((cause) => {
        if (!signal.aborted) throw this.#fail(cause);
      })
      .then(() => (this.#ready === ready ? undefined : this.#ready));
    this.#ready = ready;
    ready.catch(() => {});
  }

  async #open(signal: AbortSignal): Promise<void> {
    const playback = await Playback.open(this.#canvas, this.src, this.hasAttribute("watch"));
    if (signal.aborted) return playback.dispose();
    signal.addEventListener("abort", () => playback.dispose());
    this.#applyValues(playback);
    await this.#placeCamera(playback);
    await playback.seek(0);
    await this.#draw(playback);
    signal.throwIfAborted();
    this.#playback = playback;
    this.#lastTried = undefined;
    this.#applyValues(playback);
    const loaded = () => {
      this.#say("");
      this.#buildControls();
      this.#redraw();
      this.dispatchEvent(new Event("load"));
    };
    playback.effect.addEventListener("reload", loaded);
    playback.effect.addEventListener("error", (event) => {
      event.preventDefault();
      this.#report((event as ErrorEvent).error, "warning");
    });
    playback.device.lost.then(({ message }) => signal.aborted || this.#recover(message));
    loaded();
  }

  #recover(cause: string): void {
    const isRepeated = performance.now() - this.#lastLoss < RETRY_AFTER_MS;
    this.#lastLoss = performance.now();
    if (isRepeated) this.#fail(new MoteError("gpu", `The browser lost its GPU. ${cause}`));
    else this.#load();
  }

  /** Gives the pack up, and shows why. A watched pack is tried again when it changes. */
  #fail(cause: unknown): MoteError {
    const error = asMoteError(cause, "gpu");
    this.#close();
    this.#report(error, "");
    if (this.hasAttribute("watch") && error.code !== "unsupported") {
      void watchPack(this.src, this.#lastTried, this.#session.signal, async (bytes) => {
        this.#lastTried = bytes;
        this.#load();
      });
    }
    return error;
  }

  #report(error: MoteError, style: string): void {
    this.#say(error.message, style);
    this.dispatchEvent(new ErrorEvent("error", { error, message: error.message }));
  }

  #say(text: string, style = ""): void {
    Object.assign(this.#message, { textContent: text, className: `message ${style}`, hidden: !text });
  }

  #setValue(name: string, value: ParameterValue): void {
    this.instance?.setParameter(name, value);
    this.#values.set(name, value);
    this.#redraw();
  }

  #applyValues({ instance }: Playback): void {
    for (const [name, value] of this.#values) {
      try {
        instance.setParameter(name, value);
      } catch (error) {
        this.#values.delete(name);
        reportError(error);
      }
    }
  }

  #buildControls(): void {
    const { effect } = this;
    this.#controls.hidden = !effect || !this.hasAttribute("controls");
    if (!effect || this.#controls.hidden) return;
    const restart = create("button", { onclick: () => this.seek(0).catch(() => {}) }, "Restart");
    const triggers = effect.triggers.map((name) =>
      create("button", { className: "trigger", title: "Fire this trigger", onclick: () => this.trigger(name) }, name),
    );
    const rows = effect.parameters.map((it) =>
      parameterRow(it, this.#values.get(it.name) ?? it.value, (value) => this.#setValue(it.name, value)),
    );
    const open = this.#controls.querySelector("details")?.open ?? this.clientWidth >= ROOM_FOR_PARAMETERS;
    this.#controls.replaceChildren(
      create("div", { className: "buttons" }, this.#pauseButton, restart, ...triggers),
      create("details", { open, hidden: rows.length === 0 }, create("summary", {}, "Parameters"), ...rows),
    );
  }

  /** By the attributes, or else the pack's saved camera, or else so as to see the whole effect. */
  async #placeCamera(playback: Playback): Promise<void> {
    const [position, target] = [this.#point("camera"), this.#point("target")];
    if (position && target) return this.#camera.place(position, target);
    const aspect = this.clientWidth / this.clientHeight || 1;
    const found = playback.effect.description.camera ?? (await playback.findCamera(aspect));
    this.#camera.place(position ?? found.position, target ?? found.target);
  }

  #point(attribute: string): Vector3 | undefined {
    const text = this.getAttribute(attribute)?.trim();
    if (!text) return undefined;
    const [x = Number.NaN, y = Number.NaN, z = Number.NaN, ...rest] = text.split(/\s*,\s*|\s+/).map(Number);
    if (rest.length === 0 && [x, y, z].every(Number.isFinite)) return [x, y, z];
    throw new MoteError("usage", `The ${attribute} attribute must be three numbers, such as "0, 1, 5", not "${text}".`);
  }

  /** Runs `work` after all that is queued, unless the pack has been given up by then. An error gives it up. */
  #enqueue(work: (playback: Playback) => Promise<void>): Promise<void> {
    const playback = this.#playback;
    const isCurrent = () => playback !== undefined && playback === this.#playback;
    const done = this.#queue
      .then(() => (playback && isCurrent() ? work(playback) : undefined))
      .catch((cause) => {
        if (isCurrent()) throw this.#fail(cause);
      });
    this.#queue = done.catch(() => {});
    return done;
  }

  #draw(playback: Playback): Promise<void> {
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const pixels = (side: number) =>
      Math.min(Math.max(Math.round(side * ratio), 1), playback.device.limits.maxTextureDimension2D);
    const [width, height] = [pixels(this.clientWidth), pixels(this.clientHeight)];
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    this.#isStale = false;
    return playback.draw(this.#camera.numbers(), this.hasAttribute("raw"));
  }

  #redraw(): void {
    this.#isStale = true;
    this.#requestFrame();
  }

  /** A player that is paused or off screen costs nothing. */
  #requestFrame(): void {
    if (this.#hasFrameRequest) return;
    if (!this.#playback || !this.#isOnScreen || (this.paused && !this.#isStale)) {
      this.#lastFrame = undefined;
      return;
    }
    this.#hasFrameRequest = true;
    requestAnimationFrame(async (now) => {
      await this.#enqueue((playback) => this.#frame(playback, now / 1000)).catch(() => {});
      this.#hasFrameRequest = false;
      this.#requestFrame();
    });
  }

  async #frame(playback: Playback, now: number): Promise<void> {
    const elapsed = this.paused ? 0 : Math.min(now - (this.#lastFrame ?? now), LONGEST_FRAME_SECONDS);
    this.#lastFrame = now;
    this.#finishedAt = playback.instance.finished ? (this.#finishedAt ?? playback.time) : undefined;
    const repeats = !this.paused && !this.hasAttribute("once");
    if (repeats && playback.time > (this.#finishedAt ?? Infinity) + PAUSE_BEFORE_REPEAT_SECONDS) playback.restart();
    this.dispatchEvent(new Event("frame"));
    await playback.seek(playback.time + elapsed);
    await this.#draw(playback);
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "mote-player": MotePlayer;
  }
}

if (!customElements.get("mote-player")) customElements.define("mote-player", MotePlayer);
