/** Builds an element. Strings among the children become text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

export const byId = (id) => document.getElementById(id);

export const actionButton = (name) => document.querySelector(`[data-action="${name}"]`);

/** Which colour and shape a polarity gets. */
export function toneOf(polarity) {
  const name = polarity?.toLowerCase();
  return ["positive", "negative", "neutral"].includes(name) ? name : "other";
}

export const toneMark = (polarity) => element("span", { class: `tone ${toneOf(polarity)}`, "aria-hidden": "true" });
