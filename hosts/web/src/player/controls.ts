/** The player's rows of parameters. Names and descriptions come from a pack, so they are only ever set as text. */

import type { Parameter, ParameterValue } from "../effect.js";

const BRIGHTEST_TINT = 8;

/** Strings among `children` become text nodes. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** `value` is the parameter's present one. */
export function parameterRow(parameter: Parameter, value: ParameterValue, set: (value: ParameterValue) => void): Node {
  const { name } = parameter;
  const numbers = typeof value === "object" ? [...value] : [Number(value)];
  const inputs: Node[] = [];
  if (parameter.type === "toggle") {
    const box = create("input", { type: "checkbox", checked: numbers[0] !== 0, ariaLabel: name });
    box.oninput = () => set(box.checked);
    inputs.push(box);
  } else if (parameter.type === "color") {
    inputs.push(colorInput(name, numbers, set));
  } else {
    const isVector = parameter.type === "vector";
    numbers.forEach((number, axis) => {
      const label = isVector ? `${name} ${"XYZ"[axis]}` : name;
      const change = (changed: number) => {
        numbers[axis] = changed;
        set(isVector ? [...numbers] : changed);
      };
      inputs.push(slider(label, number, parameter, change));
    });
  }
  const label = create("span", { className: "name" }, name);
  return create("div", { className: "row", title: parameter.description }, label, create("div", {}, ...inputs));
}

function slider(label: string, value: number, range: { min: number; max: number }, set: (value: number) => void) {
  const input = create("input", { type: "range", ariaLabel: label, step: "any" });
  Object.assign(input, { min: range.min, max: range.max }, { valueAsNumber: value });
  const decimals = Math.min(Math.max(2 - Math.floor(Math.log10(range.max - range.min)), 0), 6);
  const output = create("output", {}, input.valueAsNumber.toFixed(decimals));
  input.oninput = () => {
    output.value = input.valueAsNumber.toFixed(decimals);
    set(input.valueAsNumber);
  };
  return create("div", { className: "slider" }, input, output);
}

/** A browser's picker holds sRGB up to white, so a slider beside it gives the brightness. */
function colorInput(name: string, [r = 1, g = 1, b = 1, alpha = 1]: number[], set: (value: number[]) => void) {
  let brightness = Math.max(r, g, b, 1);
  const toByte = (it: number) => Math.round(255 * (it <= 0.0031308 ? it * 12.92 : 1.055 * it ** (1 / 2.4) - 0.055));
  const toLinear = (it: number) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4);
  const digits = [r, g, b].map((it) =>
    toByte(it / brightness)
      .toString(16)
      .padStart(2, "0"),
  );
  const picker = create("input", { type: "color", ariaLabel: name, value: `#${digits.join("")}` });
  const send = () => {
    const bytes = [1, 3, 5].map((at) => Number.parseInt(picker.value.slice(at, at + 2), 16));
    set([...bytes.map((byte) => toLinear(byte / 255) * brightness), alpha]);
  };
  picker.oninput = send;
  const row = slider(`${name} brightness`, brightness, { min: 0, max: Math.max(brightness, BRIGHTEST_TINT) }, (it) => {
    brightness = it;
    send();
  });
  row.prepend(picker);
  return row;
}
