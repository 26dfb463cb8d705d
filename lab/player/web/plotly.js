/** @type {Promise<void> | undefined} */
let loading;

/**
 * Plotly, fetched once from the app itself.
 * @param {string} assets
 */
export function loadPlotly(assets) {
  loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = `${assets}/plotly/plotly.min.js`;
    script.onload = () => resolve();
    script.onerror = (error) => {
      loading = undefined; // so that the next run tries again
      reject(error);
    };
    requestAnimationFrame(() => document.head.append(script));
  });
  return loading;
}

/** @returns {Record<"react" | "restyle" | "relayout" | "toImage" | "purge", (...args: any[]) => Promise<any>> | undefined} */
export function plotly() {
  return /** @type {any} */ (window).Plotly;
}
