export const SUPERSCRIPT = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/** @type {Intl.NumberFormat[]} By decimals. `toLocaleString` would make one for every number. */
const formats = [];

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/**
 * The browser's twin of `number` in lab/text.py.
 * @param {number} value
 */
export function number(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const [mantissa, exponent] = value
    .toExponential(digits - 1)
    .split("e")
    .map(Number);
  if (exponent < -4 || exponent >= 9) {
    const raised = String(exponent).replace(/\d/g, (digit) => SUPERSCRIPT[Number(digit)]);
    return `${mantissa}×10${raised.replace("-", "⁻")}`.replace("-", "−");
  }
  const decimals = Math.max(digits - 1 - exponent, 0);
  formats[decimals] ??= new Intl.NumberFormat("en-US", { maximumFractionDigits: decimals });
  return formats[decimals].format(value || 0).replace("-", "−");
}
