// The changes to a sample's symbols: hiding, renaming, merging, pooling and collapsing repeats.

import type { JSX, TargetedEvent } from "preact";
import { useState } from "preact/hooks";
import type { NameCount, Recoding } from "#core";
import { formatCount } from "../../lib/format";
import { capitalize, type Nouns } from "../../lib/nouns";
import { Checkbox } from "../controls";
import { formatSymbol } from "../graph/labels";
import { parseCount } from "./conditions";

const MAX_LISTED_SYMBOLS = 100;
const MIN_SEARCHABLE_SYMBOLS = 25;
const DEFAULT_MIN_COUNT = 10;

interface Props {
  recoding: Partial<Recoding>;
  symbols: NameCount[];
  nouns: Nouns;
  onChange: (recoding: Partial<Recoding>) => void;
}

function SymbolRow({
  symbol,
  recoding,
  onChange,
}: Pick<Props, "recoding" | "onChange"> & { symbol: NameCount }): JSX.Element {
  const [{ name, count }, { hide = [], rename = {} }] = [symbol, recoding];
  const setVisibility = (isShown: boolean): void =>
    onChange({
      ...recoding,
      hide: isShown ? hide.filter((other: string): boolean => other !== name) : [...hide, name],
    });
  const setNewName = ({ currentTarget: { value } }: TargetedEvent<HTMLInputElement>): void => {
    const { [name]: _, ...otherNames } = rename;
    onChange({ ...recoding, rename: value === "" ? otherNames : { ...otherNames, [name]: value } });
  };
  return (
    <tr>
      <td>
        <Checkbox label={formatSymbol(name)} checked={!hide.includes(name)} onChange={setVisibility} />
      </td>
      <td class="number">{formatCount(count)}</td>
      <td>
        <input
          type="text"
          aria-label={`New name of ${name}`}
          disabled={hide.includes(name)}
          value={Object.hasOwn(rename, name) ? rename[name] : ""}
          onInput={setNewName}
        />
      </td>
    </tr>
  );
}

export function RecodingForm({ recoding, symbols, nouns, onChange }: Props): JSX.Element {
  const [searchText, setSearchText] = useState("");
  // Symbols that an edit has removed from the sample stay listed while the recoding names them.
  const countByName = new Map(symbols.map(({ name, count }: NameCount): [string, number] => [name, count]));
  const names = new Set([
    ...countByName.keys(),
    ...(recoding.hide ?? []),
    ...Object.keys(recoding.rename ?? {}),
  ]);
  const matchingNames = [...names].filter((name: string): boolean =>
    name.toLowerCase().includes(searchText.toLowerCase()),
  );
  const minCount = recoding.pool_rare ?? undefined;
  return (
    <section class="filter-section" aria-label={capitalize(nouns.symbols)}>
      <div class="card-header">
        <h3>{capitalize(nouns.symbols)}</h3>
        {names.size >= MIN_SEARCHABLE_SYMBOLS && (
          <input
            type="search"
            aria-label={`Find ${nouns.symbols}`}
            placeholder="Find"
            value={searchText}
            onInput={(event: TargetedEvent<HTMLInputElement>): void =>
              setSearchText(event.currentTarget.value)
            }
          />
        )}
      </div>
      <div class="symbol-table">
        <table class="table">
          <thead>
            <tr>
              <th>Show</th>
              <th class="number">Count</th>
              <th>New name (equal names merge)</th>
            </tr>
          </thead>
          <tbody>
            {matchingNames.slice(0, MAX_LISTED_SYMBOLS).map(
              (name: string): JSX.Element => (
                <SymbolRow
                  key={name}
                  symbol={{ name, count: countByName.get(name) ?? 0 }}
                  recoding={recoding}
                  onChange={onChange}
                />
              ),
            )}
          </tbody>
        </table>
        {matchingNames.length > MAX_LISTED_SYMBOLS && (
          <p class="hint">
            Use the search field to find the other {formatCount(matchingNames.length - MAX_LISTED_SYMBOLS)}.
          </p>
        )}
      </div>
      <div class="row">
        <Checkbox
          label={`Pool the ${nouns.symbols} with a count below`}
          checked={minCount !== undefined}
          onChange={(isPooled: boolean): void =>
            onChange({ ...recoding, pool_rare: isPooled ? DEFAULT_MIN_COUNT : undefined })
          }
        />
        <input
          type="number"
          class="pool-count"
          aria-label="Smallest count that is not pooled"
          min={1}
          disabled={minCount === undefined}
          value={minCount ?? DEFAULT_MIN_COUNT}
          onChange={(event: TargetedEvent<HTMLInputElement>): void =>
            onChange({ ...recoding, pool_rare: parseCount(event.currentTarget.value) ?? DEFAULT_MIN_COUNT })
          }
        />
      </div>
      <Checkbox
        label={`Collapse each run of one ${nouns.symbol} into a single occurrence`}
        checked={recoding.collapse_repeats ?? false}
        onChange={(collapse_repeats: boolean): void => onChange({ ...recoding, collapse_repeats })}
      />
    </section>
  );
}
