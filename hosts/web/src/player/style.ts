export const STYLE = `
:host {
  display: block;
  position: relative;
  aspect-ratio: 16 / 9;
  overflow: hidden;
  background: #000;
  color: #e4e6eb;
  color-scheme: dark;
  accent-color: #ffa53d;
  font: 13px/1.4 system-ui, sans-serif;
}
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; }
canvas { position: absolute; inset: 0; width: 100%; height: 100%; cursor: grab; touch-action: pan-y; outline-offset: -2px; }
canvas:active { cursor: grabbing; }

.message {
  position: absolute;
  inset: 0;
  display: grid;
  place-content: safe center;
  margin: 0;
  padding: 24px;
  overflow: auto;
  background: #0c0d10;
  font-size: 15px;
  text-align: center;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
.message.loading { color: #9aa0ab; }
.message.warning { inset: auto 0 0; max-height: 40%; padding: 8px 12px; background: #4a1d1de6; font-size: 13px; }

.controls {
  position: absolute;
  top: 10px;
  right: 10px;
  width: min(290px, calc(100% - 20px));
  max-height: calc(100% - 20px);
  padding: 10px;
  overflow: auto;
  border-radius: 8px;
  background: #16181dd9;
}
.buttons { display: flex; flex-wrap: wrap; gap: 6px; }
button {
  min-width: 64px;
  max-width: 100%;
  padding: 4px 10px;
  overflow: hidden;
  border: 0;
  border-radius: 5px;
  background: #30343d;
  color: inherit;
  font: inherit;
  text-overflow: ellipsis;
  cursor: pointer;
}
button:hover { background: #414652; }
button.trigger { background: #6b4517; }
summary { margin-top: 8px; color: #9aa0ab; cursor: pointer; }
.row { display: grid; grid-template-columns: 78px minmax(0, 1fr); gap: 8px; margin-top: 6px; }
.name { overflow-wrap: anywhere; padding-top: 1px; }
.slider { display: flex; align-items: center; gap: 6px; }
input[type="range"] { flex: 1; min-width: 0; }
input[type="color"] { width: 28px; height: 22px; padding: 0; border: 0; background: none; }
output { min-width: 36px; color: #9aa0ab; font-variant-numeric: tabular-nums; text-align: right; }
`;
