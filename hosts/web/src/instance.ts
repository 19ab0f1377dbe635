import type { Effect, ParameterValue } from "./effect.js";
import { checked, finite, MoteError } from "./error.js";
import type { Vector3 } from "./view.js";

/** Scales, then turns, then moves. What is left out is the identity's. */
export interface Transform {
  /** In metres. */
  position?: Vector3;
  /** A quaternion, as x, y, z and w. */
  rotation?: readonly [number, number, number, number];
  /** Multiplies the effect's distances, sizes, speeds and forces alike. */
  scale?: number;
}

/** Where a trigger happens, in the world, and its colour. With it, one instance serves every hit. */
export interface TriggerPayload {
  position?: Vector3;
  normal?: Vector3;
  /** Linear, with or without alpha. It tints the emitters that have `take_color`. */
  color?: readonly number[];
}

/** In the order of an `Actor`'s lists. What is left out keeps its rest pose within its parent. */
export interface Pose {
  /** Each node's matrix in the world: sixteen numbers, by columns. */
  nodes: readonly (ArrayLike<number> | undefined)[];
  weights?: readonly (number | undefined)[];
}

/** @internal */
export function packTransform({ position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = 1 }: Transform): Float32Array {
  return new Float32Array([...finite("position", position, 3), ...finite("rotation", rotation, 4), scale]);
}

/** One playing copy of an effect or scene. Once it is removed, calls on it do nothing. */
export class Instance {
  #visible = true;

  /** @internal */
  readonly id: number;
  readonly effect: Effect;

  /** @internal */
  constructor(effect: Effect, id: number) {
    this.effect = effect;
    this.id = id;
    effect.instances.add(this);
  }

  get #runtime() {
    return this.effect.instances.has(this) ? this.effect.engine.runtime : undefined;
  }

  /** A hidden instance is simulated but not drawn. */
  get visible(): boolean {
    return this.#visible;
  }

  set visible(visible: boolean) {
    this.#visible = visible;
    this.#runtime?.set_visible(this.id, visible);
  }

  /** Whether its particles are gone and it will have no more, so that it can be removed. */
  get finished(): boolean {
    return this.#runtime?.is_finished(this.id) ?? true;
  }

  /** Its living particles, as of a frame or two ago. */
  get alive(): number {
    return this.#runtime?.alive(this.id) ?? 0;
  }

  /** Moves it. Births are spread along the way from its last place. */
  setTransform(transform: Transform): void {
    this.#runtime?.set_transform(this.id, packTransform(transform));
  }

  /** Moves it with no births along the way. */
  teleport(transform: Transform): void {
    this.#runtime?.teleport(this.id, packTransform(transform));
  }

  /** The value is held within the parameter's range. In a scene, `INSTANCE.NAME` sets it for one instance. */
  setParameter(name: string, value: ParameterValue): void {
    const numbers = Float64Array.from(typeof value === "object" ? value : [Number(value)]);
    checked(() => this.#runtime?.set_parameter(this.id, name, numbers));
  }

  /** Fires the effect's `OnTrigger` bursts of this name. */
  trigger(name: string, { position, normal, color }: TriggerPayload = {}): void {
    const { triggers } = this.effect;
    if (!triggers.includes(name)) {
      const others = triggers.length > 0 ? JSON.stringify(triggers) : "none";
      throw new MoteError("usage", `No trigger is named ${JSON.stringify(name)}; there are ${others}.`);
    }
    const numbers = new Float32Array(10).fill(Number.NaN);
    if (position) numbers.set(finite("position", position, 3), 0);
    if (normal) numbers.set(finite("normal", normal, 3), 3);
    if (color) numbers.set(finite("color", color.length === 3 ? [...color, 1] : color, 4), 6);
    this.#runtime?.trigger(this.id, name, numbers);
  }

  /** Poses an actor in place of its clip, or with `null` hands it back. Call it in each frame, after `setTransform`. */
  setPose(actor: string, pose: Pose | null): void {
    if (!pose) {
      this.#runtime?.clear_pose(this.id, actor);
      return;
    }
    const nodes = new Float32Array(pose.nodes.length * 16).fill(Number.NaN);
    pose.nodes.forEach((matrix, index) => {
      if (matrix) nodes.set(finite("A node's matrix", matrix, 16), index * 16);
    });
    const weights = Float32Array.from(pose.weights ?? [], (it) => it ?? Number.NaN);
    checked(() => this.#runtime?.set_pose(this.id, actor, nodes, weights));
  }

  /** Ends its emission. Its particles live out their lives, or with `"clear"` they vanish. */
  stop(how: "drain" | "clear" = "drain"): void {
    this.#runtime?.stop(this.id, how === "clear");
  }

  /** Drops its particles and plays from the beginning, with the same transform and parameters. */
  restart(): void {
    this.#runtime?.restart(this.id);
  }

  /** Ends it at once, particles and all. */
  remove(): void {
    this.#runtime?.remove(this.id);
    this.effect.instances.delete(this);
  }
}
