import type * as wasm from "../wasm/mote_web.js";
import type { Engine } from "./engine.js";
import { asMoteError, MoteError } from "./error.js";
import type { Instance } from "./instance.js";
import { nameOf, type PackSource, readPack, watchPack } from "./source.js";
import type { Vector3 } from "./view.js";

/** A number, a toggle, a vector, or a linear colour with or without its alpha. */
export type ParameterValue = number | boolean | readonly number[];

/** A value that the effect's author offers. `value` is what the pack gives it. */
export type Parameter = { name: string; description: string } & (
  | { type: "number"; value: number; min: number; max: number }
  | { type: "vector"; value: Vector3; min: number; max: number }
  | { type: "color"; value: readonly [number, number, number, number] }
  | { type: "toggle"; value: boolean }
);

/** A skinned model that an effect uses. Its nodes are numbered as in the glTF file. */
export interface Actor {
  name: string;
  nodes: readonly string[];
  morphTargets: readonly string[];
}

/** @internal */
export interface Description {
  actors: Actor[];
  parameters: Parameter[];
  triggers: string[];
  duration: number | null;
  /** The seconds until every emitter's first particles have died. */
  settlingTime: number;
  camera: { position: Vector3; target: Vector3 } | null;
}

/**
 * A loaded pack, which holds an effect or a scene.
 *
 * It fires `reload` when it has a new version, and an `ErrorEvent` named `error` when a watched pack is bad.
 */
export class Effect extends EventTarget {
  /** @internal */
  readonly instances = new Set<Instance>();
  /** @internal */
  description: Description;
  #loaded: wasm.Effect | undefined;
  #disposal = new AbortController();
  #reloads = 0;

  /** @internal */
  constructor(
    readonly engine: Engine,
    loaded: wasm.Effect,
  ) {
    super();
    this.#loaded = loaded;
    this.description = JSON.parse(loaded.describe());
  }

  /** In the order of the file. */
  get parameters(): readonly Parameter[] {
    return this.description.parameters;
  }

  get actors(): readonly Actor[] {
    return this.description.actors;
  }

  get triggers(): readonly string[] {
    return this.description.triggers;
  }

  /** The seconds until its last particle has died, or `null` if it goes on. */
  get duration(): number | null {
    return this.description.duration;
  }

  /** @internal */
  get loaded(): wasm.Effect {
    if (!this.#loaded) throw new MoteError("usage", "The effect has been disposed.");
    return this.#loaded;
  }

  /** Swaps a new version in. Its instances play on, with their particles and parameters. After an error, the old one stays. */
  async reload(source: PackSource): Promise<void> {
    await this.#swap(readPack(source, { cache: "no-cache" }), nameOf(source));
  }

  /** @internal */
  watch(address: string | URL, current: Uint8Array): void {
    void watchPack(address, current, this.#disposal.signal, (bytes) =>
      this.#swap(bytes, nameOf(address)).catch((cause) => {
        const error = asMoteError(cause, "pack");
        const event = new ErrorEvent("error", { error, message: error.message, cancelable: true });
        if (this.#loaded && this.dispatchEvent(event)) console.error(error.message);
      }),
    );
  }

  /** Removes its instances, stops watching it, and frees it. */
  dispose(): void {
    this.#disposal.abort();
    for (const instance of this.instances) instance.remove();
    this.#loaded?.free();
    this.#loaded = undefined;
    this.engine.effects.delete(this);
  }

  async #swap(bytes: Uint8Array | Promise<Uint8Array>, name: string): Promise<void> {
    const turn = ++this.#reloads;
    const loaded = await this.engine.compile(await bytes, name);
    // A later call has overtaken this one, or the effect is gone.
    if (turn !== this.#reloads || !this.#loaded) return loaded.free();
    this.#loaded.free();
    this.#loaded = loaded;
    this.description = JSON.parse(loaded.describe());
    for (const { id } of this.instances) this.engine.runtime.reload(id, loaded);
    this.dispatchEvent(new Event("reload"));
  }
}
