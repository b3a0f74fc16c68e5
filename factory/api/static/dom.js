// Also joined into the scripts of the report and the review page, so it imports nothing.
export const byId = (id) => document.getElementById(id);
export const whole = (number) => number.toLocaleString("en");
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

// Strings among the children become text nodes, so they are never read as markup.
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}
