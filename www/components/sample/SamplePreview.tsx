import type { JSX } from "preact";
import type { PreviewRow } from "#core";
import { formatCount } from "../../lib/format";
import "./sample-parsing.css";

function PreviewItem({ row }: { row: PreviewRow }): JSX.Element {
  return (
    <li>
      {row.id !== undefined && <span class="preview-id">{row.id}</span>}
      <span class="preview-symbols">
        {row.length === 0 && <i class="math">λ</i>}
        {row.symbols.map(
          (symbol: string, position: number): JSX.Element => (
            <span key={position} class="symbol">
              {symbol}
            </span>
          ),
        )}
      </span>
      {row.count !== 1 && <span class="preview-count">×{formatCount(row.count)}</span>}
    </li>
  );
}

/** Shows the first strings of a sample, with each symbol in its own box. */
export function SamplePreview({ rows }: { rows: PreviewRow[] }): JSX.Element {
  return (
    <ol class="preview" aria-label="The first strings, split into symbols">
      {rows.map(
        (row: PreviewRow, index: number): JSX.Element => (
          <PreviewItem key={index} row={row} />
        ),
      )}
    </ol>
  );
}
