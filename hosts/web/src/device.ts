import loadModule, { Device } from "../wasm/mote_web.js";
import { asMoteError, MoteError } from "./error.js";

let module: Promise<unknown> | undefined;
let shared: Promise<Device> | undefined;

/** The one device that all of a page's engines share. Once it is lost, the next call opens another. */
export function sharedDevice(): Promise<Device> {
  if (!shared) {
    const forget = () => {
      shared = undefined;
    };
    shared = openDevice();
    shared.then((device) => device.handle().lost.then(forget), forget);
  }
  return shared;
}

async function openDevice(): Promise<Device> {
  if (!isSecureContext) {
    throw new MoteError("unsupported", "This effect needs WebGPU, which works only on HTTPS and on localhost.");
  }
  if (!navigator.gpu) {
    throw new MoteError(
      "unsupported",
      "This effect needs WebGPU, which this browser lacks. Try a recent Chrome, Edge, Firefox or Safari.",
    );
  }
  if (!(await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }))) {
    throw new MoteError(
      "unsupported",
      "This effect needs WebGPU, but the browser offers no GPU. Check that hardware acceleration is on.",
    );
  }
  module ??= loadModule().catch((cause) => {
    module = undefined;
    throw asMoteError(cause, "fetch", "Mote's WebAssembly module could not be loaded: ");
  });
  await module;
  return Device.open().catch((cause) => {
    throw asMoteError(cause, "unsupported", "The GPU could not be opened: ");
  });
}

/** Runs `work` at once, and then resolves to the first error that the GPU reports for it. */
export function gpuErrorOf(device: GPUDevice, work: () => void): Promise<GPUError | undefined> {
  const filters: GPUErrorFilter[] = ["validation", "internal", "out-of-memory"];
  for (const filter of filters) device.pushErrorScope(filter);
  let errors: Promise<GPUError | null>[];
  try {
    work();
  } finally {
    // A lost device rejects these, and that is reported by `device.lost`.
    errors = filters.map(() => device.popErrorScope().catch(() => null));
  }
  return Promise.all(errors).then((all) => all.find((error) => error !== null));
}
