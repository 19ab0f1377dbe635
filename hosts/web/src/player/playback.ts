import * as wasm from "../../wasm/mote_web.js";
import { gpuErrorOf } from "../device.js";
import type { Effect } from "../effect.js";
import { Engine } from "../engine.js";
import { MoteError } from "../error.js";
import type { Instance } from "../instance.js";
import type { Vector3 } from "../view.js";

/** `GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT`, and `GPUMapMode.READ`. */
const [CANVAS_USAGE, MAP_READ] = [0x12, 0x1];
/** A seek lets the GPU catch up this often, so that its counts of particles come back. */
const SEEK_CHUNK_SECONDS = 0.25;
const FRAMING_SAMPLES = 4;
const LONGEST_FRAMING_SECONDS = 4;

/** One pack on the editor's stage, drawn on a canvas. Its caller waits for each of its calls before the next. */
export class Playback {
  /** The seconds since it last began. */
  time = 0;
  readonly instance: Instance;
  #stage: wasm.Stage;
  #context: GPUCanvasContext;

  static async open(canvas: HTMLCanvasElement, address: string, watch: boolean): Promise<Playback> {
    const engine = await Engine.create();
    try {
      return new Playback(canvas, await engine.load(address, { watch }));
    } catch (error) {
      engine.dispose();
      throw error;
    }
  }

  private constructor(
    canvas: HTMLCanvasElement,
    readonly effect: Effect,
  ) {
    const context = canvas.getContext("webgpu");
    if (!context) throw new MoteError("unsupported", "This browser cannot show WebGPU on a canvas.");
    this.#context = context;
    this.#stage = new wasm.Stage(effect.engine.runtime);
    const takeStage = () => this.#stage.set_effect(effect.engine.runtime, effect.loaded);
    takeStage();
    effect.addEventListener("reload", takeStage);
    this.instance = effect.engine.spawn(effect);
  }

  get device(): GPUDevice {
    return this.effect.engine.device;
  }

  restart(): void {
    this.instance.restart();
    this.time = 0;
  }

  /** Plays on to `seconds`, or again from the beginning if that is past. A prewarm is taken in full. */
  async seek(seconds: number): Promise<void> {
    const { engine } = this.effect;
    if (seconds < this.time) this.restart();
    do {
      const next = Math.min(seconds, this.time + SEEK_CHUNK_SECONDS);
      engine.advance(next - this.time);
      this.time = next;
      while (!engine.simulate()) await this.device.queue.onSubmittedWorkDone();
      if (this.time < seconds) await this.device.queue.onSubmittedWorkDone();
    } while (this.time < seconds);
  }

  /** A position and a target from which all of the effect is seen. It plays through the effect to find them. */
  async findCamera(aspect: number): Promise<{ position: Vector3; target: Vector3 }> {
    const { duration, settlingTime, triggers } = this.effect.description;
    const span = Math.min(duration === null ? settlingTime : duration * 0.75, LONGEST_FRAMING_SECONDS);
    const framing = new wasm.Framing();
    try {
      for (const name of triggers) this.instance.trigger(name);
      for (let sample = 1; sample <= FRAMING_SAMPLES; sample++) {
        await this.seek(span * (sample / FRAMING_SAMPLES) ** 2);
        const buffer = framing.request_sample(this.effect.engine.runtime);
        await buffer.mapAsync(MAP_READ);
        framing.add_sample(new Uint8Array(buffer.getMappedRange()));
        buffer.destroy();
      }
      this.restart();
      const [x = 0, y = 0, z = 0, toX = 0, toY = 0, toZ = 0] = framing.camera(aspect);
      return { position: [x, y, z], target: [toX, toY, toZ] };
    } finally {
      framing.free();
    }
  }

  /** Resolves when the GPU has drawn the picture. */
  async draw(camera: Float32Array, isRaw: boolean): Promise<void> {
    const { device } = this;
    if (this.#context.getConfiguration()?.device !== device) {
      this.#context.configure({ device, format: "rgba8unorm", usage: CANVAS_USAGE });
    }
    const refusal = gpuErrorOf(device, () =>
      this.#stage.render(this.effect.engine.runtime, this.#context.getCurrentTexture(), camera, isRaw),
    );
    this.effect.engine.warnOfShortages();
    const [error] = await Promise.all([refusal, device.queue.onSubmittedWorkDone()]);
    if (error) throw new MoteError("gpu", `This browser refused to draw the effect: ${error.message}`);
  }

  dispose(): void {
    this.effect.engine.dispose();
    this.#stage.free();
  }
}
