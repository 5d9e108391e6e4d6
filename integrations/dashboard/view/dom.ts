// The page is built from nodes and never from markup, so a name or a message can only ever be text.

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = '',
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className.replace(/\S+/g, 'rxm-$&');
  element.append(...children);
  return element;
}

export function withAttributes<Target extends Element>(element: Target, attributes: Record<string, string>): Target {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function button(text: string, label: string, onClick: () => void): HTMLButtonElement {
  const element = withAttributes(create('button', '', text), { type: 'button', title: label, 'aria-label': label });
  element.addEventListener('click', onClick);
  return element;
}

export function input(
  attributes: Record<string, string>,
  onInput: (input: HTMLInputElement) => void,
): HTMLInputElement {
  const element = withAttributes(create('input'), attributes);
  element.addEventListener('input', () => onInput(element));
  return element;
}

/** Leaves unchanged text alone, so that a selection in it lasts and a screen reader does not repeat it. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Gives `parent` these children, and moves none that is in place, as that would take its focus. */
export function setChildren(parent: Element, children: readonly Element[]): void {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

export function download(name: string, text: string): void {
  // The byte order mark makes Excel read the names as UTF-8.
  const href = URL.createObjectURL(new Blob(['\ufeff', text], { type: 'text/csv' }));
  withAttributes(create('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
