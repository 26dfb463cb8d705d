// What a copy of the player needs in order to look the same outside the app.

const THEME = [
  "background-color",
  "secondary-background-color",
  "text-color",
  "primary-color",
  "border-color",
  "font",
];

/**
 * The browser's own copy will do, since an address never changes its contents, so files can still
 * be made when the server is away.
 * @param {string} address
 */
async function fetched(address) {
  const response = await fetch(address, { cache: "force-cache" });
  if (!response.ok) throw new Error(`${response.status} for ${address}`);
  return response;
}

/**
 * A file's contents as an address that needs no server.
 * @param {string} address
 * @param {(text: string) => string} [rewrite]  For a script.
 * @returns {Promise<string>}
 */
export async function embed(address, rewrite) {
  const response = await fetched(address);
  const contents = rewrite
    ? new Blob([rewrite(await response.text())], { type: "text/javascript" })
    : await response.blob();
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.readAsDataURL(contents);
  });
}

/** @param {string} assets */
export async function rules(assets) {
  return (await fetched(`${assets}/styles.css`)).text();
}

/**
 * The player's own rules, with the app's present theme and its font.
 * @param {HTMLElement} player
 * @param {string} assets
 */
export async function styles(player, assets) {
  const look = getComputedStyle(player);
  const theme = THEME.map((name) => `--st-${name}: ${look.getPropertyValue(`--st-${name}`)};`);
  const faces = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule)
    .filter(({ style }) => look.fontFamily.startsWith(style.getPropertyValue("font-family")))
    .filter(({ style }) => style.getPropertyValue("font-style") !== "italic")
    .map(async ({ cssText, parentStyleSheet }) => {
      const [, file] = cssText.match(/url\("(.*?)"\)/) ?? [];
      return cssText.replace(
        file,
        await embed(new URL(file, parentStyleSheet?.href ?? location.href).href),
      );
    });
  const own = await rules(assets);
  return [`:root { ${theme.join(" ")} }`, ...(await Promise.all(faces)), own].join("\n");
}
