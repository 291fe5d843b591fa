import type { Layout } from "./layout";

const SVG = "http://www.w3.org/2000/svg";
const STYLES = (
  "fill stroke stroke-width stroke-dasharray stroke-linecap stroke-linejoin opacity paint-order " +
  "font-family font-size font-weight text-anchor dominant-baseline"
).split(" ");

/** The drawing as a file that needs no style sheet. What a student has typed becomes text. */
export function standalone(drawing: Element, { x, y, width, height }: Layout["box"]): string {
  const make = (tag: string, attributes: Record<string, string | number>) => {
    const element = document.createElementNS(SVG, tag);
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, `${value}`));
    return element;
  };
  const copy = (from: Element): Element => {
    const [input, style] = [
      from.matches("foreignObject") && from.querySelector("input"),
      getComputedStyle(from),
    ];
    const to = make(input ? "text" : from.tagName, {});
    for (const name of input ? [] : ["d", "x", "y", "width", "height", "rx", "transform"]) {
      const value = from !== drawing && from.getAttribute(name);
      if (value) to.setAttribute(name, value);
    }
    const isGroup = from.tagName === "g";
    (isGroup ? ["opacity"] : STYLES).forEach((name) =>
      to.setAttribute(name, style.getPropertyValue(name)),
    );
    if (isGroup) to.append(...[...from.children].filter((it) => !it.matches(".reach")).map(copy));
    // XML has no way to hold a control character.
    else to.textContent = (input ? input.value : from.textContent).replace(/\p{Cc}/gu, " ");
    return to;
  };
  const svg = make("svg", { viewBox: `${x} ${y} ${width} ${height}`, width, height });
  const fill = getComputedStyle(drawing.closest(".canvas") ?? drawing).backgroundColor;
  svg.append(make("rect", { x, y, width, height, fill }), copy(drawing));
  return new XMLSerializer().serializeToString(svg);
}
