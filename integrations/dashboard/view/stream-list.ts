import type { StreamUpdate } from '../recording/updates.js';
import { streamColour, type Context } from './context.js';
import { create, input, setText, withAttributes } from './dom.js';

type Item = Record<'checkbox' | 'state' | 'message', HTMLElement>;

/** Each stream's colour and state, and a box that hides it. */
export class StreamList {
  readonly element = create('ul', 'streams');
  private readonly items = new Map<string, Item>();

  constructor(
    private readonly context: Context,
    private readonly onChange: () => void,
  ) {}

  apply({ name, state, message }: StreamUpdate): void {
    const item = this.items.get(name) ?? this.add(name);
    item.state.dataset.state = state;
    setText(item.state, state);
    setText(item.message, message);
    item.message.hidden = message === '';
  }

  recolour(): void {
    for (const [name, { checkbox }] of this.items) checkbox.style.accentColor = streamColour(this.context, name);
  }

  clear(): void {
    this.items.clear();
    this.context.streamIndexes.clear();
    this.element.replaceChildren();
  }

  private add(name: string): Item {
    const { settings, streamIndexes } = this.context;
    streamIndexes.set(name, streamIndexes.size);
    const checkbox = input({ type: 'checkbox' }, ({ checked }) => {
      if (checked) settings.hiddenStreams.delete(name);
      else settings.hiddenStreams.add(name);
      this.onChange();
    });
    checkbox.checked = !settings.hiddenStreams.has(name);
    checkbox.style.accentColor = streamColour(this.context, name);
    const message = withAttributes(create('p', 'message'), { role: 'alert' });
    const item = { checkbox, state: create('span', 'state'), message };
    const label = create('label', 'switch', checkbox, create('span', '', name));
    this.element.append(create('li', 'stream', label, item.state, message));
    this.items.set(name, item);
    return item;
  }
}
