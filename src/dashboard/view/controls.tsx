import type { VNode } from 'preact';
import { differingParams } from '../../runs/compare-runs.js';
import type { Board } from './board.js';
import type { Model } from './model.js';
import { groupingOf } from './runs/grouping.js';
import type { ListedRun } from './runs/run-list.js';
import type { SettingChanges, SettingName } from './settings.js';

interface SearchBoxProps {
  readonly board: Board;
  readonly setting: SettingName;
  readonly label: string;
  readonly hint?: string;
  /** What else changes with the text. */
  readonly alsoChanges?: SettingChanges;
}

/** A text box whose text is a setting. */
export function SearchBox({ board, setting, label, hint = label, alsoChanges }: SearchBoxProps): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={hint}
      value={board.settings.text(setting) ?? ''}
      onInput={({ currentTarget }) => board.change({ ...alsoChanges, [setting]: currentTarget.value || undefined })}
    />
  );
}

function Switch({ label, isOn, onChange }: { label: string; isOn: boolean; onChange: () => void }): VNode {
  return (
    <label class="rxm-switch">
      <input type="checkbox" checked={isOn} onChange={onChange} />
      {label}
    </label>
  );
}

/** The choices of the setting `x`, with their names. A service goes by the time of day unless its index is chosen. */
function axesOf({ streams }: Model): Map<string, string> {
  const services = [...streams.values()].filter(({ service }) => service).length;
  const ofRuns = ['step', 'epoch', 'time'].map((axis) => [axis, axis] as const);
  if (services === 0) return new Map(ofRuns);
  if (services < streams.size) return new Map([...ofRuns, ['index', 'step or index']]);
  return new Map([
    ['step', 'time of day'],
    ['index', 'index'],
  ]);
}

/** The settings of all charts. */
export function Controls({ board, runs }: { board: Board; runs: readonly ListedRun[] }): VNode {
  const { settings, change, model } = board;
  const params = differingParams(runs);
  const axes = axesOf(model);
  const chosenAxis = settings.text('x') ?? 'step';
  const toggled = (name: SettingName): SettingChanges => ({ [name]: settings.isOn(name) ? undefined : true });
  const filter = <SearchBox board={board} setting="filter" label="Filter by name" hint="Filter charts by name" />;
  // Stored statistics have no curves to set.
  if (model.streams.size === 0 && model.statistics.size > 0) return <div class="rxm-controls">{filter}</div>;
  return (
    <div class="rxm-controls">
      {filter}
      <label class="rxm-switch">
        Smoothing
        <input
          type="range"
          min="0"
          max="0.99"
          step="0.01"
          value={settings.smoothing}
          onInput={({ currentTarget }) => change({ smoothing: currentTarget.value })}
        />
        <span aria-hidden="true">{settings.smoothing.toFixed(2)}</span>
      </label>
      <select
        aria-label="X axis"
        value={axes.has(chosenAxis) ? chosenAxis : 'step'}
        onChange={({ currentTarget }) => change(settings.without('zoom').with({ x: currentTarget.value }))}
      >
        {Array.from(axes, ([axis, name]) => (
          <option key={axis} value={axis}>
            By {name}
          </option>
        ))}
      </select>
      {params.length > 0 && (
        <select
          aria-label="Group by"
          value={groupingOf(board)?.param ?? ''}
          onChange={({ currentTarget }) => change({ group: currentTarget.value || undefined, mean: undefined })}
        >
          <option value="">No groups</option>
          {params.map((name) => (
            <option key={name} value={name}>
              Group by {name}
            </option>
          ))}
        </select>
      )}
      <Switch
        label="Log scale"
        isOn={settings.isOn('log')}
        onChange={() => change(settings.without('log').with(toggled('log')))}
      />
      {axes.has('epoch') && (
        <Switch
          label="Mean of runs ± std"
          isOn={settings.isOn('mean')}
          onChange={() => change({ ...toggled('mean'), group: undefined })}
        />
      )}
      {(model.statistics.size > 1 || settings.isOn('layers')) && (
        <Switch label="Side by side" isOn={settings.isOn('layers')} onChange={() => change(toggled('layers'))} />
      )}
    </div>
  );
}
