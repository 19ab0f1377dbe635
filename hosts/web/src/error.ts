/**
 * - `unsupported`: the browser has no WebGPU, or no GPU that it will use.
 * - `fetch`: a file could not be downloaded.
 * - `pack`: the file is not a pack that this release can play.
 * - `gpu`: the browser refused a shader or a draw, or lost the GPU.
 * - `usage`: a call had a wrong argument.
 */
export type MoteErrorCode = "unsupported" | "fetch" | "pack" | "gpu" | "usage";

/** All that this package throws. The message is fit to show to a visitor, as text. */
export class MoteError extends Error {
  override name = "MoteError";

  constructor(
    readonly code: MoteErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Gives `cause` a code and a prefix, unless it is a `MoteError` already. */
export function asMoteError(cause: unknown, code: MoteErrorCode, prefix = ""): MoteError {
  if (cause instanceof MoteError) return cause;
  return new MoteError(code, prefix + (cause instanceof Error ? cause.message : String(cause)), { cause });
}

/** Calls the WebAssembly module, whose errors are then the caller's fault. */
export function checked<T>(call: () => T): T {
  try {
    return call();
  } catch (cause) {
    throw asMoteError(cause, "usage");
  }
}

/** A copy of `values`, which must be `count` finite numbers. */
export function finite(what: string, values: ArrayLike<number>, count: number): number[] {
  const numbers = Array.from(values ?? []);
  if (numbers.length !== count || !numbers.every(Number.isFinite)) {
    throw new MoteError("usage", `${what} must be ${count} finite numbers, not [${numbers.join(", ")}]`);
  }
  return numbers;
}
