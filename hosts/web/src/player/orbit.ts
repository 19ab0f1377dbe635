import type { Vector3 } from "../view.js";

const RADIANS_PER_PIXEL = 0.006;
const RADIANS_PER_KEY = 0.1;
const ZOOM_PER_KEY = 1.15;
const STEEPEST = Math.PI / 2 - 0.01;

/** A camera that circles its target by drag and arrow keys, and zooms by wheel, pinch, + and -. */
export class OrbitCamera {
  #target: Vector3 = [0, 1, 0];
  #distance = 7;
  #yaw = 0;
  #pitch = 0;

  constructor(canvas: HTMLCanvasElement, moved: () => void) {
    const pointers = new Map<number, PointerEvent>();
    const change = (yaw: number, pitch: number, zoom: number) => {
      this.#yaw += yaw;
      this.#pitch = Math.min(Math.max(this.#pitch + pitch, -STEEPEST), STEEPEST);
      this.#distance = Math.min(Math.max(this.#distance * zoom, 0.01), 1e5);
      moved();
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    });
    canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      const other = [...pointers.values()].find((it) => it !== last);
      pointers.set(event.pointerId, event);
      if (other) {
        const gap = (it: PointerEvent) => Math.max(Math.hypot(it.x - other.x, it.y - other.y), 1);
        change(0, 0, gap(last) / gap(event));
      } else {
        change((last.x - event.x) * RADIANS_PER_PIXEL, (event.y - last.y) * RADIANS_PER_PIXEL, 1);
      }
    });
    const zoomByWheel = (event: WheelEvent) => {
      // Until the visitor has clicked on the effect, the wheel scrolls the page.
      if (!canvas.matches(":focus")) return;
      event.preventDefault();
      change(0, 0, Math.exp(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.001 : 0.03)));
    };
    canvas.addEventListener("wheel", zoomByWheel, { passive: false });
    const keys = new Map<string, [number, number, number]>([
      ["ArrowLeft", [-RADIANS_PER_KEY, 0, 1]],
      ["ArrowRight", [RADIANS_PER_KEY, 0, 1]],
      ["ArrowUp", [0, RADIANS_PER_KEY, 1]],
      ["ArrowDown", [0, -RADIANS_PER_KEY, 1]],
      ["+", [0, 0, 1 / ZOOM_PER_KEY]],
      ["-", [0, 0, ZOOM_PER_KEY]],
    ]);
    canvas.addEventListener("keydown", (event) => {
      const step = keys.get(event.key);
      if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      change(...step);
    });
  }

  place(position: Vector3, target: Vector3): void {
    const [x, y, z] = [position[0] - target[0], position[1] - target[1], position[2] - target[2]];
    this.#target = target;
    this.#distance = Math.hypot(x, y, z);
    this.#yaw = Math.atan2(x, z);
    this.#pitch = Math.atan2(y, Math.hypot(x, z));
  }

  /** Its position, and then its target. */
  numbers(): Float32Array {
    const [x, y, z] = this.#target;
    const [level, height] = [this.#distance * Math.cos(this.#pitch), this.#distance * Math.sin(this.#pitch)];
    return new Float32Array([x + level * Math.sin(this.#yaw), y + height, z + level * Math.cos(this.#yaw), x, y, z]);
  }
}
