import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Board } from '../board.js';

/** Adds a metric to the table. Each arrow key changes a closed list, so what keys choose waits for Enter or Add. */
export function MetricChoice({ board, names }: { board: Board; names: readonly string[] }): VNode {
  const chosen = board.settings.list('metric');
  const [waiting, setWaiting] = useState('');
  const isByKeys = useRef(false);
  const list = useRef<HTMLSelectElement>(null);

  function add(): void {
    const select = list.current!;
    if (select.value === '') return;
    const name = select.value;
    select.value = '';
    select.focus();
    setWaiting('');
    board.change({ metric: [...chosen, name] });
  }
  function onKeyDown(event: KeyboardEvent): void {
    isByKeys.current = event.key !== 'Enter';
    if (event.key !== 'Enter' || waiting === '') return;
    event.preventDefault();
    add();
  }
  return (
    <>
      <select
        ref={list}
        aria-label="Add a metric to the table"
        onKeyDown={onKeyDown}
        onPointerDown={() => (isByKeys.current = false)}
        onChange={({ currentTarget }) => (isByKeys.current ? setWaiting(currentTarget.value) : add())}
      >
        <option value="">{chosen.length === 0 ? 'Choose a metric…' : 'Add a metric…'}</option>
        {names
          .filter((name) => !chosen.includes(name))
          .map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
      </select>
      {waiting !== '' && (
        <button type="button" onClick={add}>
          Add
        </button>
      )}
    </>
  );
}
