/** @import { Figure, Theme } from "./types.js" */

/**
 * Follow Streamlit's theme, whose colours reach us as CSS variables.
 * @param {HTMLElement} root
 * @returns {Theme}
 */
export function readTheme(root) {
  const style = getComputedStyle(root);
  const [red, green, blue] = (style.color.match(/[\d.]+/g) ?? []).map(Number);
  root.dataset.theme = red + green + blue > 384 ? "dark" : "light";
  /** @type {Record<string, string>} */
  const known = {};
  return {
    colour: (role) => (known[role] ??= style.getPropertyValue(`--gl-${role}`).trim()),
    font: style.fontFamily,
  };
}

/**
 * A figure's layout in the theme's colours. It is a copy, since Plotly writes into its input.
 * @param {Figure} figure
 * @param {Theme} theme
 */
export function themed(figure, theme) {
  const layout = structuredClone(figure.layout);
  const axes = layout.scene ?? layout;
  for (const name of ["xaxis", "yaxis", "zaxis"].filter((name) => name in axes)) {
    axes[name].gridcolor = theme.colour(layout.scene ? "wire" : "grid");
  }
  return {
    ...layout,
    showlegend: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: theme.font, size: 11, color: theme.colour("muted") },
  };
}
